package shows

import (
	"net/http"
	"time"

	"storyhall/commands"
	"storyhall/commands/orders"
	"storyhall/events"
	"storyhall/internal/order"
	"storyhall/internal/problem"
	"storyhall/internal/show"
)

// The refusals of a ticket.
var (
	ErrAlreadyAdmitted = problem.New(http.StatusConflict, "already_admitted", "That ticket has been used.")
	ErrTicketVoid      = problem.New(http.StatusConflict, "ticket_void", "That ticket was refunded.")
	ErrWrongShow       = problem.New(http.StatusConflict, "wrong_show", "That ticket is for another show, or another date.")
)

// Buyer admits a ticket's buyer and administrators. To anyone else there is no such ticket.
var Buyer = commands.Rule{Name: "buyer of the ticket", Least: commands.Listener.Least, Check: func(tx *commands.Tx, id string) error {
	if o, _, found := findTicket(tx, id); !found || !tx.Actor.Owns(o.Buyer) {
		return show.ErrNoSuchTicket
	}
	return nil
}}

func findTicket(tx *commands.Tx, ticket string) (o order.Order, line int, found bool) {
	id, line := show.ParseTicketID(ticket)
	o = orders.Orders.Get(tx, id)
	return o, line, show.HasTicket(o, line)
}

// Refund refunds one ticket, as orders.AskRefund does its line.
func Refund(tx *commands.Tx, c One) (order.Summary, error) {
	id, line := show.ParseTicketID(c.ID)
	return orders.AskRefund(tx, orders.RefundOrder{OneOrder: orders.OneOrder{ID: id}, Lines: []int{line}})
}

func policy(tx *commands.Tx, o order.Order, lines []int) error {
	s := Tables.Shows.Get(tx, o.Of)
	if s.CalledOff {
		return nil
	}
	for _, line := range lines {
		if Tables.Admissions.Has(tx, show.TicketID(o.ID, line)) {
			return ErrAlreadyAdmitted.Withf("The ticket “%s” has been used.", o.Lines[line].Title)
		}
	}
	if !tx.Now.Before(s.RefundableUntil(o.PlacedAt)) {
		return orders.ErrRefundTooLate.Withf("The show's refund policy does not allow that now.")
	}
	return nil
}

// Scan is a ticket's code at the door of a show.
type Scan struct {
	One
	Code string `json:"code" minLength:"1" maxLength:"200"`
}

// Admitted is what the door is told of a ticket that it has let in.
type Admitted struct {
	ID         string           `json:"id" doc:"The ticket's"`
	Title      string           `json:"title" doc:"Its tier and seat"`
	Tier       string           `json:"tier"`
	SeatID     string           `json:"seat_id,omitempty"`
	Holder     *events.Identity `json:"holder,omitempty" doc:"With most of the number hidden"`
	AdmittedAt time.Time        `json:"admitted_at"`
}

// AdmitByCode decides Scan.
func AdmitByCode(tx *commands.Tx, c Scan) (Admitted, error) {
	return LetIn(tx, c.ID, show.TicketOf(tx.Keyring, c.Code), "")
}

// LetIn admits a ticket to a show, once. door is the id of the link that asks, if any. The answer may name a person, so
// its route must be commands.Secret.
func LetIn(tx *commands.Tx, id, ticket, door string) (Admitted, error) {
	s := Tables.Shows.Get(tx, id)
	o, line, found := findTicket(tx, ticket)
	switch first, used := Tables.Admissions.Find(tx, ticket); {
	case !found:
		return Admitted{}, show.ErrNoSuchTicket
	case o.Of != id:
		return Admitted{}, ErrWrongShow
	case s.Off():
		return Admitted{}, ErrCancelled
	case used:
		at := first.At.In(Zone(tx, s.Venue)).Format(time.RFC3339)
		refusal := ErrAlreadyAdmitted.Withf("That ticket was admitted at %s.", at)
		refusal.Errors = []problem.Field{{Location: "admitted_at", Message: at}}
		return Admitted{}, refusal
	case !o.Keeps(line):
		return Admitted{}, ErrTicketVoid
	}
	place := s.PlaceOf(o.Lines[line])
	tx.Emit(ticket, events.TicketAdmitted{Show: id, Tier: place.Tier, Door: door})
	a := Admitted{ID: ticket, Title: o.Lines[line].Title, Tier: o.Lines[line].Item, Holder: Tables.MaskedHolder(tx, tx, place.Holder), AdmittedAt: tx.Now}
	if place.Seat != show.NoSeat {
		a.SeatID = Tables.Hall(tx, s.Plan).ID(place.Seat)
	}
	return a, nil
}
