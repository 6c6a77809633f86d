package events

import (
	"time"

	"storyhall/internal/money"
)

// ShopConfigured replaces the site's rules about money. Orders keep the rules under which they were placed.
type ShopConfigured struct {
	SharePercent    int          `json:"share_percent" minimum:"0" maximum:"100" doc:"The seller's share of each sale"`
	VIPSharePercent int          `json:"vip_share_percent" minimum:"0" maximum:"100" doc:"The creators' share of VIP income"`
	RefundDays      int          `json:"refund_days" minimum:"0" maximum:"365" doc:"For how many days after the day of an order its buyer may refund it; 0 for never"`
	RefundsPerYear  int          `json:"refunds_per_year" minimum:"0" maximum:"1000" doc:"How many refunds one buyer may take in that way"`
	SignUpGift      money.Amount `json:"sign_up_gift" minimum:"0" maximum:"100000000"`
}

// CouponTerms say what a coupon takes off, and when.
type CouponTerms struct {
	Title    string       `json:"title" minLength:"1" maxLength:"100"`
	Code     string       `json:"code,omitempty" pattern:"^[A-Za-z0-9-]{3,32}$" doc:"Without one it is a timed discount, which applies by itself"`
	Percent  int          `json:"percent,omitempty" minimum:"0" maximum:"100"`
	Amount   money.Amount `json:"amount,omitempty" minimum:"0" maximum:"100000000000" doc:"Instead of a percent"`
	MinTotal money.Amount `json:"min_total,omitempty" minimum:"0" maximum:"100000000000"`
	Kind     string       `json:"kind,omitempty" maxLength:"20" doc:"Only for orders of this kind"`
	Item     string       `json:"item,omitempty" maxLength:"32" doc:"Only for this album, plan or show"`
	Holder   string       `json:"holder,omitempty" maxLength:"32" doc:"Only for this user"`
	StartsAt *time.Time   `json:"starts_at,omitempty"`
	EndsAt   *time.Time   `json:"ends_at,omitempty"`
	MaxUses  int          `json:"max_uses,omitempty" minimum:"0" maximum:"1000000000" doc:"In all; no limit by default"`
	PerUser  int          `json:"per_user,omitempty" minimum:"0" maximum:"1000000" doc:"1 by default for a code, and no limit for a timed discount"`
}

// CouponIssued makes its subject, a coupon or a timed discount.
type CouponIssued struct{ CouponTerms }

// CouponWithdrawn ends its subject, a coupon.
type CouponWithdrawn struct{}

// GiftCodesIssued makes its subject, a batch of codes that each grant one wish once.
type GiftCodesIssued struct {
	Wish   string   `json:"wish"` // as JSON
	Kind   string   `json:"kind"`
	Title  string   `json:"title"`
	Hashes []string `json:"hashes"`
}

// GiftCodeRedeemed uses up a code of its subject, a batch.
type GiftCodeRedeemed struct {
	Hash  string `json:"hash"`
	Order string `json:"order"`
}

// GiftCodesWithdrawn voids the unused codes of its subject, a batch.
type GiftCodesWithdrawn struct{}

// GrantRowDone says that its subject, a user, has had what one file grants.
type GrantRowDone struct {
	Mark  string `json:"mark"`
	Order string `json:"order"`
}

func init() {
	define[GrantRowDone]("grant.row_done")
	define[ShopConfigured]("shop.configured")
	define[CouponIssued]("coupon.issued")
	define[CouponWithdrawn]("coupon.withdrawn")
	define[GiftCodesIssued]("gift_codes.issued")
	define[GiftCodeRedeemed]("gift_codes.redeemed")
	define[GiftCodesWithdrawn]("gift_codes.withdrawn")
}
