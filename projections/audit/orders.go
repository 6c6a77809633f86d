package audit

import (
	"slices"
	"time"

	"storyhall/events"
	"storyhall/internal/ledger"
	"storyhall/internal/money"
	"storyhall/internal/order"
)

// closingTime is how long an order that is given up may wait for its provider to close it. It does not count from the
// deadline, which may have passed while the site was down.
const closingTime = 24 * time.Hour

func init() {
	register("orders", func() check { return &orders{all: map[string]*auditedOrder{}, owed: map[string]string{}} })
}

// orders checks that every order is settled or has a reason to wait, and that the ledger agrees with it.
type orders struct {
	all  map[string]*auditedOrder
	owed map[string]string // the subject of each timer and effect that is still to come
}

type auditedOrder struct {
	order.Order
	paidIn, earned, pending money.Amount // by the ledger
	givenUp                 time.Time    // when it was last open
}

func (c *orders) see(r *Report, e *events.Event) {
	switch d := e.Data.(type) {
	case events.TimerSet:
		c.owed[d.Timer+e.Subject] = e.Subject
	case events.TimerFired:
		delete(c.owed, d.Timer+e.Subject)
	case events.TimerCancelled:
		delete(c.owed, d.Timer+e.Subject)
	case events.EffectRequested:
		c.owed[d.Effect] = e.Subject
	case events.EffectFinished:
		delete(c.owed, d.Effect)
	case events.EffectDismissed:
		delete(c.owed, d.Effect)
	case events.OrderStep:
		if _, placed := d.(events.OrderPlaced); placed == (c.all[e.Subject] != nil) {
			r.findf("event %d, %s, is out of turn for order %s", e.Position, e.Type, e.Subject)
			return
		} else if placed {
			c.all[e.Subject] = new(auditedOrder)
		}
		c.all[e.Subject].see(e)
	}
}

func (o *auditedOrder) see(e *events.Event) {
	if o.Open() {
		o.givenUp = e.Time
	}
	o.Apply(e)
	movement, ok := e.Data.(events.Movement)
	if !ok {
		return
	}
	o.earned += ledger.SumOf(movement.Moves(), ledger.Earnings)
	for _, leg := range movement.Moves() {
		if leg.Account == ledger.Refunds {
			o.pending += leg.Amount
		}
		switch e.Data.(type) {
		case events.WalletDebited, events.PaymentReceived, events.WalletRefunded, events.RefundPaid, events.RefundDeclined:
			if leg.Account == ledger.Clearing || leg.Account == ledger.Refunds {
				o.paidIn += leg.Amount
			}
		}
	}
}

func (c *orders) end(r *Report, now time.Time) {
	tended := map[string]bool{}
	for _, subject := range c.owed {
		tended[subject] = true
	}
	for id, o := range c.all {
		if fault := o.fault(now, tended); fault != "" {
			r.findf("order %s is %s, but %s", id, o.Status(), fault)
		}
	}
}

func (o *auditedOrder) fault(now time.Time, tended map[string]bool) string {
	cost, share := o.Worth(o.Kept())
	held := o.paidIn - o.pending // what the site has of the buyer's, and does not mean to return
	outside := slices.ContainsFunc(o.Refunds, func(r order.Refund) bool { return r.Outside != "" })
	switch {
	case o.Delivered != (o.Stage == order.Completed):
		return "its delivery says otherwise"
	case held > cost:
		return "the buyer paid for more than they have"
	case held < cost && !outside:
		return "the buyer has more than they paid for"
	case o.earned != share:
		return "the seller's share is not that of what the buyer keeps"
	case o.pending != o.Owes():
		return "what is set aside for its refunds is not what they come to"
	case slices.ContainsFunc(o.Refunds, func(r order.Refund) bool { return !r.Done && !tended[r.ID] }):
		return "nothing will pay one of its refunds"
	case o.Stage == order.AwaitingPayment:
		return o.faultInWaiting(now, tended)
	}
	return ""
}

func (o *auditedOrder) faultInWaiting(now time.Time, tended map[string]bool) string {
	switch {
	case o.PayBy == nil || !tended[o.ID] && !slices.ContainsFunc(o.Payments, func(p order.Payment) bool { return tended[p.ID] }):
		return "nothing will close it"
	case !o.Open() && now.Sub(o.givenUp) > closingTime:
		return "it should have closed long ago: see the dead letters"
	}
	return ""
}
