package audit

import (
	"slices"
	"time"

	"storyhall/events"
	"storyhall/internal/order"
	"storyhall/internal/show"
)

// offerGrace is how long after its time an offer to the waiting list may still hold places.
const offerGrace = time.Minute

func init() {
	register("tickets", func() check {
		return &tickets{map[string]*house{}, map[string]*booking{}, map[string]events.WaitOffered{}, map[string]bool{}}
	})
}

// tickets checks that no seat is had twice, no tier is oversold, no ticket is used twice, and that the places which are
// held or sold are just those of the orders and offers that should have them.
type tickets struct {
	houses   map[string]*house
	bookings map[string]*booking
	offers   map[string]events.WaitOffered // by show.Key
	admitted map[string]bool
}

// house is a show with who has each seat, and how many places of each tier are taken.
type house struct {
	show.Show
	seats map[int]string
	taken map[int]int
}

// booking is an order with the places that events gave it.
type booking struct {
	order.Order
	held, issued []events.Place
}

const blocker = "a block"

func (c *tickets) see(r *Report, e *events.Event) {
	switch d := e.Data.(type) {
	case events.ShowCreated:
		c.houses[e.Subject] = &house{seats: map[int]string{}, taken: map[int]int{}}
	case events.ShowPlanChanged:
		clear(c.houses[e.Subject].seats)
	case events.OrderPlaced:
		if d.Kind == show.Kind {
			c.bookings[e.Subject] = new(booking)
		}
	case events.SeatsBlocked:
		c.houses[e.Subject].mark(r, e.Subject, d.Seats, "", blocker)
	case events.SeatsUnblocked:
		c.houses[e.Subject].mark(r, e.Subject, d.Seats, blocker, "")
	case events.WaitOffered:
		c.offers[show.Key(e.Subject, d.User)] = d
		c.houses[e.Subject].pass(r, e.Subject, d.Places, "", "the offer to "+d.User)
	case events.WaitEnded:
		delete(c.offers, show.Key(e.Subject, d.User))
		c.houses[e.Subject].pass(r, e.Subject, d.Places, "the offer to "+d.User, "")
	case events.TicketAdmitted:
		id, line := show.ParseTicketID(e.Subject)
		if b := c.bookings[id]; c.admitted[e.Subject] || b == nil || b.Of != d.Show || !b.Keeps(line) {
			r.findf("ticket %s was admitted twice, or while it was void", e.Subject)
		}
		c.admitted[e.Subject] = true
	}
	if _, changes := e.Data.(events.ShowChange); changes {
		c.houses[e.Subject].Apply(e)
	} else if b := c.bookings[e.Subject]; b != nil {
		b.Apply(e)
		b.see(r, c.houses[b.Of], e)
	}
}

func (b *booking) see(r *Report, h *house, e *events.Event) {
	switch name := "order " + b.ID; d := e.Data.(type) {
	case events.TicketsHeld:
		h.pass(r, b.Of, d.Places, "", name)
		b.held = d.Places
	case events.TicketsReleased:
		h.pass(r, b.Of, d.Places, name, "")
		b.held = nil
	case events.TicketsIssued:
		switch {
		case !d.Held:
			h.pass(r, b.Of, d.Places, "", name)
		case !slices.Equal(b.held, d.Places):
			r.findf("order %s was issued other places than it held", b.ID)
		default:
			b.held = nil
		}
		b.issued = append(b.issued, d.Places...)
	case events.TicketsRevoked:
		if !d.Spent {
			h.pass(r, b.Of, d.Places, name, "")
		}
		for _, place := range d.Places {
			if i := slices.Index(b.issued, place); i >= 0 {
				b.issued = slices.Delete(b.issued, i, i+1)
			} else {
				r.findf("order %s gave back a ticket that it did not have", b.ID)
			}
		}
	}
}

// pass hands places from one taker to another. One of the two is nobody.
func (h *house) pass(r *Report, id string, places []events.Place, from, to string) {
	for _, p := range places {
		if to == "" {
			h.taken[p.Tier]--
		} else if h.taken[p.Tier]++; h.taken[p.Tier] > h.Capacity(p.Tier) {
			r.findf("show %s has oversold its tier %d, to %s", id, p.Tier, to)
		}
		if p.Seat != show.NoSeat {
			h.mark(r, id, []int{p.Seat}, from, to)
		}
	}
}

func (h *house) mark(r *Report, id string, seats []int, from, to string) {
	for _, seat := range seats {
		if had := h.seats[seat]; had != from && from == "" {
			r.findf("seat %d of show %s went to both %s and %s", seat, id, had, to)
		} else if had != from {
			r.findf("seat %d of show %s was freed by %s, which did not have it", seat, id, from)
		}
		h.seats[seat] = to
	}
}

func (c *tickets) end(r *Report, now time.Time) {
	for id, b := range c.bookings {
		if (b.held != nil) != (b.Stage == order.AwaitingPayment && b.Reserved) {
			r.findf("order %s is %s, and holds %d places", id, b.Stage, len(b.held))
		}
		if len(b.issued) != len(b.Kept()) {
			r.findf("order %s keeps %d lines, and has %d tickets", id, len(b.Kept()), len(b.issued))
		}
	}
	for key, offer := range c.offers {
		if now.After(offer.Until.Add(offerGrace)) {
			r.findf("the offer %s still holds places, though it ended at %s", key, offer.Until.Format(time.RFC3339))
		}
	}
}
