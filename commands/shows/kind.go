package shows

import (
	"slices"

	"storyhall/commands"
	"storyhall/commands/orders"
	"storyhall/events"
	"storyhall/internal/order"
	"storyhall/internal/problem"
	"storyhall/internal/seating"
	"storyhall/internal/show"
	"storyhall/internal/store"
)

var bought = store.NewDocs[int](commands.Schema, "tickets-bought") // by show.Key, held ones too

func init() {
	count := func(s *commands.State, p events.Party, sign int) {
		*bought.Edit(s, show.Key(p.Show, p.User)) += sign * len(p.Places)
		foldIDs(s, p, sign > 0)
	}
	commands.Fold(func(s *commands.State, _ *events.Event, d events.TicketsHeld) { count(s, d.Party, 1) })
	commands.Fold(func(s *commands.State, _ *events.Event, d events.TicketsReleased) { count(s, d.Party, -1) })
	commands.Fold(func(s *commands.State, _ *events.Event, d events.TicketsRevoked) { count(s, d.Party, -1) })
	commands.Fold(func(s *commands.State, _ *events.Event, d events.TicketsIssued) {
		if !d.Held {
			count(s, d.Party, 1)
		}
	})
	orders.Sell(show.Kind, price, orders.Kind{Admit: admit, Reserve: reserve, Release: release, Deliver: deliver, Undo: undo, Policy: policy})
}

// counter is a show as one buyer finds it.
type counter struct {
	show.Show
	tx        *commands.Tx
	id, buyer string
	stock     *show.Stock
	offered   []events.Place // to the buyer, from the waiting list
}

func counterOf(tx *commands.Tx, id, buyer string) counter {
	c := counter{Show: Tables.Shows.Get(tx, id), tx: tx, id: id, buyer: buyer, stock: Tables.Stock(tx, id)}
	if c.stock.Offers > 0 {
		c.offered = Tables.Waits.Get(tx, show.Key(id, buyer)).Offered
	}
	return c
}

func (c *counter) picker() *seating.Index { return Tables.Picker(c.tx, c.id, c.Plan) }

func (c *counter) party(lines []events.Line) events.Party {
	p := events.Party{Show: c.id, User: c.buyer, Places: make([]events.Place, len(lines))}
	for i, line := range lines {
		p.Places[i] = c.PlaceOf(line)
	}
	return p
}

func (c *counter) offeredIn(tier int) []events.Place {
	if len(c.offered) > 0 && c.offered[0].Tier == tier {
		return c.offered
	}
	return nil
}

func (c *counter) free(seat int) bool {
	return !c.picker().Taken(seat) || slices.ContainsFunc(c.offered, func(p events.Place) bool { return p.Seat == seat })
}

// room refuses places that the buyer can't have. Those with no seat yet are only counted.
func (c *counter) room(places []events.Place) *problem.Problem {
	for i, p := range places {
		if p.Seat != show.NoSeat && !c.free(p.Seat) {
			return orders.ErrSoldOut.Withf("%s has been taken.", Tables.Hall(c.tx, c.Plan).Seat(p.Seat).Label)
		}
		left := c.stock.Remaining(&c.Show, p.Tier) + len(c.offeredIn(p.Tier))
		for _, earlier := range places[:i] {
			if earlier.Tier == p.Tier {
				left--
			}
		}
		if left <= 0 {
			return orders.ErrSoldOut
		}
	}
	return nil
}

func (c *counter) withinLimit(more int) *problem.Problem {
	if _, most := c.Limits(); bought.Get(c.tx, show.Key(c.id, c.buyer))+more > most {
		return orders.ErrLimitReached.Withf("One account may have %d tickets for this show at most.", most)
	}
	return nil
}

// admit picks the seats that the buyer left to us, and refuses unless every ticket can be had.
func admit(tx *commands.Tx, o *events.OrderPlaced) *problem.Problem {
	c, granted := counterOf(tx, o.Of, o.Buyer), o.PayWith == order.ByGrant
	if !available(tx, &c.Show, granted) {
		return orders.ErrNotForSale
	} else if refusal := waitsInRoom(tx, o.Of, o.Buyer); refusal != nil && !granted { // the quote may be older than the room
		return refusal
	} else if holdsTooOften(tx, o) {
		return ErrTooManyUnpaid
	}
	places := c.party(o.Lines).Places
	for i, p := range places {
		if !c.stillSells(o.Lines[i], p) {
			return orders.ErrNotForSale
		}
	}
	c.forgetLostPicks(o.Lines, places)
	refusal := c.room(places)
	if refusal == nil && !granted {
		refusal = c.withinLimit(len(places))
	}
	if refusal == nil && c.RealNames {
		refusal = c.admitHolders(o.Lines, granted)
	}
	if refusal != nil {
		return refusal
	}
	return c.seat(o.Lines, places)
}

// stillSells reports whether a line means what it did when it was quoted: tiers and plan may have changed since.
func (c *counter) stillSells(line events.Line, p events.Place) bool {
	if p.Tier < 0 || p.Seat == show.NoSeat {
		return p.Tier >= 0
	}
	hall := Tables.Hall(c.tx, c.Plan)
	return p.Seat < c.Plan.Seats && c.TierOf(hall.CategoryOf(p.Seat)) == p.Tier && line.Title == titleOf(line.Item, hall, p.Seat)
}

// takeOffer ends the buyer's wait if they have ordered from the tier that they were offered.
func (c *counter) takeOffer(p events.Party) {
	if slices.ContainsFunc(p.Places, func(p events.Place) bool { return c.offeredIn(p.Tier) != nil }) {
		endWait(c.tx, c.id, c.buyer, "ordered")
	}
}

func reserve(tx *commands.Tx, o order.Order) {
	c := counterOf(tx, o.Of, o.Buyer)
	party := c.party(o.Lines)
	c.takeOffer(party)
	tx.Emit(o.ID, events.TicketsHeld{Party: party})
}

func release(tx *commands.Tx, o order.Order) {
	c := counterOf(tx, o.Of, o.Buyer)
	tx.Emit(o.ID, events.TicketsReleased{Party: c.party(o.Lines)})
}

func deliver(tx *commands.Tx, o order.Order) *problem.Problem {
	c := counterOf(tx, o.Of, o.Buyer)
	if c.Off() {
		return ErrCancelled
	} else if c.Happened {
		return ErrOver
	}
	party := c.party(o.Lines)
	if !o.Reserved {
		if refusal := c.room(party.Places); refusal != nil {
			return refusal
		}
		c.takeOffer(party)
	}
	tx.Emit(o.ID, events.TicketsIssued{Party: party, Held: o.Reserved})
	return nil
}

// undo puts refunded places back on sale, unless they were used or the show is off.
func undo(tx *commands.Tx, o order.Order, refund events.RefundRequested) {
	c := counterOf(tx, o.Of, o.Buyer)
	bySpent := map[bool][]events.Line{}
	for _, line := range refund.Lines {
		spent := c.Off() || Tables.Admissions.Has(tx, show.TicketID(o.ID, line))
		bySpent[spent] = append(bySpent[spent], o.Lines[line])
	}
	for _, spent := range []bool{true, false} {
		if lines := bySpent[spent]; lines != nil {
			tx.Emit(o.ID, events.TicketsRevoked{Party: c.party(lines), Spent: spent})
		}
	}
}
