package orders

import (
	"time"

	"storyhall/events"
	"storyhall/internal/store"
	"storyhall/projections"
)

// Unmatched is a payment that fits no order.
type Unmatched struct {
	events.PaymentUnmatched
	At      time.Time
	Outcome string
}

// MassRefund is how far the refunds of all a thing's orders have come.
type MassRefund struct {
	State    string `json:"state" enum:"offered,running,finished"`
	Refunded int    `json:"refunded"`
}

// The views of money on its way in and out.
var (
	// PaymentsByTime holds each payment by when it started, and by when it was received.
	PaymentsByTime = store.NewSets(Projection.Schema, "payments")
	// RefundIDs holds all refunds, and OwedRefundIDs those that a provider has yet to pay.
	RefundIDs     = store.NewSets(Projection.Schema, "refunds")
	OwedRefundIDs = store.NewSets(Projection.Schema, "refunds-owed")
	Unmatcheds    = store.NewDocs[Unmatched](Projection.Schema, "unmatched")
	UnmatchedIDs  = store.NewSets(Projection.Schema, "unmatcheds")
	MassRefunds   = store.NewDocs[MassRefund](Projection.Schema, "mass-refund")
	// Takedowns holds the albums that were taken down, whose buyers can be refunded.
	Takedowns = store.NewSets(Projection.Schema, "takedowns")
)

func init() {
	projections.On(Projection, func(v *projections.View, e *events.Event, d events.PaymentOpened) {
		PaymentsByTime.Add(v, "", store.RankTime(e.Time, d.Payment))
	})
	projections.On(Projection, func(v *projections.View, e *events.Event, d events.PaymentReceived) {
		PaymentsByTime.Add(v, "", store.RankTime(e.Time, d.Payment))
	})

	projections.On(Projection, func(v *projections.View, e *events.Event, d events.RefundRequested) {
		if RefundIDs.Add(v, "", store.Rank(e.Position, d.Refund)); d.Payment != "" && d.Amount > 0 {
			OwedRefundIDs.Add(v, "", d.Refund)
		}
	})
	projections.On(Projection, func(v *projections.View, _ *events.Event, d events.RefundDeclined) {
		OwedRefundIDs.Add(v, "", d.Refund)
	})
	projections.On(Projection, func(v *projections.View, _ *events.Event, d events.RefundPaid) { OwedRefundIDs.Remove(v, "", d.Refund) })

	projections.On(Projection, func(v *projections.View, e *events.Event, d events.PaymentUnmatched) {
		Unmatcheds.Put(v, e.Subject, Unmatched{PaymentUnmatched: d, At: e.Time})
		UnmatchedIDs.Add(v, "", store.Rank(e.Position, e.Subject))
	})
	projections.On(Projection, func(v *projections.View, e *events.Event, d events.UnmatchedResolved) {
		Unmatcheds.Edit(v, e.Subject).Outcome = d.Outcome
	})

	projections.On(Projection, func(v *projections.View, e *events.Event, _ events.AlbumTakenDown) {
		if !MassRefunds.Has(v, e.Subject) {
			Takedowns.Add(v, "", store.Rank(e.Position, e.Subject))
		}
		MassRefunds.Edit(v, e.Subject).State = "offered"
	})
	projections.On(Projection, func(v *projections.View, e *events.Event, _ events.MassRefundStarted) {
		MassRefunds.Edit(v, e.Subject).State = "running"
	})
	projections.On(Projection, func(v *projections.View, e *events.Event, d events.MassRefundAdvanced) {
		m := MassRefunds.Edit(v, e.Subject)
		if m.Refunded += d.Refunded; d.Finished {
			m.State = "finished"
		}
	})
}
