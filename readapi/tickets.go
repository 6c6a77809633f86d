package readapi

import (
	"cmp"
	"time"

	"storyhall/events"
	"storyhall/internal/money"
	"storyhall/internal/order"
	"storyhall/internal/seating"
	"storyhall/internal/show"
	"storyhall/internal/store"
	"storyhall/projections/orders"
	"storyhall/projections/shows"
)

func init() {
	DownloadList("tickets", MyTickets)
	DownloadList("shows", StudioShows)
}

// TicketStatus is where a ticket stands.
type TicketStatus string

// The statuses.
const (
	TicketValid     TicketStatus = "valid"
	TicketAdmitted  TicketStatus = "admitted"
	TicketRefunded  TicketStatus = "refunded"
	TicketCancelled TicketStatus = "cancelled" // the show is off, and the refund is to come
)

// Ticket is one line of an order for tickets.
type Ticket struct {
	ID              string           `json:"id"`
	OrderID         string           `json:"order_id"`
	ShowID          string           `json:"show_id"`
	Show            TicketShow       `json:"show"`
	Title           string           `json:"title" doc:"Its tier and seat"`
	Tier            string           `json:"tier"`
	SeatID          string           `json:"seat_id,omitempty" doc:"None in a standing tier"`
	Seat            *seating.Seat    `json:"seat,omitempty"`
	Holder          *events.Identity `json:"holder,omitempty" doc:"With most of the number hidden"`
	Paid            money.Amount     `json:"paid"`
	Code            string           `json:"code" doc:"What the QR code holds. Whoever has it gets in"`
	Status          TicketStatus     `json:"status" enum:"valid,admitted,refunded,cancelled"`
	AdmittedAt      time.Time        `json:"admitted_at,omitzero"`
	RefundableUntil time.Time        `json:"refundable_until,omitzero" doc:"None if its buyer can't refund it now"`
}

// TicketShow is what a ticket says of its show.
type TicketShow struct {
	Title     string    `json:"title"`
	TourID    string    `json:"tour_id"`
	StartsAt  time.Time `json:"starts_at"`
	Place     ShowVenue `json:"venue"`
	PosterURL string    `json:"poster_url,omitempty"`
	Moved     bool      `json:"moved,omitempty" doc:"Since the order"`
	Cancelled bool      `json:"cancelled,omitempty"`
	Hidden    bool      `json:"hidden,omitempty" doc:"Its page is not public"`
}

// TicketsOf returns the tickets of an order, if it has or had any. The caller must be one who may see them.
func TicketsOf(q *Query, o order.Order) (tickets []Ticket) {
	if !show.HasTicket(o, 0) {
		return nil
	}
	s, err := shownShows.Get(q.Reader, o.Of)
	if err != nil {
		q.Fail(err)
		return nil
	}
	about := TicketShow{s.Title, s.TourID, s.StartsAt, s.Place, s.PosterURL, !o.PlacedAt.After(s.view.MovedAt), s.view.CalledOff, !s.view.Public()}
	for i, line := range o.Lines {
		id, d := show.TicketID(o.ID, i), show.DetailOf(line)
		t := Ticket{
			ID: id, OrderID: o.ID, ShowID: o.Of, Show: about, Title: line.Title, Tier: line.Item, Holder: shows.Tables.MaskedHolder(q, q, d.Holder),
			Paid: order.Cost(line), Code: show.Code(q.Keyring, id), Status: TicketValid,
		}
		if hall := shows.Tables.Hall(q, s.Plan); hall != nil && d.Seat != show.NoSeat {
			t.SeatID, t.Seat = hall.ID(d.Seat), new(hall.Seat(d.Seat))
		}
		used, admitted := shows.Tables.Admissions.Find(q, id)
		t.AdmittedAt = used.At.In(s.StartsAt.Location())
		switch until := s.view.RefundableUntil(o.PlacedAt); {
		case !o.Keeps(i):
			t.Status = TicketRefunded
		case admitted:
			t.Status = TicketAdmitted
		case s.view.CalledOff:
			t.Status = TicketCancelled
		case q.Now.Before(until) && o.PayWith != order.ByGrant:
			t.RefundableUntil = until.In(s.StartsAt.Location())
		}
		tickets = append(tickets, t)
	}
	return tickets
}

// TicketByID returns a ticket to its buyer or an administrator.
func TicketByID(q *Query, in ByID) (Ticket, error) {
	id, line := show.ParseTicketID(in.ID)
	if o := orders.Orders.Get(q, id).Order; q.Actor.Owns(o.Buyer) {
		if tickets := TicketsOf(q, o); line < len(tickets) {
			return tickets[line], nil
		}
	}
	return Ticket{}, show.ErrNoSuchTicket
}

// MyTickets lists the caller's tickets. A cursor is the last ticket of its page.
func MyTickets(q *Query, p Paging) (List[Ticket], error) {
	limit, page := cmp.Or(p.Limit, defaultLimit), List[Ticket]{Items: []Ticket{}}
	last, line := show.ParseTicketID(p.Cursor)
	if o := orders.Orders.Get(q, last).Order; o.Buyer == q.Actor.ID {
		rest := TicketsOf(q, o)
		page.Items = append(page.Items, rest[min(line, len(rest)-1)+1:]...)
	}
	for _, id := range shows.Bought.Range(q, q.Actor.ID, store.Range{After: last, Descending: true, Limit: limit + 1}) {
		if len(page.Items) <= limit {
			page.Items = append(page.Items, TicketsOf(q, orders.Orders.Get(q, id).Order)...)
		}
	}
	if len(page.Items) > limit {
		page.Items, page.NextCursor = page.Items[:limit], &page.Items[limit-1].ID
	}
	return page, nil
}

// SeatLabel returns what a show's plan calls the seat with an id, or nothing.
func SeatLabel(q *Query, s Show, id string) string {
	if hall := shows.Tables.Hall(q, s.Plan); hall != nil {
		if seat, found := hall.Find(id); found {
			return hall.Seat(seat).Label
		}
	}
	return ""
}
