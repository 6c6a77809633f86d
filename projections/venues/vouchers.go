package venues

import (
	"time"

	"storyhall/events"
	"storyhall/internal/store"
	"storyhall/internal/venue"
	"storyhall/projections"
)

// The views of vouchers. A claim costs them one member of Claims: the rest of it is in its order.
var (
	Vouchers = store.NewDocs[venue.Voucher](Projection.Schema, "voucher")
	// Issued holds each venue's vouchers.
	Issued = store.NewSets(Projection.Schema, "issued")
	// Offered holds those that have passed review and are not withdrawn, by the end of their sale: for each venue,
	// and under no venue all that have a stock.
	Offered = store.NewSets(Projection.Schema, "offered")
	// Claims holds the orders that have given each user a voucher.
	Claims = store.NewSets(Projection.Schema, "claims")
	// RedeemedAt holds when each order's voucher was redeemed, and Redemptions those orders for each venue.
	RedeemedAt  = store.NewDocs[time.Time](Projection.Schema, "redeemed")
	Redemptions = store.NewSets(Projection.Schema, "redemptions")
)

func init() {
	projections.On(Projection, func(v *projections.View, e *events.Event, _ events.VoucherChange) {
		voucher := Vouchers.Edit(v, e.Subject)
		voucher.Apply(e)
		Issued.Add(v, voucher.Venue, e.Subject)
		change, member := Offered.Remove, store.RankTime(voucher.EndsAt, e.Subject)
		if voucher.Approved && !voucher.Withdrawn && !voucher.Expired {
			change = Offered.Add
		}
		if change(v, voucher.Venue, member); voucher.Stock > 0 {
			change(v, "", member)
		}
	})
	projections.On(Projection, func(v *projections.View, e *events.Event, d events.VoucherStep) {
		claim := d.Claimed()
		voucher := Vouchers.Edit(v, claim.Voucher)
		switch voucher.Count(d); d.(type) {
		case events.VoucherDelivered:
			Claims.Add(v, claim.User, e.Subject)
		case events.VoucherRedeemed:
			RedeemedAt.Put(v, e.Subject, e.Time)
			Redemptions.Add(v, voucher.Venue, store.Rank(e.Position, e.Subject))
		}
	})
}
