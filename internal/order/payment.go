package order

import (
	"slices"
	"strconv"
	"time"

	"storyhall/events"
	"storyhall/internal/ids"
	"storyhall/internal/vault"
)

// PaymentState is where one attempt to pay stands.
type PaymentState string

// The states of a payment. Money may come in any of them.
const (
	Starting   PaymentState = "starting" // the buyer has no way to pay yet
	Payable    PaymentState = "open"
	Processing PaymentState = "processing"
	Closed     PaymentState = "closed"
	Received   PaymentState = "paid"
)

// Payment is one attempt to pay for an order at a provider.
type Payment struct {
	ID        string                              `json:"id"`
	Provider  string                              `json:"provider"`
	State     PaymentState                        `json:"state"`
	StartedAt time.Time                           `json:"started_at"`
	Session   vault.Sealed[events.PaymentSession] `json:"session,omitempty"`
}

// Live reports whether the buyer may yet pay in this attempt.
func (p Payment) Live() bool { return p.State == Starting || p.State == Payable }

// Of returns the order of a payment or a refund. Their ids start with the order's, so a provider's word about
// either needs no index, and an operator can go from one to the other by eye.
func Of(id string) string { return id[:min(len(id), ids.Len)] }

// NextPayment returns the id for a new payment.
func (o Order) NextPayment() string { return o.ID + "p" + strconv.Itoa(len(o.Payments)+1) }

// Payment returns one of the order's payments, or nil.
func (o Order) Payment(id string) *Payment {
	if i := slices.IndexFunc(o.Payments, func(p Payment) bool { return p.ID == id }); i >= 0 {
		return &o.Payments[i]
	}
	return nil
}

func (o *Order) applyPayment(e *events.Event) {
	switch d := e.Data.(type) {
	case events.PaymentStarted:
		o.PayWith = d.Provider
		o.Payments = append(o.Payments, Payment{ID: d.Payment, Provider: d.Provider, State: Starting, StartedAt: e.Time})
	case events.PaymentOpened:
		p := o.Payment(d.Payment)
		p.State, p.Session = Payable, d.Session
	case events.PaymentClosed:
		if o.Payment(d.Payment).State = Closed; d.Processing {
			o.Payment(d.Payment).State = Processing
		}
	case events.PaymentReceived:
		p := o.Payment(d.Payment)
		if p.State = Received; d.Surplus {
			return
		}
		if o.Paid, o.PaidBy, o.PayWith = true, p.ID, p.Provider; o.Stage == AwaitingPayment {
			o.Reason = "" // the payment has won its race with the closing
		}
	}
}
