package order

import (
	"slices"
	"strconv"
	"time"

	"storyhall/events"
	"storyhall/internal/ledger"
	"storyhall/internal/money"
)

// The reasons for a refund. A kind may have more of its own.
const (
	Asked         = "asked"  // by the buyer, within the site's policy
	Allowed       = "policy" // by the buyer, within the kind's own
	ByStaff       = "staff"
	Undeliverable = "undeliverable"
	PaidTwice     = "paid_twice"
	AtProvider    = "provider"
	Disputed      = "dispute"
	TakenDown     = "takedown"
)

// Refund is money on its way back, or back already.
type Refund struct {
	ID          string       `json:"id"`
	Payment     string       `json:"payment,omitempty"`
	Amount      money.Amount `json:"amount"`
	Reason      string       `json:"reason"`
	RequestedAt time.Time    `json:"requested_at"`
	Outside     string       `json:"outside,omitempty"`
	Done        bool         `json:"done,omitempty"`
	By          string       `json:"by,omitempty"`       // how an administrator settled it
	Declines    int          `json:"declines,omitempty"` // by the provider
	Letter      string       `json:"letter,omitempty"`   // the last dead letter that it became
}

// Key is the refund's name at the provider. It stays on every retry, and changes only once the provider has declined it.
func (r Refund) Key() string { return r.ID + "-" + strconv.Itoa(r.Declines) }

// MadeOutside reports whether the provider made the refund unasked. If that money comes back, the site owes it like any other.
func (r Refund) MadeOutside() bool { return r.Outside != "" && r.Declines == 0 }

// NextRefund returns the id for a new refund.
func (o Order) NextRefund() string { return o.ID + "r" + strconv.Itoa(len(o.Refunds)+1) }

// Refund returns one of the order's refunds, or nil.
func (o Order) Refund(id string) *Refund {
	if i := slices.IndexFunc(o.Refunds, func(r Refund) bool { return r.ID == id }); i >= 0 {
		return &o.Refunds[i]
	}
	return nil
}

// Returned returns how much of a payment has gone back or is on its way. The wallet's payment has no id.
func (o Order) Returned(payment string) (sum money.Amount) {
	for _, r := range o.Refunds {
		if r.Payment == payment {
			sum += r.Amount
		}
	}
	return sum
}

// Owes returns what is on its way back.
func (o Order) Owes() (sum money.Amount) {
	for _, r := range o.Refunds {
		if !r.Done {
			sum += r.Amount
		}
	}
	return sum
}

func (o *Order) applyRefund(e *events.Event) {
	switch d := e.Data.(type) {
	case events.RefundRequested:
		o.Refunds = append(o.Refunds, Refund{
			ID: d.Refund, Payment: d.Payment, Amount: d.Amount, Reason: d.Reason, RequestedAt: e.Time, Outside: d.Outside, Done: d.Amount == 0,
		})
		if len(d.Lines) > 0 && o.TakenBack == nil {
			o.TakenBack = make([]bool, len(o.Lines))
		}
		for _, line := range d.Lines {
			o.TakenBack[line] = true
		}
		o.Paid = o.Paid && d.Reason != Undeliverable
	case events.WalletRefunded:
		if o.FromGift -= ledger.SumOf(d.Legs, ledger.Gift); d.Refund == "" {
			o.Paid = false
		} else {
			o.Refund(d.Refund).Done = true
		}
	case events.RefundPaid:
		r := o.Refund(d.Refund)
		r.Done, r.By = true, d.By
	case events.RefundDeclined:
		r := o.Refund(d.Refund)
		r.Done, r.Declines = false, r.Declines+1
	case events.RefundStuck:
		o.Refund(d.Refund).Letter = d.Letter
	}
}
