package orders

import (
	"net/http"
	"slices"
	"strings"

	"storyhall/commands"
	"storyhall/commands/site"
	"storyhall/events"
	"storyhall/internal/ledger"
	"storyhall/internal/order"
	"storyhall/internal/payment"
	"storyhall/internal/problem"
	"storyhall/internal/store"
	"storyhall/internal/vault"
)

// Books is the name of the site's own key, under which providers' references to nobody's payments are sealed.
const Books = "books"

// ErrNoSuchPayment refuses to resolve what was never recorded.
var ErrNoSuchPayment = problem.New(http.StatusNotFound, "no_such_payment", "There is no such payment.")

type unmatchedPayment struct {
	events.PaymentUnmatched
	Resolved bool
}

var unmatched = store.NewDocs[unmatchedPayment](commands.Schema, "unmatched")

func init() {
	commands.Fold(func(s *commands.State, e *events.Event, d events.PaymentUnmatched) {
		unmatched.Put(s, e.Subject, unmatchedPayment{PaymentUnmatched: d})
	})
	commands.Fold(func(s *commands.State, e *events.Event, _ events.UnmatchedResolved) {
		unmatched.Edit(s, e.Subject).Resolved = true
	})
}

// Hear acts on a provider's verified word, from a notification or a call. Words may come twice and in any order,
// and the order ends the same.
func Hear(tx *commands.Tx, provider string, n payment.News) error {
	o, p := find(tx, n.Payment)
	switch {
	case p.Provider != provider:
		if n.State == payment.Paid && n.Refund == nil {
			record(tx, provider, n, "unknown_order", "")
		}
	case n.State == payment.Reinstated:
		record(tx, provider, n, "dispute_won", o.ID)
	case n.State == payment.Paid && (n.Amount != o.Total || n.Currency != site.Settings(tx).Currency):
		if n.Refund == nil { // the operator's refund of it is not more money
			record(tx, provider, n, "wrong_amount", o.ID)
		}
		Abandon(tx, p.ID)
	case n.State == payment.Paid:
		receive(tx, o, p)
		if err := tx.Settle(); err != nil || n.Refund == nil {
			return err
		}
		hearOfRefund(tx, Orders.Get(tx, o.ID), p, *n.Refund)
	case n.State == payment.Closed && (p.Live() || p.State == order.Processing):
		tx.Emit(o.ID, events.PaymentClosed{Payment: p.ID})
	case n.State == payment.Processing && p.Live():
		tx.Emit(o.ID, events.PaymentClosed{Payment: p.ID, Processing: true})
	}
	return nil
}

func hearOfRefund(tx *commands.Tx, o order.Order, p order.Payment, n payment.RefundNews) {
	id, _, _ := strings.Cut(n.Key, "-")
	outside := tx.Signer("outside").Digest(n.Key)
	booked := slices.IndexFunc(o.Refunds, func(r order.Refund) bool { return r.Outside == outside })
	switch {
	case o.Refund(id) != nil && o.Refund(id).By == "":
		Refunded(tx, n.Key, n.State)
	case booked < 0 && n.State == payment.RefundDone:
		bookOutside(tx, o, p, n, outside)
	case booked >= 0 && n.State == payment.RefundDeclined && o.Refunds[booked].MadeOutside():
		Refunded(tx, o.Refunds[booked].Key(), n.State)
	}
}

// record keeps a payment for the operator, once. Money in another currency is not in the ledger.
func record(tx *commands.Tx, provider string, n payment.News, reason, of string) {
	id := tx.Signer("unmatched").Digest(provider + " " + n.Reference)
	if unmatched.Has(tx, id) {
		return
	}
	d := events.PaymentUnmatched{
		Provider: provider, Amount: n.Amount, Currency: n.Currency, Reason: reason, Order: of, Reference: vault.Seal(tx, Books, n.Reference),
	}
	if n.Currency == site.Settings(tx).Currency {
		d.Transfer = ledger.Move(n.Amount, ledger.Provider.Of(provider), ledger.Unmatched)
	}
	tx.Emit(id, d)
}

// ResolveUnmatched says what the operator has done about an unmatched payment.
type ResolveUnmatched struct {
	ID      string `path:"id" json:"-"`
	Outcome string `json:"outcome" enum:"returned,kept" doc:"Returned at the provider, or kept as the site's income"`
}

// Resolve decides ResolveUnmatched.
func Resolve(tx *commands.Tx, c ResolveUnmatched) error {
	p, found := unmatched.Find(tx, c.ID)
	if !found {
		return ErrNoSuchPayment
	} else if p.Resolved {
		return nil
	}
	d, to := events.UnmatchedResolved{Outcome: c.Outcome}, ledger.Sales
	if c.Outcome == "returned" {
		to = ledger.Provider.Of(p.Provider)
	}
	if len(p.Legs) > 0 {
		d.Transfer = ledger.Move(p.Amount, ledger.Unmatched, to)
	}
	tx.Emit(c.ID, d)
	return nil
}
