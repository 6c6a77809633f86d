// Package order is an order as its events leave it. The writer's state, the views and the audit all fold with it.
package order

import (
	"cmp"
	"net/http"
	"slices"
	"time"

	"storyhall/events"
	"storyhall/internal/ledger"
	"storyhall/internal/money"
	"storyhall/internal/notice"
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
	Refunding       Status = "refunding"
	Refunded        Status = "refunded"
)

// The ways to pay that need nothing outside.
const (
	ByWallet  = "wallet"
	ByGrant   = "grant"
	BySandbox = "sandbox"
)

// Order is an order.
type Order struct {
	ID string `json:"id"`
	events.OrderPlaced
	PlacedAt time.Time    `json:"placed_at"`
	Total    money.Amount `json:"total"`
	// Stage is AwaitingPayment, Completed or Cancelled. Status adds what refunds have made of it.
	Stage     Status       `json:"stage"`
	Reason    string       `json:"reason,omitempty"`   // why it is closing or was not delivered
	Reserved  bool         `json:"reserved,omitempty"` // its kind holds stock for it
	Paid      bool         `json:"paid,omitempty"`     // the buyer's money is, or was, spent on it
	PaidBy    string       `json:"paid_by,omitempty"`  // the first payment that came
	FromGift  money.Amount `json:"gift,omitempty"`     // of what the wallet paid and has not got back
	Delivered bool         `json:"delivered,omitempty"`
	TakenBack []bool       `json:"taken_back,omitempty"` // by line; none if no line was
	Payments  []Payment    `json:"payments,omitempty"`
	Refunds   []Refund     `json:"refunds,omitempty"`
}

// Sum returns what the lines cost after their discounts, and those discounts.
func Sum(lines []events.Line) (total, discount money.Amount) {
	for _, line := range lines {
		total, discount = total+Cost(line), discount+line.Discount
	}
	return total, discount
}

// Cost returns what the buyer pays for a line.
func Cost(line events.Line) money.Amount { return line.Price - line.Discount }

// Thing returns the id of what an offer is about as a whole: an album, a plan, a show.
func Thing(o events.Offer) string { return cmp.Or(o.Of, o.Lines[0].Item) }

// Title names an offer as a whole.
func Title(o events.Offer) string { return cmp.Or(o.Title, o.Lines[0].Title) }

// Apply folds in an events.OrderStep.
func (o *Order) Apply(e *events.Event) {
	switch d := e.Data.(type) {
	case events.OrderPlaced:
		*o = Order{ID: e.Subject, OrderPlaced: d, PlacedAt: e.Time, Stage: AwaitingPayment, Reserved: d.PayBy != nil}
		o.Total, _ = Sum(d.Lines)
	case events.WalletDebited:
		o.Paid, o.PayWith, o.FromGift = true, ByWallet, -ledger.SumOf(d.Legs, ledger.Gift)
		if o.FromGift > 0 && o.Buyer == o.Seller { // or a seller could withdraw the site's gifts
			o.SharePercent = int(money.Amount(o.SharePercent) * (o.Total - o.FromGift) / o.Total)
		}
	case events.Delivery:
		o.Delivered, o.Reserved = true, false
	case events.OrderCompleted:
		o.Stage = Completed
	case events.DeliveryRefused:
		o.Reason = d.Reason
	case events.OrderClosing:
		o.Reason = d.Reason
	case events.OrderCancelled:
		o.Stage, o.Reason, o.Reserved = Cancelled, d.Reason, false
	case events.OrderReopened:
		o.Stage, o.Reason, o.Lines = AwaitingPayment, "", d.Lines
	default:
		o.applyPayment(e)
		o.applyRefund(e)
	}
}

// Open reports whether the order waits for its money, or has it and waits to be delivered.
func (o Order) Open() bool { return o.Stage == AwaitingPayment && o.Reason == "" }

// Status returns where the order stands. One of which the buyer keeps any line is Completed.
func (o Order) Status() Status {
	switch {
	case len(o.Refunds) == 0 || o.Stage == AwaitingPayment || o.Stage == Completed && len(o.Kept()) > 0:
		return o.Stage
	case o.Owes() > 0:
		return Refunding
	}
	return Refunded
}

// Settled reports whether nothing more is owed on the order, in either direction.
func (o Order) Settled() bool { return o.Stage != AwaitingPayment && o.Owes() == 0 }

// Keeps reports whether a line, counted from 0, was delivered and not taken back.
func (o Order) Keeps(line int) bool { return o.Delivered && (o.TakenBack == nil || !o.TakenBack[line]) }

// Kept returns the lines that the buyer keeps.
func (o Order) Kept() []int {
	kept := make([]int, 0, len(o.Lines))
	for line := range o.Lines {
		if o.Keeps(line) {
			kept = append(kept, line)
		}
	}
	return slices.Clip(kept)
}

// Worth returns what some lines cost, and the seller's share of that.
func (o Order) Worth(lines []int) (cost, share money.Amount) {
	for _, line := range lines {
		cost, share = cost+Cost(o.Lines[line]), share+money.Percent(Cost(o.Lines[line]), o.SharePercent)
	}
	return cost, share
}

// Path returns where an order's page is.
func Path(id string) string { return "/me/orders/" + id }

// InOneCommit reports whether the order was final as soon as it was placed.
func (o Order) InOneCommit() bool { return o.PayBy == nil }

// Receipt returns the kind of notice that tells of the order. Its arguments are the order's title and total.
func (o Order) Receipt() notice.Kind {
	switch {
	case o.PayWith == ByGrant:
		return notice.Granted
	case o.Kind == "topup":
		return notice.TopUpReceipt
	}
	return notice.Receipt
}
