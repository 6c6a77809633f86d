package readapi

import (
	"cmp"
	"net/http"
	"slices"
	"strings"
	"time"

	"storyhall/events"
	"storyhall/internal/calendar"
	"storyhall/internal/money"
	"storyhall/internal/order"
	"storyhall/internal/seating"
	"storyhall/internal/show"
	"storyhall/internal/store"
	"storyhall/projections/orders"
	"storyhall/projections/shows"
)

const calendarType = "text/calendar; charset=utf-8"

func init() {
	DownloadList("tickets", MyTickets)
	DownloadList("waiting_lists", MyWaits)
	DownloadList("shows", StudioShows)
	Download("ticket_holders", func(q *Query) (any, error) {
		all := []events.Identity{}
		for _, id := range shows.Tables.Saved.Get(q, q.Actor.ID) {
			all = append(all, shows.Tables.Holders.Get(q, id).Identity.Open(q))
		}
		return all, nil
	})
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

func showCalendar(w http.ResponseWriter, q *Query, in ByID) error {
	s, err := VisibleShow(q, in.ID)
	if err != nil {
		return err
	}
	return writeCalendar(w, q, s, "")
}

// ticketCalendar leaves the code out, as people share their calendars.
func ticketCalendar(w http.ResponseWriter, q *Query, in ByID) error {
	t, err := TicketByID(q, in)
	if err != nil {
		return err
	}
	s, err := shownShows.Get(q.Reader, t.ShowID)
	if err != nil {
		return err
	}
	return writeCalendar(w, q, s, t.Title)
}

func writeCalendar(w http.ResponseWriter, q *Query, s Show, seat string) error {
	lines := func(separator string, parts ...string) string {
		return strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), separator)
	}
	e := calendar.Event{
		UID: s.ID + "@storyhall", Sequence: s.view.Moves, Start: s.StartsAt, End: s.EndsAt, Cancelled: s.view.CalledOff,
		Summary: s.Title, Location: lines(", ", s.Place.Name, s.Place.Address, s.Place.City), Details: seat,
	}
	if e.Cancelled {
		e.Sequence++
	}
	if site := q.Site().PublicURL; site != "" {
		e.Details = lines("\n", seat, site+show.Path(s.ID))
	}
	if q.Err() == nil {
		w.Header().Set("Content-Disposition", `attachment; filename="show.ics"`)
		_, _ = w.Write(e.File(q.Now)) // a client that has left needs no answer
	}
	return nil
}

// Holder is an identity that the caller has saved, with most of its number hidden.
type Holder struct {
	ID string `json:"id"`
	events.Identity
}

// MyHolders lists them all, oldest first.
func MyHolders(q *Query, _ None) (List[Holder], error) {
	all := List[Holder]{Items: []Holder{}}
	for _, id := range shows.Tables.Saved.Get(q, q.Actor.ID) {
		if identity := shows.Tables.MaskedHolder(q, q, id); identity != nil {
			all.Items = append(all.Items, Holder{id, *identity})
		}
	}
	return all, nil
}

// Wait is the caller's entry on a waiting list.
type Wait struct {
	ShowID       string    `json:"show_id"`
	Title        string    `json:"title"`
	Tier         string    `json:"tier"`
	Quantity     int       `json:"quantity"`
	Split        bool      `json:"split,omitempty"`
	OfferedUntil time.Time `json:"offered_until,omitzero" doc:"Until then, an order for that tier gets the places that are held"`
	SeatIDs      []string  `json:"seat_ids,omitempty" doc:"Those that are held"`
}

// WaitFor returns the caller's entry on a show's waiting list, while that show sells.
func (q *Query) WaitFor(id string) (Wait, bool) {
	wait, waiting := shows.Tables.Waits.Find(q, show.Key(id, q.Actor.ID))
	if !waiting {
		return Wait{}, false
	}
	s, err := VisibleShow(q, id)
	if err != nil || !s.view.Selling(q.Now) {
		return Wait{}, false
	}
	out := Wait{id, s.Title, s.view.Tiers[wait.Tier].Name, wait.Quantity, wait.Split, wait.Until.In(s.StartsAt.Location()), nil}
	for _, place := range wait.Offered {
		if hall := shows.Tables.Hall(q, s.Plan); hall != nil && place.Seat != show.NoSeat {
			out.SeatIDs = append(out.SeatIDs, hall.ID(place.Seat))
		}
	}
	return out, true
}

// MyWaits lists the waiting lists that the caller is on.
func MyWaits(q *Query, p Paging) (List[Wait], error) {
	return list(q, shows.Waiting, q.Actor.ID, Descending, p, q.WaitFor), nil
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
