// Package order is an order as its events leave it. The writer's state, the views and the audit all fold with it.
package order

import (
	"net/http"
	"time"

	"storyhall/events"
	"storyhall/internal/money"
	"storyhall/internal/problem"
)

// ErrNoSuchOrder is also the answer about somebody else's order.
var ErrNoSuchOrder = problem.New(http.StatusNotFound, "no_such_order", "There is no such order.")

// Status is where an order stands.
type Status string

// The statuses.
const (
	AwaitingPayment Status = "awaiting_payment"
	Completed       Status = "completed"
	Cancelled       Status = "cancelled"
)

// Order is an order.
type Order struct {
	ID string `json:"id"`
	events.OrderPlaced
	PlacedAt  time.Time    `json:"placed_at"`
	Status    Status       `json:"status"`
	Total     money.Amount `json:"total"`
	Discount  money.Amount `json:"discount"`
	Paid      bool         `json:"paid,omitempty" doc:"Whether the site holds the buyer's money"`
	Delivered bool         `json:"delivered,omitempty"`
	Reason    string       `json:"reason,omitempty" doc:"Why it was not delivered, as a problem's code"`
}

// Sum returns what the lines cost after their discounts, and those discounts.
func Sum(lines []events.Line) (total, discount money.Amount) {
	for _, line := range lines {
		total, discount = total+line.Price-line.Discount, discount+line.Discount
	}
	return total, discount
}

// Apply folds in an events.OrderStep.
func (o *Order) Apply(e *events.Event) {
	switch d := e.Data.(type) {
	case events.OrderPlaced:
		*o = Order{ID: e.Subject, OrderPlaced: d, PlacedAt: e.Time, Status: AwaitingPayment}
		o.Total, o.Discount = Sum(d.Lines)
	case events.WalletDebited:
		o.Paid = true
	case events.Delivery:
		o.Delivered = true
	case events.DeliveryRefused:
		o.Reason = d.Reason
	case events.WalletRefunded:
		o.Paid = false
	case events.OrderCompleted:
		o.Status = Completed
	case events.OrderCancelled:
		o.Status, o.Reason = Cancelled, d.Reason
	}
}

// Open reports whether the order may still be paid or delivered.
func (o Order) Open() bool { return o.Status == AwaitingPayment && o.Reason == "" }
