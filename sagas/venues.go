package sagas

import (
	"cmp"

	"storyhall/commands"
	"storyhall/commands/notices"
	"storyhall/commands/venues"
	"storyhall/events"
	"storyhall/internal/notice"
)

// Vouchers: when one expires, or its venue is taken down, refund all that are unused. Claims are the checkout's.
func init() {
	on(func(tx *commands.Tx, id string, d events.VoucherIssued) error {
		venues.Expiry.Set(tx, id, d.ExpiresAt)
		return nil
	})
	onTimer(venues.Expiry, venues.Expire)
	after[events.VoucherExpired](venues.RefundUnused)
	after[events.VenueTakenDown](venues.ExpireAll)
}

// Notices about venues: owners hear of the verdicts that they had to wait for.
func init() {
	tell := func(tx *commands.Tx, item, reviewCase string, kind notice.Kind, reason string) error {
		if reviewCase == "" {
			return nil
		}
		voucher := venues.Vouchers.Get(tx, item)
		id := cmp.Or(voucher.Venue, item)
		if v, found := venues.Venues.Find(tx, id); found {
			notices.Send(tx, v.Owner, kind, "/studio/venues/"+id, cmp.Or(voucher.Title, v.Latest().Name), cmp.Or(reason, voucher.Reason))
		}
		return nil
	}
	on(func(tx *commands.Tx, item string, d events.ReviewPassed) error {
		return tell(tx, item, d.Case, notice.ReviewPassed, "")
	})
	on(func(tx *commands.Tx, item string, d events.ReviewRejected) error {
		return tell(tx, item, d.Case, notice.ReviewRejected, d.Reason)
	})
}
