package audit

import (
	"time"

	"storyhall/events"
	"storyhall/internal/order"
)

func init() { register("orders", func() check { return orders{} }) }

// orders checks that every order is paid and delivered, or neither.
type orders map[string]*order.Order

func (all orders) see(r *Report, e *events.Event) {
	if _, ok := e.Data.(events.OrderStep); !ok {
		return
	}
	if _, placed := e.Data.(events.OrderPlaced); placed == (all[e.Subject] != nil) {
		r.findf("event %d, %s, is out of turn for order %s", e.Position, e.Type, e.Subject)
	}
	if all[e.Subject] == nil {
		all[e.Subject] = new(order.Order)
	}
	all[e.Subject].Apply(e)
}

func (all orders) end(r *Report, _ time.Time) {
	for id, o := range all {
		if completed := o.Status == order.Completed; o.Status == order.AwaitingPayment || o.Paid != completed || o.Delivered != completed {
			r.findf("order %s is %s, with paid %t and delivered %t", id, o.Status, o.Paid, o.Delivered)
		}
	}
}
