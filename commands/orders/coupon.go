package orders

import (
	"net/http"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"storyhall/commands"
	"storyhall/commands/wallet"
	"storyhall/events"
	"storyhall/internal/order"
	"storyhall/internal/problem"
	"storyhall/internal/store"
)

// mostTimed bounds the timed discounts that have not ended, since every quote looks at them all.
const mostTimed = 200

// The refusals of a coupon.
var (
	ErrNoSuchCoupon  = problem.New(http.StatusNotFound, "no_such_coupon", "There is no such coupon.")
	ErrCouponNotNow  = problem.New(http.StatusConflict, "coupon_not_running", "That discount has ended, or has not begun.")
	ErrCouponUsedUp  = problem.New(http.StatusConflict, "coupon_used_up", "That discount has been used as often as it may be.")
	ErrCouponNotHere = problem.New(http.StatusConflict, "coupon_does_not_apply", "That coupon is for something else, or for a larger order.")
	ErrCodeTaken     = problem.New(http.StatusConflict, "coupon_code_taken", "Another coupon has that code.")
	ErrTooManyTimed  = problem.New(http.StatusConflict, "too_many_discounts", "Withdraw a timed discount first.")
)

var (
	coupons     = store.NewDocs[order.Coupon](commands.Schema, "coupon")
	couponCodes = store.NewDocs[string](commands.Schema, "coupon-code")
	couponUses  = store.NewDocs[int](commands.Schema, "coupon-uses")          // by coupon/user
	timed       = store.NewDocs[[]string](commands.Schema, "timed-discounts") // under events.Site
)

func init() {
	commands.Fold(func(s *commands.State, e *events.Event, d events.CouponIssued) {
		coupons.Put(s, e.Subject, order.Coupon{ID: e.Subject, CouponTerms: d.CouponTerms})
		if d.Code != "" {
			couponCodes.Put(s, d.Code, e.Subject)
			return
		}
		all := timed.Edit(s, events.Site)
		*all = append(slices.DeleteFunc(*all, func(id string) bool { return coupons.Get(s, id).Over(e.Time) }), e.Subject)
	})
	commands.Fold(func(s *commands.State, e *events.Event, _ events.CouponWithdrawn) {
		coupons.Edit(s, e.Subject).Withdrawn = true
	})
}

func countUses(s *commands.State, o *order.Order, change int) {
	for _, d := range o.Discounts {
		if d.Coupon != "" && change != 0 {
			coupons.Edit(s, d.Coupon).Used += change
			*couponUses.Edit(s, d.Coupon+"/"+o.Buyer) += change
		}
	}
}

// foldCode gives a code one spelling, however it was typed.
func foldCode(typed string) string {
	return strings.ToUpper(strings.TrimSpace(norm.NFKC.String(typed)))
}

func usable(tx *commands.Tx, c order.Coupon, user string) *problem.Problem {
	switch {
	case c.ID == "" || c.Holder != "" && c.Holder != user:
		return ErrNoSuchCoupon
	case !c.Runs(tx.Now):
		return ErrCouponNotNow
	case c.UsedUp() || c.PerUser > 0 && couponUses.Get(tx, c.ID+"/"+user) >= c.PerUser:
		return ErrCouponUsedUp
	}
	return nil
}

// applyCoupons takes the best timed discount off an offer, and then the coupon with that code, if there is a code.
func applyCoupons(tx *commands.Tx, offer *events.Offer, code string) error {
	off := func(kind string, c order.Coupon) events.Discount {
		d := events.Discount{Kind: kind, Title: c.Title, Coupon: c.ID}
		if total, _ := order.Sum(offer.Lines); !kinds[offer.Kind].NoCoupons {
			d.Amount = c.Off(offer.Kind, order.Thing(*offer), total)
		}
		return d
	}
	var best events.Discount
	for _, id := range timed.Get(tx, events.Site) {
		c := coupons.Get(tx, id)
		if d := off("timed", c); d.Amount > best.Amount && usable(tx, c, tx.Actor.ID) == nil {
			best = d
		}
	}
	Deduct(offer, best)
	if code = foldCode(code); code == "" {
		return nil
	}
	c := coupons.Get(tx, couponCodes.Get(tx, code))
	if refusal := usable(tx, c, tx.Actor.ID); refusal != nil {
		return refusal
	}
	d := off("coupon", c)
	if d.Amount == 0 {
		return ErrCouponNotHere
	}
	Deduct(offer, d)
	return nil
}

// admitCoupons refuses an order whose coupons were used up or withdrawn since its quote. One that has merely ended
// since then is honoured.
func admitCoupons(tx *commands.Tx, o *events.OrderPlaced) *problem.Problem {
	for _, d := range o.Discounts {
		if d.Coupon != "" {
			c := coupons.Get(tx, d.Coupon)
			c.StartsAt, c.EndsAt = nil, nil
			if refusal := usable(tx, c, o.Buyer); refusal != nil {
				return refusal
			}
		}
	}
	return nil
}

// IssueCoupon makes a coupon or, with no code, a timed discount.
func IssueCoupon(tx *commands.Tx, c events.CouponTerms) (created commands.Created, err error) {
	c.Code = foldCode(c.Code)
	running := slices.DeleteFunc(slices.Clone(timed.Get(tx, events.Site)), func(id string) bool { return coupons.Get(tx, id).Over(tx.Now) })
	switch {
	case (c.Percent == 0) == (c.Amount == 0):
		err = problem.ErrInvalid.Withf("Give a percent or an amount, and not both.")
	case c.EndsAt != nil && (!c.EndsAt.After(tx.Now) || c.StartsAt != nil && !c.EndsAt.After(*c.StartsAt)):
		err = problem.ErrInvalid.Withf("It must end in the future, and after it starts.")
	case c.Kind != "" && (kinds[c.Kind] == nil || kinds[c.Kind].NoCoupons):
		err = problem.ErrInvalid.Withf("Nothing of the kind %q takes a discount.", c.Kind)
	case c.Code == "" && len(running) >= mostTimed:
		err = ErrTooManyTimed
	case c.Code != "" && couponCodes.Has(tx, c.Code) && !coupons.Get(tx, couponCodes.Get(tx, c.Code)).Over(tx.Now):
		err = ErrCodeTaken
	case c.Holder != "":
		c.Holder, err = wallet.Holder(tx, c.Holder)
	}
	if err != nil {
		return created, err
	}
	if c.Code != "" {
		c.PerUser = max(c.PerUser, 1)
	}
	created.ID = tx.NewID()
	tx.Emit(created.ID, events.CouponIssued{CouponTerms: c})
	return created, nil
}

// OneCoupon is a command about a coupon.
type OneCoupon struct {
	ID string `path:"id" json:"-"`
}

// WithdrawCoupon ends a coupon now.
func WithdrawCoupon(tx *commands.Tx, c OneCoupon) error {
	coupon, found := coupons.Find(tx, c.ID)
	if !found {
		return ErrNoSuchCoupon
	} else if !coupon.Withdrawn {
		tx.Emit(c.ID, events.CouponWithdrawn{})
	}
	return nil
}
