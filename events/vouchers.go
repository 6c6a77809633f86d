package events

import (
	"time"

	"storyhall/internal/money"
)

// VoucherChange is any event that changes its subject, a voucher.
type VoucherChange interface{ voucherChange() }

// VoucherTerms are what a voucher costs, what it is good for, and when.
type VoucherTerms struct {
	Title        string       `json:"title"`
	Rules        string       `json:"rules,omitempty"`
	Price        money.Amount `json:"price"`
	FaceValue    money.Amount `json:"face_value"`
	Stock        int          `json:"stock,omitempty" doc:"Absent if there is no end to it"`
	LimitPerUser int          `json:"limit_per_user" doc:"0 for none"`
	StartsAt     time.Time    `json:"starts_at" doc:"Of the sale"`
	EndsAt       time.Time    `json:"ends_at" doc:"Of the sale"`
	ExpiresAt    time.Time    `json:"expires_at" doc:"When unused ones are refunded"`
}

// VoucherIssued makes a voucher, whose words wait for review.
type VoucherIssued struct {
	Venue string `json:"venue"`
	VoucherTerms
}

// VoucherApproved lets a voucher go on sale.
type VoucherApproved struct{}

// VoucherRejected says that a voucher did not pass review.
type VoucherRejected struct {
	Reason string `json:"reason"`
}

// VoucherRestocked replaces a voucher's whole stock.
type VoucherRestocked struct {
	Stock int `json:"stock"`
}

// VoucherWithdrawn ends a voucher's sale. Those that were sold stay good.
type VoucherWithdrawn struct{}

// VoucherExpired ends the time in which a voucher can be redeemed.
type VoucherExpired struct{}

// VoucherClaim is one of a voucher, for one buyer. The subject of its events is their order.
type VoucherClaim struct {
	Voucher string `json:"voucher"`
	User    string `json:"user"`
}

// VoucherStep is any event in the story of a claim.
type VoucherStep interface {
	OrderStep
	Claimed() VoucherClaim
}

// Claimed implements VoucherStep.
func (c VoucherClaim) Claimed() VoucherClaim { return c }

// VoucherHeld takes one from the stock for an order that waits for its money.
type VoucherHeld struct{ VoucherClaim }

// VoucherReleased undoes VoucherHeld.
type VoucherReleased struct{ VoucherClaim }

// VoucherDelivered gives a buyer their voucher. Its code is derived from the order's id, so no event has it.
type VoucherDelivered struct {
	VoucherClaim
	Held bool `json:"held,omitempty"` // it was, so it has left the stock already
}

// VoucherRedeemed says that the venue has honoured a claim.
type VoucherRedeemed struct{ VoucherClaim }

// VoucherRevoked takes a claim back, for a refund.
type VoucherRevoked struct {
	VoucherClaim
	Redeemed bool `json:"redeemed,omitempty"` // it was, so it does not return to the stock
}

func (VoucherIssued) voucherChange()    {}
func (VoucherApproved) voucherChange()  {}
func (VoucherRejected) voucherChange()  {}
func (VoucherRestocked) voucherChange() {}
func (VoucherWithdrawn) voucherChange() {}
func (VoucherExpired) voucherChange()   {}

func (VoucherClaim) orderStep()    {}
func (VoucherDelivered) delivery() {}

func init() {
	define[VoucherIssued]("voucher.issued")
	define[VoucherApproved]("voucher.approved")
	define[VoucherRejected]("voucher.rejected")
	define[VoucherRestocked]("voucher.restocked")
	define[VoucherWithdrawn]("voucher.withdrawn")
	define[VoucherExpired]("voucher.expired")
	define[VoucherHeld]("voucher.held")
	define[VoucherReleased]("voucher.released")
	define[VoucherDelivered]("voucher.delivered")
	define[VoucherRedeemed]("voucher.redeemed")
	define[VoucherRevoked]("voucher.revoked")
}
