package audit

import (
	"time"

	"storyhall/events"
	"storyhall/internal/order"
	"storyhall/internal/venue"
)

func init() {
	register("vouchers", func() check { return &vouchers{map[string]*auditedVoucher{}, map[string]*claim{}} })
}

// vouchers checks stocks and limits by the orders themselves, that no claim is used twice or both used and returned
// to the stock, and that what expires unused is refunded.
type vouchers struct {
	all    map[string]*auditedVoucher
	claims map[string]*claim // by order
}

type auditedVoucher struct {
	venue.Voucher
	byUser   map[string]int
	out      int
	timerDue time.Time // of its expiry, or of the next page of its refunds
}

type claim struct {
	order.Order
	redeemed bool
}

// out is 1 while the claim is out of the stock.
func (c *claim) out() int {
	if c.Reserved || c.redeemed || c.Keeps(0) {
		return 1
	}
	return 0
}

func (c *vouchers) see(r *Report, e *events.Event) {
	switch d := e.Data.(type) {
	case events.VoucherIssued:
		c.all[e.Subject] = &auditedVoucher{byUser: map[string]int{}}
	case events.OrderPlaced:
		if d.Kind == venue.VoucherKind && c.all[d.Lines[0].Item] == nil {
			r.findf("order %s is for no voucher", e.Subject)
		} else if d.Kind == venue.VoucherKind {
			c.claims[e.Subject] = new(claim)
		}
	}
	if v := c.all[e.Subject]; v != nil {
		switch v.Apply(e); d := e.Data.(type) {
		case events.TimerSet:
			v.timerDue = d.Due
		case events.TimerFired, events.TimerCancelled:
			v.timerDue = time.Time{}
		}
	} else if o := c.claims[e.Subject]; o != nil {
		c.step(r, o, e)
	}
}

func (c *vouchers) step(r *Report, o *claim, e *events.Event) {
	before := o.out()
	o.Apply(e)
	v := c.all[o.Lines[0].Item]
	if step, counts := e.Data.(events.VoucherStep); counts {
		v.Count(step)
	}
	if _, redeems := e.Data.(events.VoucherRedeemed); redeems {
		if o.redeemed || !o.Keeps(0) || v.Over(e.Time) {
			r.findf("the voucher of order %s was redeemed when it was used, refunded or expired", o.ID)
		}
		o.redeemed = true
	}
	change := o.out() - before
	v.out, v.byUser[o.Buyer] = v.out+change, v.byUser[o.Buyer]+change
	if change > 0 && (v.Stock > 0 && v.out > v.Stock || v.LimitPerUser > 0 && v.byUser[o.Buyer] > v.LimitPerUser) {
		r.findf("order %s is beyond the stock of its voucher, or the limit for one person", o.ID)
	}
}

func (c *vouchers) end(r *Report, _ time.Time) {
	for id, v := range c.all {
		if v.out != v.Taken {
			r.findf("voucher %s counts %d claims, but its orders hold %d", id, v.Taken, v.out)
		}
		if !v.Expired && v.timerDue.IsZero() {
			r.findf("nothing will expire voucher %s", id)
		}
	}
	for id, o := range c.claims {
		if v := c.all[o.Lines[0].Item]; o.Keeps(0) && !o.redeemed && v.Expired && v.timerDue.IsZero() {
			r.findf("the voucher of order %s has expired unused, and nothing will refund it", id)
		}
	}
}
