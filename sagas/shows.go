package sagas

import (
	"storyhall/commands"
	"storyhall/commands/notices"
	"storyhall/commands/orders"
	"storyhall/commands/shows"
	"storyhall/events"
	"storyhall/internal/notice"
)

// A show's life: its seats are made ready before each sale, and its owner is paid once it has happened.
func init() {
	after[events.ShowPublished](shows.Schedule)
	after[events.ShowTermsChanged](shows.Schedule)
	after[events.ShowMoved](shows.Schedule)
	after[events.ShowCancelled](shows.Schedule)
	onTimer(shows.Warming, shows.Warm)
	onTimer(shows.Ending, shows.End)
	after[events.ShowHappened](shows.PayOwner)

	on(func(tx *commands.Tx, id string, d events.ReviewPassed) error {
		if d.Kind == shows.ReviewKind && d.Case != "" {
			s := shows.Tables.Shows.Get(tx, id)
			notices.Send(tx, s.Owner, notice.ReviewPassed, shows.StudioPath(id), s.Latest().Title)
		}
		return nil
	})
	on(func(tx *commands.Tx, id string, d events.ReviewRejected) error {
		if d.Kind == shows.ReviewKind && d.Case != "" {
			s := shows.Tables.Shows.Get(tx, id)
			notices.Send(tx, s.Owner, notice.ReviewRejected, shows.StudioPath(id), s.Latest().Title, d.Reason)
		}
		return nil
	})
}

// Moving and cancelling: the buyers are told, and refunded if it is off, a page to a commit so that other sales go on.
func init() {
	on(func(tx *commands.Tx, id string, d events.ShowMoved) error {
		if d.Refundable {
			shows.StartNews(tx, id)
		}
		return nil
	})
	on(func(tx *commands.Tx, id string, d events.ShowCancelled) error {
		if !d.Quiet {
			shows.StartNews(tx, id)
			orders.RefundAll(tx, id, shows.CancelReason)
		}
		return nil
	})
	after[events.ShowNewsAdvanced](shows.PlanNews)
	onTimer(shows.News, shows.Tell)
}

// The waiting list: places that come free are offered in the same commit, and pass on when an offer is not taken.
func init() {
	on(func(tx *commands.Tx, _ string, d events.TicketsReleased) error { return shows.Offer(tx, d.Show) })
	on(func(tx *commands.Tx, _ string, d events.TicketsRevoked) error { return shows.Offer(tx, d.Show) })
	on(func(tx *commands.Tx, id string, d events.WaitEnded) error {
		if len(d.Places) == 0 {
			return nil
		}
		return shows.Offer(tx, id)
	})
	after[events.SeatsUnblocked](shows.Offer)
	after[events.ShowTiersChanged](shows.Offer)
	after[events.ShowPublished](shows.Offer)
	after[events.ShowMoved](shows.Offer)
	onTimer(shows.Offering, shows.Offer)
	onTimer(shows.OfferExpiry, shows.ExpireOffer)
}

// A venue that is rejected or taken down is shown to nobody, so its shows stop selling until they are moved.
func init() {
	after[events.VenueRejected](shows.Evict)
	after[events.VenueTakenDown](shows.Evict)
	onTimer(shows.Eviction, shows.Evict)
}
