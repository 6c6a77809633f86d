package order

import (
	"time"

	"storyhall/events"
	"storyhall/internal/money"
	"storyhall/internal/terms"
)

// DefaultRules hold until the operator makes others.
var DefaultRules = events.ShopConfigured{SharePercent: 70, VIPSharePercent: 70, RefundDays: 7, RefundsPerYear: 3}

// Hold folds an events.HoldingChange into a holding.
func Hold(h *terms.Holding, change events.HoldingChange) {
	switch d := change.(type) {
	case events.AlbumGranted:
		h.Whole = true
	case events.AlbumRevoked:
		h.Whole = false
	case events.TracksGranted:
		if h.Tracks == nil {
			h.Tracks = make(map[string]bool, len(d.Tracks))
		}
		for _, track := range d.Tracks {
			h.Tracks[track] = true
		}
	case events.TracksRevoked:
		for _, track := range d.Tracks {
			delete(h.Tracks, track)
		}
	}
}

// Coupon is a coupon or a timed discount.
type Coupon struct {
	ID string `json:"id"`
	events.CouponTerms
	Used      int  `json:"used" doc:"By orders that were not cancelled"`
	Withdrawn bool `json:"withdrawn,omitempty"`
}

// Over reports whether the coupon's time has passed.
func (c Coupon) Over(now time.Time) bool {
	return c.Withdrawn || c.EndsAt != nil && !now.Before(*c.EndsAt)
}

// Runs reports whether it is the coupon's time.
func (c Coupon) Runs(now time.Time) bool {
	return !c.Over(now) && (c.StartsAt == nil || !now.Before(*c.StartsAt))
}

// UsedUp reports whether the coupon has had all its uses.
func (c Coupon) UsedUp() bool { return c.MaxUses > 0 && c.Used >= c.MaxUses }

// Off returns what the coupon takes off a total for a thing of a kind: nothing, if it is not for that.
func (c Coupon) Off(kind, thing string, total money.Amount) money.Amount {
	if c.Kind != "" && c.Kind != kind || c.Item != "" && c.Item != thing || total < c.MinTotal {
		return 0
	}
	return min(total, c.Amount+money.Percent(total, c.Percent))
}

// CouponUses returns by how much an event changes the uses of its order's coupons.
func CouponUses(step events.OrderStep) int {
	switch step.(type) {
	case events.OrderPlaced, events.OrderReopened:
		return 1
	case events.OrderCancelled:
		return -1
	}
	return 0
}
