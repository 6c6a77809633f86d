// Package payment is what the checkout needs of a payment provider.
package payment

import (
	"context"
	"errors"
	"net/http"
	"time"

	"storyhall/events"
	"storyhall/internal/money"
	"storyhall/internal/problem"
)

// The providers.
const (
	WeChat = "wechat"
	Stripe = "stripe"
)

// The ways to pay with WeChat.
const (
	JSAPI  = "jsapi"
	Mini   = "mini" // JSAPI under the mini-program's app
	H5     = "h5"
	Native = "native"
)

var (
	// ErrRefused is wrapped in an error to say that the same call would be refused again.
	ErrRefused = errors.New("the provider refused")
	// ErrForged refuses a notification that is not the provider's, or not for this merchant.
	ErrForged = problem.New(http.StatusUnauthorized, "invalid_notification", "That notification is not from the provider, or not for this site.")
)

// Provider takes money and gives it back. Every call is safe to repeat, and no error holds a secret or a payload.
type Provider interface {
	// Takes reports whether the provider deals in a currency.
	Takes(currency string) bool
	// Open gets the provider ready for the buyer.
	Open(context.Context, Request) (events.PaymentSession, error)
	// Query says where a payment stands.
	Query(context.Context, Ref) (News, error)
	// Close makes sure that a payment can no longer be made, and says where that left it. It is never Unpaid.
	Close(context.Context, Ref) (News, error)
	// Refund makes a refund unless it has been made, and says where it stands.
	Refund(context.Context, Refund) (RefundState, error)
	// Read verifies a notification. One that does not concern the site gives the zero News.
	Read(ctx context.Context, header http.Header, body []byte) (News, error)
}

// Checker is a Provider that can test the site's keys without moving money.
type Checker interface{ Check(context.Context) error }

// Providers are those that the site has, by name.
type Providers map[string]Provider

// Ref names a payment at its provider.
type Ref struct{ Payment, Handle string }

// Request asks for a payment. It is the same on every try.
type Request struct {
	Payment   string
	Title     string
	Amount    money.Amount
	Currency  string
	StartedAt time.Time
	PayBy     time.Time
	Payer     events.Payer
	ReturnURL string
	NotifyURL string
}

// Expiry returns when the provider is to stop taking the payment, within the times that it allows.
func (r Request) Expiry(soonest, latest time.Duration) time.Time {
	return r.StartedAt.Add(min(max(r.PayBy.Sub(r.StartedAt), soonest), latest))
}

// Refund asks for some of a payment back.
type Refund struct {
	Ref
	Key           string
	Amount, Total money.Amount
	Currency      string
	NotifyURL     string
}

// State is where a payment stands at its provider.
type State string

// The states of a payment.
const (
	Unpaid     State = "unpaid"
	Processing State = "processing" // the buyer has done their part, and their bank has not
	Paid       State = "paid"
	Closed     State = "closed"
	Reinstated State = "reinstated" // disputed money has come back
)

// RefundState is where a refund stands at its provider.
type RefundState string

// The states of a refund.
const (
	RefundPending  RefundState = "pending"
	RefundDone     RefundState = "done"
	RefundDeclined RefundState = "declined" // for good: another try needs another key
)

// News is a provider's word about a payment.
type News struct {
	Payment   string // our id for it, as the provider has it
	Reference string // the provider's
	State     State
	Amount    money.Amount
	Currency  string
	Refund    *RefundNews
}

// RefundNews is a provider's word that some of a payment went back, or did not.
type RefundNews struct {
	Key     string // ours if we asked for it, and otherwise the provider's
	State   RefundState
	Amount  money.Amount
	Dispute bool
}
