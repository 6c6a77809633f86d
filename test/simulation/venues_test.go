package simulation_test

import (
	"fmt"
	"slices"
	"time"

	"github.com/stretchr/testify/require"

	"storyhall/commands"
	"storyhall/commands/orders"
	"storyhall/commands/venues"
	"storyhall/events"
	"storyhall/internal/access"
	"storyhall/internal/geo"
	"storyhall/internal/show"
	"storyhall/internal/venue"
	"storyhall/projections"
	orderviews "storyhall/projections/orders"
	reviewviews "storyhall/projections/review"
	venueviews "storyhall/projections/venues"
)

func openTeahouse(w *world, tx *commands.Tx) error {
	if asAdmin(tx); w.IntN(4) == 0 {
		as(tx, w.user(), access.Creator)
	}
	v, err := venues.Create(tx, venues.CreateVenue{VenueDetails: events.VenueDetails{Name: "good", Kind: "teahouse", Point: geo.Point{Lat: w.Float64()}}})
	if err == nil {
		w.remember("teahouse", v.ID)
	}
	return err
}

func changeTeahouse(w *world, tx *commands.Tx) (err error) {
	id := venues.OneVenue{ID: w.pick("teahouse")}
	if !venues.Venues.Has(tx, id.ID) {
		return nil
	}
	switch as(tx, w.user(), access.Creator); w.IntN(10) {
	case 0:
		_, err = venues.Close(tx, id)
	case 1, 2:
		_, err = venues.Reopen(tx, id)
	case 3:
		_, err = venues.TakeDown(tx, venues.TakeDownVenue{OneVenue: id, Reason: "fraud"})
	case 4:
		_, err = venues.DropEdit(tx, id)
	case 5:
		_, err = venues.AddPhoto(tx, id, tx.NewID()+"/cover.jpg")
	default:
		name := []string{"good", "better", "bad"}[w.IntN(3)]
		_, err = venues.Edit(tx, venues.EditVenue{OneVenue: id, Name: &name, Kind: new(fmt.Sprint(w.IntN(2))), Lat: new(w.Float64()), Lon: new(0.0)})
	}
	return err
}

func issueVoucher(w *world, tx *commands.Tx) error {
	if !venues.Venues.Get(tx, w.pick("teahouse")).Listed() {
		if err := openTeahouse(w, tx); err != nil {
			return err
		}
	}
	all := w.known["teahouse"]
	v, err := venues.Issue(asAdmin(tx), venues.IssueVoucher{
		OneVenue: venues.OneVenue{ID: all[len(all)-1]}, Title: "Tea", Price: 100 * w.Int64N(4), FaceValue: 500, Stock: w.IntN(4), LimitPerUser: new(w.IntN(3)),
		ExpiresAt: show.Moment(tx.Now.Add([]time.Duration{5 * time.Minute, 30 * 24 * time.Hour}[w.IntN(2)]).Format(time.RFC3339)),
	})
	if err == nil {
		w.remember("voucher", v.ID)
	} else {
		w.known["teahouse"] = slices.DeleteFunc(all, func(id string) bool { return id == all[len(all)-1] }) // the refusal may undo it
	}
	return err
}

func claimVoucher(w *world, tx *commands.Tx) error {
	method := w.method()
	o, err := venues.Claim(w.shop(), w.pick("voucher"), method)(as(tx, w.user()))
	if err == nil {
		for _, kind := range []string{"order", method.With + "ed", "claim"} { // so the moves of orders pay, cancel and refund it
			w.remember(kind, o.ID)
		}
	}
	return err
}

func init() {
	often(1, openTeahouse)
	often(3, changeTeahouse)
	often(4, issueVoucher)
	often(14, claimVoucher)
	often(4, func(w *world, tx *commands.Tx) (err error) {
		if o, found := orders.Orders.Find(tx, w.pick("claim")); found {
			at := venues.OneVenue{ID: venues.Vouchers.Get(tx, o.Lines[0].Item).Venue}
			_, err = venues.Redeem(asAdmin(tx), venues.RedeemCode{OneVenue: at, Code: venue.Code(tx.Keyring, o.ID)})
		}
		return err
	})
	often(1, func(w *world, tx *commands.Tx) (err error) {
		if id := w.pick("voucher"); id != "" && w.IntN(2) == 0 {
			_, err = venues.Withdraw(asAdmin(tx), venues.WithdrawVoucher{ID: id, Refund: w.IntN(2) == 0})
		} else if id != "" {
			_, err = venues.Restock(asAdmin(tx), venues.RestockVoucher{ID: id, Stock: 1 + w.IntN(5)})
		}
		return err
	})
	checks = append(checks, claimsAddUp, venuesAreFoundIfListed)
}

// What a voucher has given out is what its orders keep or have used, and nothing unused outlives it.
func claimsAddUp(w *world, r *projections.Reader) {
	out := map[string]int{}
	for _, id := range w.known["claim"] {
		o := orderviews.Orders.Get(r, id)
		if used := venueviews.RedeemedAt.Has(r, id); used || o.Keeps(0) {
			out[o.Lines[0].Item]++
			require.True(w.t, used || !venueviews.Vouchers.Get(r, o.Lines[0].Item).Expired, "%+v", o)
		}
	}
	for _, id := range w.known["voucher"] {
		v := venueviews.Vouchers.Get(r, id)
		require.Equal(w.t, [2]int{out[id], 0}, [2]int{v.Taken, v.Held})
	}
}

func venuesAreFoundIfListed(w *world, r *projections.Reader) {
	hits, err := venueviews.NewNearby(w.views).Find(r, "", geo.Query{Limit: 1000})
	require.NoError(w.t, err)
	for _, id := range w.known["teahouse"] {
		v := venueviews.Venues.Get(r, id)
		require.Equal(w.t, v.Listed(), slices.ContainsFunc(hits, func(h geo.Hit[*venueviews.Card]) bool { return h.Value.ID == id }))
		require.False(w.t, v.Public() && v.Name == "bad", "a name that no moderator passed is public")
		_, open := reviewviews.Docket.Of(r, "venue", id)
		require.Equal(w.t, v.Status == venue.InReview || v.Proposed.Waits(), open, "a venue waits exactly while it has a case")
	}
}
