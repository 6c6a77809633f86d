package orders

import (
	"slices"
	"time"

	"storyhall/events"
	"storyhall/internal/order"
	"storyhall/internal/store"
	"storyhall/projections"
)

// Plan is a VIP plan that is on sale.
type Plan struct {
	ID string `json:"id"`
	events.PlanOffered
}

// CodeBatch is a batch of gift codes.
type CodeBatch struct {
	ID        string    `json:"id"`
	Kind      string    `json:"kind"`
	Title     string    `json:"title"`
	Count     int       `json:"count"`
	Redeemed  int       `json:"redeemed"`
	Withdrawn bool      `json:"withdrawn,omitempty"`
	IssuedAt  time.Time `json:"issued_at"`
}

// The views of what the shop offers.
var (
	rules   = store.NewDocs[events.ShopConfigured](Projection.Schema, "rules")
	Plans   = store.NewDocs[Plan](Projection.Schema, "plan")
	PlanIDs = store.NewSets(Projection.Schema, "plans") // by length
	Coupons = store.NewDocs[order.Coupon](Projection.Schema, "coupon")
	// CouponIDs holds each user's own coupons and, under no user, those for everybody.
	CouponIDs = store.NewSets(Projection.Schema, "coupons")
	// Timed holds, under events.Site, the timed discounts that may not have ended.
	Timed        = store.NewDocs[[]string](Projection.Schema, "timed")
	CodeBatches  = store.NewDocs[CodeBatch](Projection.Schema, "code-batch")
	CodeBatchIDs = store.NewSets(Projection.Schema, "code-batches")
)

// Rules returns the site's rules about money.
func Rules(r store.Reader) events.ShopConfigured {
	if made, found := rules.Find(r, events.Site); found {
		return made
	}
	return order.DefaultRules
}

func init() {
	projections.On(Projection, func(v *projections.View, _ *events.Event, d events.ShopConfigured) { rules.Put(v, events.Site, d) })

	projections.On(Projection, func(v *projections.View, e *events.Event, d events.PlanOffered) {
		Plans.Put(v, e.Subject, Plan{e.Subject, d})
		PlanIDs.Add(v, "", store.Rank(d.Months, e.Subject))
	})
	projections.On(Projection, func(v *projections.View, e *events.Event, _ events.PlanWithdrawn) {
		PlanIDs.Remove(v, "", store.Rank(Plans.Get(v, e.Subject).Months, e.Subject))
		Plans.Delete(v, e.Subject)
	})

	projections.On(Projection, func(v *projections.View, e *events.Event, d events.CouponIssued) {
		Coupons.Put(v, e.Subject, order.Coupon{ID: e.Subject, CouponTerms: d.CouponTerms})
		if CouponIDs.Add(v, d.Holder, e.Subject); d.Code == "" {
			all := Timed.Edit(v, events.Site)
			*all = append(slices.DeleteFunc(*all, func(id string) bool { return Coupons.Get(v, id).Over(e.Time) }), e.Subject)
		}
	})
	projections.On(Projection, func(v *projections.View, e *events.Event, _ events.CouponWithdrawn) {
		Coupons.Edit(v, e.Subject).Withdrawn = true
	})

	projections.On(Projection, func(v *projections.View, e *events.Event, d events.GiftCodesIssued) {
		CodeBatches.Put(v, e.Subject, CodeBatch{ID: e.Subject, Kind: d.Kind, Title: d.Title, Count: len(d.Hashes), IssuedAt: e.Time})
		CodeBatchIDs.Add(v, "", e.Subject)
	})
	projections.On(Projection, func(v *projections.View, e *events.Event, _ events.GiftCodeRedeemed) {
		CodeBatches.Edit(v, e.Subject).Redeemed++
	})
	projections.On(Projection, func(v *projections.View, e *events.Event, _ events.GiftCodesWithdrawn) {
		CodeBatches.Edit(v, e.Subject).Withdrawn = true
	})
}
