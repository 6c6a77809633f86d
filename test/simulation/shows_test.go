package simulation_test

import (
	"fmt"
	"time"

	"github.com/stretchr/testify/require"

	"storyhall/commands"
	"storyhall/commands/orders"
	"storyhall/commands/shows"
	"storyhall/commands/venues"
	"storyhall/events"
	"storyhall/internal/order"
	"storyhall/internal/seating"
	"storyhall/internal/show"
	"storyhall/projections"
	orderviews "storyhall/projections/orders"
	showviews "storyhall/projections/shows"
)

func moment(t time.Time) show.Moment { return show.Moment(t.Format(time.RFC3339)) }

func (w *world) showTimes(tx *commands.Tx) shows.Times {
	return shows.Times{StartsAt: moment(tx.Now.Add([]time.Duration{3 * time.Hour, 200 * 24 * time.Hour, 300 * 24 * time.Hour}[w.IntN(3)]))}
}

func (w *world) tiers() []events.Tier {
	return []events.Tier{{Name: "Seats", Price: w.Int64N(3) * 40, Category: "Stalls"}, {Name: "Floor", Price: 30, Capacity: 1 + w.IntN(3)}}
}

// putOnAShow makes so small a house that it sells out.
func putOnAShow(w *world, tx *commands.Tx) error {
	plan, err := seating.Make(seating.Layout{Sections: []seating.Section{{Name: "Stalls", Rows: 1, Seats: 5, Aisles: []int{2}}}})
	if err != nil {
		return err
	}
	venue, err := venues.Create(asAdmin(tx), venues.CreateVenue{VenueDetails: events.VenueDetails{Name: "Hall"}})
	if err != nil {
		return err
	}
	c := shows.CreateShow{VenueID: venue.ID, Times: w.showTimes(tx), Tiers: w.tiers()}
	c.Title, c.RealNames, c.LimitPerAccount = "Live", w.IntN(4) == 0, 3+w.IntN(4)
	created, err := shows.Create(tx, c, shows.StorePlan(tx, plan))
	if err == nil {
		w.remember("show", created.ID)
		_, err = shows.Publish(tx, shows.One{ID: created.ID})
	}
	return err
}

// withShow makes a move about a show, which it first puts on if there is none.
func withShow(do func(w *world, tx *commands.Tx, id shows.One) error) move {
	return func(w *world, tx *commands.Tx) error {
		if !shows.Tables.Shows.Has(tx, w.pick("show")) {
			return putOnAShow(w, tx)
		}
		return do(w, tx, shows.One{ID: w.known["show"][len(w.known["show"])-1]})
	}
}

func (w *world) seatID() string { return fmt.Sprint("Stalls-1-", 1+w.IntN(5)) }
func (w *world) tier() string   { return []string{"Seats", "Floor"}[w.IntN(2)] }

func buyTickets(w *world, tx *commands.Tx, id shows.One) error {
	choice := shows.Choice{Lot: shows.Lot{Tier: w.tier(), Quantity: 1 + w.IntN(2)}, Split: w.IntN(2) == 0}
	if w.IntN(4) == 0 {
		choice.SeatIDs = []string{w.seatID()}
	}
	saved := shows.Tables.Saved.Get(as(tx, w.user()), tx.Actor.ID)
	choice.Holders = saved[:min(len(saved), choice.Quantity+len(choice.SeatIDs))]
	wish, method := orders.Wish{Kind: show.Kind, Fields: shows.Wish{ShowID: id.ID, Choice: choice}}, w.method()
	var o order.Summary
	var err error
	if w.IntN(8) == 0 {
		o, err = orders.Grant(asAdmin(tx), orders.GrantWish{User: w.user(), Wish: wish})
	} else {
		o, err = w.shop().Buy(tx, wish, method)
	}
	if err == nil && w.IntN(8) == 0 {
		return order.ErrNoSuchOrder // the undo must free the seats in the picker too
	} else if err == nil {
		w.remember("order", o.ID)
		w.remember(method.With+"ed", o.ID)
		w.remember("ticket", show.TicketID(o.ID, w.IntN(len(o.Lines))))
	}
	return err
}

func organise(w *world, tx *commands.Tx, id shows.One) (err error) {
	switch asAdmin(tx); w.IntN(9) {
	case 0:
		_, err = shows.Cancel(tx, id)
	case 1:
		err = shows.Move(tx, shows.MoveShow{One: id, Times: w.showTimes(tx)})
	case 2, 3:
		err = shows.Price(tx, shows.SetTiers{One: id, Tiers: w.tiers()})
	case 4, 5:
		err = shows.Block(tx, shows.BlockSeats{One: id, SeatIDs: []string{w.seatID()}})
	case 6, 7:
		err = shows.Unblock(tx, shows.BlockSeats{One: id, SeatIDs: []string{w.seatID(), w.seatID()}})
	default:
		err = putOnAShow(w, tx)
	}
	return err
}

func init() {
	often(20, withShow(buyTickets))
	often(4, withShow(organise))
	often(8, withShow(func(w *world, tx *commands.Tx, id shows.One) error {
		if as(tx, w.user()); w.IntN(6) == 0 {
			return shows.Leave(tx, id)
		}
		return shows.Join(tx, shows.JoinWait{One: id, Tier: w.tier(), Quantity: 1 + w.IntN(2), Split: w.IntN(2) == 0})
	}))
	often(5, withShow(func(w *world, tx *commands.Tx, id shows.One) (err error) {
		if ticket := w.pick("ticket"); w.IntN(3) == 0 {
			_, err = shows.LetIn(asAdmin(tx), id.ID, ticket, "")
		} else if err = shows.Buyer.Check(asAdmin(tx), ticket); err == nil {
			_, err = shows.Refund(tx, shows.One{ID: ticket})
		}
		return err
	}))
	often(3, func(w *world, tx *commands.Tx) error {
		_, err := shows.Save(as(tx, w.user()), shows.SaveHolder{Name: "Ann", IDKind: "passport", IDNumber: commands.Credential(fmt.Sprint("E1234567", w.IntN(4)))})
		return err
	})
	checks = append(checks, seatsAgree)
}

// The writer's picker, the views' map and their counts all agree, and no two tickets have one seat or one ID.
func seatsAgree(w *world, r *projections.Reader) {
	for _, id := range w.known["show"] {
		s, found := showviews.Tables.Shows.Find(r, id)
		if !found {
			continue
		}
		taken, _ := showviews.Tables.Seats(r, id, s.Plan)
		picked, err := commands.Ask(w.Writer, func(tx *commands.Tx) (seating.Bits, error) { return shows.Tables.Picker(tx, id, s.Plan).Bits(), nil })
		require.NoError(w.t, err)
		require.Equal(w.t, picked, taken)

		stock, sold, seen := showviews.Tables.Stock(r, id), map[int]int{}, map[any]bool{}
		require.Equal(w.t, seating.NewIndex(showviews.Tables.Hall(r, s.Plan), taken).Left(0), stock.Remaining(&s, 0))
		for _, orderID := range showviews.Orders(r, id, 0) {
			o := orderviews.Orders.Get(r, orderID)
			for _, line := range o.Kept() {
				place := s.PlaceOf(o.Lines[line])
				holder := showviews.Tables.Holders.Get(r, place.Holder).Identity.Open(r).IDNumber
				require.False(w.t, s.Off() && !s.Happened, "a ticket outlives its show")
				require.False(w.t, place.Seat != show.NoSeat && (seen[place.Seat] || !taken.Has(place.Seat)) || holder != "" && seen[holder], "%+v", o)
				seen[place.Seat], seen[holder] = true, true
				sold[place.Tier]++
			}
		}
		for tier := range s.Tiers {
			require.Equal(w.t, sold[tier], stock.Of(tier).Sold)
		}
	}
}
