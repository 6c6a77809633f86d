// Package stripepay takes payments through Stripe Checkout.
package stripepay

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/stripe/stripe-go/v85"
	"github.com/stripe/stripe-go/v85/webhook"

	"storyhall/events"
	"storyhall/internal/payment"
)

// The names under which Stripe keeps our ids.
const (
	paymentLabel = "storyhall_payment"
	refundLabel  = "storyhall_refund"
)

// currencies are those whose minor unit is the same at Stripe as here.
var currencies = strings.Fields("AED AUD BRL CAD CHF CNY CZK DKK EUR GBP HKD ILS INR JPY KRW MXN MYR NOK NZD PHP PLN RON SEK SGD THB USD ZAR")

// Client is one Stripe account. It implements payment.Provider.
type Client struct {
	api    *stripe.Client
	secret string
	live   bool
}

// New returns a client for the API at a URL, with a secret key and a webhook endpoint's signing secret.
func New(url, key, webhookSecret string) *Client {
	backends := stripe.NewBackendsWithConfig(&stripe.BackendConfig{
		URL: &url, EnableTelemetry: new(false), LeveledLogger: &stripe.LeveledLogger{Level: stripe.LevelNull},
		MaxNetworkRetries: new(int64), // the runner of effects retries
	})
	return &Client{stripe.NewClient(key, stripe.WithBackends(backends)), webhookSecret, strings.Contains(key, "_live_")}
}

// Takes implements payment.Provider.
func (*Client) Takes(currency string) bool { return slices.Contains(currencies, currency) }

// Open implements payment.Provider.
func (c *Client) Open(ctx context.Context, r payment.Request) (s events.PaymentSession, _ error) {
	params := &stripe.CheckoutSessionCreateParams{
		Mode: new("payment"), ClientReferenceID: &r.Payment, SuccessURL: &r.ReturnURL, CancelURL: &r.ReturnURL,
		ExpiresAt:         new(r.Expiry(45*time.Minute, 23*time.Hour).Unix()),
		PaymentIntentData: &stripe.CheckoutSessionCreatePaymentIntentDataParams{Metadata: map[string]string{paymentLabel: r.Payment}},
		LineItems: []*stripe.CheckoutSessionCreateLineItemParams{{
			Quantity: new(int64(1)),
			PriceData: &stripe.CheckoutSessionCreateLineItemPriceDataParams{
				Currency: new(strings.ToLower(r.Currency)), UnitAmount: &r.Amount,
				ProductData: &stripe.CheckoutSessionCreateLineItemPriceDataProductDataParams{Name: &r.Title},
			},
		}},
	}
	params.SetIdempotencyKey(r.Payment)
	session, err := c.api.V1CheckoutSessions.Create(ctx, params)
	if err == nil {
		s.Handle, s.URL = session.ID, session.URL
	}
	return s, plain(err)
}

func (c *Client) session(ctx context.Context, ref payment.Ref) (*stripe.CheckoutSession, error) {
	if ref.Handle == "" {
		return nil, fmt.Errorf("%w: the buyer is erased; search Stripe's dashboard for %s", payment.ErrRefused, ref.Payment)
	}
	session, err := c.api.V1CheckoutSessions.Retrieve(ctx, ref.Handle, &stripe.CheckoutSessionRetrieveParams{Expand: []*string{new("payment_intent")}})
	return session, plain(err)
}

func newsOf(s *stripe.CheckoutSession) payment.News {
	n := payment.News{Payment: s.ClientReferenceID, Reference: s.ID, State: payment.Unpaid, Amount: s.AmountTotal, Currency: strings.ToUpper(string(s.Currency))}
	failed := s.PaymentIntent != nil && (s.PaymentIntent.Status == "requires_payment_method" || s.PaymentIntent.Status == "canceled")
	switch {
	case s.PaymentStatus == "paid":
		n.State = payment.Paid
	case s.Status == "expired" || s.Status == "complete" && failed:
		n.State = payment.Closed
	case s.Status == "complete":
		n.State = payment.Processing
	}
	return n
}

// Query implements payment.Provider.
func (c *Client) Query(ctx context.Context, ref payment.Ref) (payment.News, error) {
	session, err := c.session(ctx, ref)
	if err != nil {
		return payment.News{}, err
	}
	return newsOf(session), nil
}

// Close implements payment.Provider. Only an open session expires, so after a failure it looks at what happened instead.
func (c *Client) Close(ctx context.Context, ref payment.Ref) (payment.News, error) {
	session, err := c.api.V1CheckoutSessions.Expire(ctx, ref.Handle, &stripe.CheckoutSessionExpireParams{})
	if err == nil {
		return newsOf(session), nil
	}
	news, again := c.Query(ctx, ref)
	if again == nil && news.State == payment.Unpaid {
		again = plain(err)
	}
	return news, again
}

// Refund implements payment.Provider. It looks for the refund first, as Stripe forgets idempotency keys after a day.
func (c *Client) Refund(ctx context.Context, r payment.Refund) (payment.RefundState, error) {
	session, err := c.session(ctx, r.Ref)
	if err != nil {
		return "", err
	} else if session.PaymentIntent == nil {
		return "", fmt.Errorf("%w: Stripe has no payment for %s", payment.ErrRefused, r.Payment)
	}
	for refund, err := range c.api.V1Refunds.List(ctx, &stripe.RefundListParams{PaymentIntent: &session.PaymentIntent.ID}).All(ctx) {
		if err != nil {
			return "", plain(err)
		} else if refund.Metadata[refundLabel] == r.Key {
			return refundState(refund), nil
		}
	}
	params := &stripe.RefundCreateParams{PaymentIntent: &session.PaymentIntent.ID, Amount: &r.Amount, Metadata: map[string]string{refundLabel: r.Key}}
	params.SetIdempotencyKey(r.Key)
	refund, err := c.api.V1Refunds.Create(ctx, params)
	if err != nil {
		return "", plain(err)
	}
	return refundState(refund), nil
}

func refundState(r *stripe.Refund) payment.RefundState {
	switch r.Status {
	case "succeeded":
		return payment.RefundDone
	case "failed", "canceled":
		return payment.RefundDeclined
	}
	return payment.RefundPending
}

// Read implements payment.Provider.
func (c *Client) Read(ctx context.Context, header http.Header, body []byte) (n payment.News, _ error) {
	event, err := webhook.ConstructEventWithOptions(body, header.Get("Stripe-Signature"), c.secret, webhook.ConstructEventOptions{IgnoreAPIVersionMismatch: true})
	if err != nil || event.Data == nil || event.Account != "" || event.Livemode != c.live {
		return n, payment.ErrForged
	}
	switch kind := string(event.Type); {
	case strings.HasPrefix(kind, "checkout.session."):
		var session stripe.CheckoutSession
		err = json.Unmarshal(event.Data.Raw, &session)
		if n = newsOf(&session); kind == "checkout.session.async_payment_failed" {
			n.State = payment.Closed
		}
	case strings.HasPrefix(kind, "refund."): // events come in any order, so go by the refund as it is now
		var refund *stripe.Refund
		if refund, err = c.api.V1Refunds.Retrieve(ctx, event.GetObjectValue("id"), &stripe.RefundRetrieveParams{}); err == nil {
			n, err = c.paid(ctx, refund.PaymentIntent)
			if n.Refund = (&payment.RefundNews{Key: refund.Metadata[refundLabel], State: refundState(refund), Amount: refund.Amount}); n.Refund.Key == "" {
				n.Refund.Key = refund.ID
			}
		}
	case strings.HasPrefix(kind, "charge.dispute.funds_"):
		var dispute stripe.Dispute
		if err = json.Unmarshal(event.Data.Raw, &dispute); err == nil {
			n, err = c.paid(ctx, dispute.PaymentIntent)
		}
		if n.Refund = (&payment.RefundNews{Key: dispute.ID, State: payment.RefundDone, Amount: dispute.Amount, Dispute: true}); kind == "charge.dispute.funds_reinstated" {
			n.State, n.Reference, n.Amount = payment.Reinstated, dispute.ID, dispute.Amount
		}
	}
	return n, plain(err)
}

// paid returns the payment that a refund or a dispute is about.
func (c *Client) paid(ctx context.Context, about *stripe.PaymentIntent) (payment.News, error) {
	if about == nil {
		return payment.News{}, nil
	}
	intent, err := c.api.V1PaymentIntents.Retrieve(ctx, about.ID, &stripe.PaymentIntentRetrieveParams{})
	if err != nil {
		return payment.News{}, err
	}
	return payment.News{
		Payment: intent.Metadata[paymentLabel], Reference: intent.ID, State: payment.Paid, Amount: intent.Amount, Currency: strings.ToUpper(string(intent.Currency)),
	}, nil
}

// plain words an error without Stripe's own text, which may hold its ids, a URL with them, or part of the key.
func plain(err error) error {
	said, answered := errors.AsType[*stripe.Error](err)
	switch {
	case err == nil:
		return nil
	case !answered:
		return errors.New("Stripe can't be reached, or its answer can't be read")
	case said.HTTPStatusCode/100 == 4 && said.HTTPStatusCode != http.StatusConflict && said.HTTPStatusCode != http.StatusTooManyRequests:
		return fmt.Errorf("%w: Stripe answered %d %s %s", payment.ErrRefused, said.HTTPStatusCode, said.Code, said.Param)
	}
	return fmt.Errorf("Stripe answered %d", said.HTTPStatusCode)
}
