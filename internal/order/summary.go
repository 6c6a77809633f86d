package order

import (
	"time"

	"storyhall/events"
	"storyhall/internal/money"
)

// Summary is an order as the API shows it.
type Summary struct {
	ID        string            `json:"id"`
	Buyer     string            `json:"buyer"`
	Kind      string            `json:"kind"`
	Item      string            `json:"item" doc:"The album, plan or show that it is about"`
	Title     string            `json:"title"`
	Status    Status            `json:"status" enum:"awaiting_payment,completed,cancelled,refunding,refunded" doc:"Completed for as long as the buyer keeps any line"`
	Reason    string            `json:"reason,omitempty" doc:"Why it is closing or was not delivered: expired, cancelled or a problem's code"`
	Lines     []LineSummary     `json:"lines"`
	Discounts []events.Discount `json:"discounts,omitempty"`
	Discount  money.Amount      `json:"discount"`
	Total     money.Amount      `json:"total"`
	PayWith   string            `json:"pay_with"`
	PlacedAt  time.Time         `json:"placed_at"`
	PayBy     *time.Time        `json:"pay_by,omitempty"`
	RefundBy  string            `json:"refund_by,omitempty" doc:"The last day of the site's refund window"`
	Refunds   []RefundSummary   `json:"refunds,omitempty"`
}

// LineSummary is a line as the API shows it.
type LineSummary struct {
	events.Line
	Refunded bool `json:"refunded,omitempty"`
}

// RefundSummary is a refund as the API shows it.
type RefundSummary struct {
	ID          string       `json:"id"`
	Amount      money.Amount `json:"amount"`
	Reason      string       `json:"reason"`
	Status      string       `json:"status" enum:"pending,stuck,paid"`
	RequestedAt time.Time    `json:"requested_at"`
}

// Summary returns the order as the API shows it.
func (o Order) Summary() Summary {
	s := Summary{
		ID: o.ID, Buyer: o.Buyer, Kind: o.Kind, Item: Thing(o.Offer), Title: Title(o.Offer), Status: o.Status(), Reason: o.Reason,
		Lines: make([]LineSummary, len(o.Lines)), Discounts: o.Discounts, Total: o.Total,
		PayWith: o.PayWith, PlacedAt: o.PlacedAt, PayBy: o.PayBy, RefundBy: o.RefundBy,
	}
	for i, line := range o.Lines {
		s.Lines[i] = LineSummary{line, o.Delivered && !o.Keeps(i)}
		s.Discount += line.Discount
	}
	for _, r := range o.Refunds {
		s.Refunds = append(s.Refunds, r.Summary())
	}
	return s
}

// Summary returns the refund as the API shows it.
func (r Refund) Summary() RefundSummary {
	s := RefundSummary{r.ID, r.Amount, r.Reason, "pending", r.RequestedAt}
	if r.Done {
		s.Status = "paid"
	} else if r.Letter != "" {
		s.Status = "stuck"
	}
	return s
}
