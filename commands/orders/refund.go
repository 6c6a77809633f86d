package orders

import (
	"net/http"
	"slices"
	"time"

	"storyhall/commands"
	"storyhall/commands/site"
	"storyhall/events"
	"storyhall/internal/access"
	"storyhall/internal/ledger"
	"storyhall/internal/order"
	"storyhall/internal/payment"
	"storyhall/internal/problem"
	"storyhall/internal/store"
)

// The refusals of a refund.
var (
	ErrNotRefundable = problem.New(http.StatusConflict, "not_refundable", "That order has nothing to refund.")
	ErrRefundTooLate = problem.New(http.StatusConflict, "refund_window_closed", "That order can no longer be refunded. Ask the site's staff.")
	ErrRefundLimit   = problem.New(http.StatusConflict, "refund_limit_reached", "You have had as many refunds as one may in a year. Ask the site's staff.")
)

var refundsTaken = store.NewDocs[[]time.Time](commands.Schema, "refunds-taken") // by buyer, under the site's policy

func init() {
	commands.Fold(func(s *commands.State, e *events.Event, d events.RefundRequested) {
		if d.Reason == order.Asked {
			taken := refundsTaken.Edit(s, e.Actor)
			*taken = append(inYearBefore(e.Time, *taken), e.Time)
		}
	})
}

func inYearBefore(now time.Time, times []time.Time) []time.Time {
	return slices.DeleteFunc(slices.Clone(times), func(t time.Time) bool { return t.Before(now.AddDate(-1, 0, 0)) })
}

// SitePolicy refuses a buyer's refund after the order's window, or above the number that one may have in a year.
func SitePolicy(tx *commands.Tx, o order.Order) error {
	if site.Settings(tx).Day(tx.Now) > o.RefundBy {
		return ErrRefundTooLate
	}
	if len(inYearBefore(tx.Now, refundsTaken.Get(tx, o.Buyer))) >= Rules(tx).RefundsPerYear {
		return ErrRefundLimit
	}
	return nil
}

// RefundOrder asks for an order's money back.
type RefundOrder struct {
	OneOrder
	Lines []int `json:"lines,omitempty" minItems:"1" maxItems:"3000" doc:"Which lines, counted from 0; all by default"`
}

// AskRefund decides RefundOrder for its buyer, within the policy, or for an administrator. Lines that were refunded
// already are left out, so asking twice refunds once.
func AskRefund(tx *commands.Tx, c RefundOrder) (order.Summary, error) {
	o := Orders.Get(tx, c.ID)
	lines := o.Kept()
	if len(c.Lines) > 0 {
		if slices.Min(c.Lines) < 0 || slices.Max(c.Lines) >= len(o.Lines) {
			return order.Summary{}, problem.ErrInvalid.Withf("The order's lines are numbered from 0 to %d.", len(o.Lines)-1)
		}
		lines = slices.DeleteFunc(slices.Compact(slices.Sorted(slices.Values(c.Lines))), func(line int) bool { return !o.Keeps(line) })
	}
	if len(lines) == 0 && len(o.Refunds) == 0 {
		return order.Summary{}, ErrNotRefundable
	} else if len(lines) == 0 {
		return o.Summary(), nil
	}
	reason, err := mayRefund(tx, o, lines)
	if spent := kinds[o.Kind].Spent; err == nil && spent != nil {
		err = spent(tx, o, lines)
	}
	if err != nil {
		return order.Summary{}, err
	}
	Refund(tx, c.ID, lines, reason)
	return outcome(tx, c.ID)
}

func mayRefund(tx *commands.Tx, o order.Order, lines []int) (reason string, _ error) {
	switch policy := kinds[o.Kind].Policy; {
	case tx.Actor.Is(access.Administrator):
		return order.ByStaff, nil
	case o.PayWith == order.ByGrant:
		return "", ErrNotRefundable
	case policy != nil:
		return order.Allowed, policy(tx, o, lines)
	case albumIsGone(tx, o):
		return order.TakenDown, nil
	}
	return order.Asked, SitePolicy(tx, o)
}

// Refund takes back those of an order's lines that the buyer keeps, or all with nil, and returns what they cost.
// It asks no policy: it is for a saga that has its own reason, such as a voucher that expired.
func Refund(tx *commands.Tx, id string, lines []int, reason string) {
	o := Orders.Get(tx, id)
	if lines == nil {
		lines = o.Kept()
	}
	if lines = slices.DeleteFunc(slices.Clone(lines), func(line int) bool { return !o.Keeps(line) }); len(lines) > 0 {
		cost, _ := o.Worth(lines)
		amount := max(0, min(cost, o.Total-o.Returned(o.PaidBy))) // some may have gone back at the provider
		request(tx, o, events.RefundRequested{Payment: o.PaidBy, Lines: lines, Amount: amount, Reason: reason})
	}
}

// returnPayment sends back a payment that bought nothing.
func returnPayment(tx *commands.Tx, o order.Order, id, reason string) {
	tx.Emit(o.ID, events.RefundRequested{
		Transfer: ledger.Move(o.Total, ledger.Clearing, ledger.Refunds), Refund: o.NextRefund(), Payment: id, Amount: o.Total, Reason: reason,
	})
}

// bookOutside books a dispute or a refund that was made at the provider. It takes back the lines that all
// such money covers, from the last one on.
func bookOutside(tx *commands.Tx, o order.Order, p order.Payment, n payment.RefundNews, outside string) {
	d := events.RefundRequested{Payment: p.ID, Amount: n.Amount, Reason: order.AtProvider, Outside: outside}
	if n.Dispute {
		d.Reason = order.Disputed
	}
	if p.ID == o.PaidBy {
		kept, _ := o.Worth(o.Kept())
		covered := n.Amount + o.Returned(p.ID) - (o.Total - kept)
		for _, line := range slices.Backward(o.Kept()) {
			if cost := order.Cost(o.Lines[line]); cost <= covered {
				d.Lines, covered = append(d.Lines, line), covered-cost
			}
		}
		slices.Reverse(d.Lines)
	}
	request(tx, o, d)
}

// request reverses the split of a refund's lines and sets its amount aside. The site bears any difference.
func request(tx *commands.Tx, o order.Order, d events.RefundRequested) {
	cost, share := o.Worth(d.Lines)
	if used := kinds[o.Kind].Used; used != nil && used(tx, o) {
		o.Hold, o.RefundBy = "", "" // what is still held there belongs to other orders
	}
	bearer := ledger.Losses
	if returnsMoney(o, d) {
		bearer = ledger.Clearing
	}
	d.Refund = o.NextRefund()
	d.Transfer = ledger.Book(append(split(o, -cost, -share),
		events.Leg{Account: ledger.Refunds, Amount: d.Amount}, events.Leg{Account: bearer, Amount: cost - d.Amount})...)
	tx.Emit(o.ID, d)
}

// returnsMoney reports whether a refund is of money that was delivered, of which any amount can be taken back.
func returnsMoney(o order.Order, d events.RefundRequested) bool {
	return o.Delivered && d.Payment == o.PaidBy && kinds[o.Kind].Income == ledger.Clearing
}

// TakeBack has the order's kind undo what a refund is for.
func TakeBack(tx *commands.Tx, id string, d events.RefundRequested) error {
	if o := Orders.Get(tx, id); len(d.Lines) > 0 || returnsMoney(o, d) {
		kinds[o.Kind].Undo(tx, o, d)
	}
	return nil
}
