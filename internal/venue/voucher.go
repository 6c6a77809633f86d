package venue

import (
	"net/http"
	"time"

	"storyhall/events"
	"storyhall/internal/problem"
)

// ErrNoSuchVoucher refuses a voucher that does not exist, or that the caller may not see.
var ErrNoSuchVoucher = problem.New(http.StatusNotFound, "no_such_voucher", "There is no such voucher.")

// VoucherKind is the kind of the orders that buy vouchers.
const VoucherKind = "voucher"

// Sale is where a voucher's sale stands.
type Sale string

// The states of a sale.
const (
	Unreviewed Sale = "in_review"
	Refused    Sale = "rejected"
	Upcoming   Sale = "upcoming"
	OnSale     Sale = "on_sale"
	SoldOut    Sale = "sold_out"
	Ended      Sale = "ended"
	Expired    Sale = "expired"
)

// Voucher is a voucher, with the counts of its claims.
type Voucher struct {
	events.VoucherIssued
	Issuer    string
	Approved  bool   `json:",omitempty"`
	Reason    string `json:",omitempty"` // of a rejection
	Withdrawn bool   `json:",omitempty"`
	Expired   bool   `json:",omitempty"`

	Taken    int // from the stock: held, unused or redeemed
	Held     int `json:",omitempty"`
	Redeemed int `json:",omitempty"`
}

// Apply folds in an events.VoucherChange.
func (v *Voucher) Apply(e *events.Event) {
	switch d := e.Data.(type) {
	case events.VoucherIssued:
		*v = Voucher{VoucherIssued: d, Issuer: e.Actor}
	case events.VoucherApproved:
		v.Approved = true
	case events.VoucherRejected:
		v.Reason = d.Reason
	case events.VoucherRestocked:
		v.Stock = d.Stock
	case events.VoucherWithdrawn:
		v.Withdrawn = true
	case events.VoucherExpired:
		if v.Expired = true; e.Time.Before(v.ExpiresAt) {
			v.ExpiresAt = e.Time
		}
	}
}

// Count folds in a step of a claim, and returns how many that took from the stock.
func (v *Voucher) Count(step events.VoucherStep) (taken int) {
	switch d := step.(type) {
	case events.VoucherHeld:
		v.Held, taken = v.Held+1, 1
	case events.VoucherReleased:
		v.Held, taken = v.Held-1, -1
	case events.VoucherDelivered:
		if d.Held {
			v.Held--
		} else {
			taken = 1
		}
	case events.VoucherRedeemed:
		v.Redeemed++
	case events.VoucherRevoked:
		if !d.Redeemed {
			taken = -1
		}
	}
	v.Taken += taken
	return taken
}

// Over reports whether the voucher can no longer be redeemed. The clock decides, even before the timer has fired.
func (v Voucher) Over(now time.Time) bool { return v.Expired || !now.Before(v.ExpiresAt) }

// Sale returns where the sale stands, given whether the voucher's venue is listed.
func (v Voucher) Sale(now time.Time, listed bool) Sale {
	switch {
	case v.Reason != "":
		return Refused
	case v.Over(now):
		return Expired
	case v.Withdrawn || !listed || !now.Before(v.EndsAt):
		return Ended
	case !v.Approved:
		return Unreviewed
	case now.Before(v.StartsAt):
		return Upcoming
	case v.Stock > 0 && v.Taken >= v.Stock:
		return SoldOut
	}
	return OnSale
}
