package sagas

import (
	"context"
	"errors"
	"fmt"

	"storyhall/commands"
	"storyhall/commands/orders"
	"storyhall/internal/httpapi"
	"storyhall/internal/order"
	"storyhall/internal/payment"
	"storyhall/internal/vault"
)

// Till makes the checkout's calls to payment providers.
type Till struct {
	Providers payment.Providers
	Vault     *vault.Vault
}

// Handle has effects run them. A buyer waits for the first, so it gives up soon; closing and refunding go on for hours.
func (t Till) Handle(e *Effects) {
	Handle(e, orders.OpenPayment, Policy{Tries: 6}, t.Open)
	Handle(e, orders.QueryPayment, Policy{PerSecond: 100}, t.Query)
	Handle(e, orders.ClosePayment, Policy{Tries: 30, PerSecond: 100}, t.Close)
	Handle(e, orders.SendRefund, Policy{PerSecond: 50}, t.Refund)
}

// Open gets a provider ready for the buyer.
func (t Till) Open(ctx context.Context, job Job[orders.Call]) (Report, error) {
	c := job.Payload
	provider, _, err := t.reach(ctx, c)
	request := payment.Request{
		Payment: c.Payment, Title: c.Title, Amount: c.Total, Currency: c.Currency, StartedAt: c.StartedAt, PayBy: c.PayBy,
		Payer:     c.Payer.Open(t.Vault.Keyring(ctx, func(failure error) { err = failure })),
		ReturnURL: c.Site + order.Path(order.Of(c.Payment)), NotifyURL: notifyURL(c),
	}
	if err != nil {
		return nil, err
	}
	session, err := provider.Open(ctx, request)
	return func(tx *commands.Tx) error { return orders.Opened(tx, c.Payment, session) }, hopeless(err)
}

// Query asks about a payment. A failure is no news, as the next poll asks again.
func (t Till) Query(ctx context.Context, job Job[orders.Call]) (Report, error) {
	var news payment.News
	provider, ref, err := t.reach(ctx, job.Payload)
	if err == nil {
		news, err = provider.Query(ctx, ref)
	}
	return func(tx *commands.Tx) error {
		if err == nil {
			if err := orders.Hear(tx, job.Payload.Provider, news); err != nil {
				return err
			}
		}
		return orders.Watch(tx, job.Subject)
	}, nil
}

// Close closes a payment, unless the buyer was faster.
func (t Till) Close(ctx context.Context, job Job[orders.Call]) (Report, error) {
	provider, ref, err := t.reach(ctx, job.Payload)
	if err != nil {
		return nil, err
	}
	news, err := provider.Close(ctx, ref)
	return func(tx *commands.Tx) error { return orders.Hear(tx, job.Payload.Provider, news) }, err
}

// Refund has a provider pay a refund, or says how far it has come.
func (t Till) Refund(ctx context.Context, job Job[orders.Call]) (Report, error) {
	c := job.Payload
	provider, ref, err := t.reach(ctx, c)
	if err != nil {
		return nil, err
	}
	state, err := provider.Refund(ctx, payment.Refund{Ref: ref, Key: c.Key, Amount: c.Amount, Total: c.Total, Currency: c.Currency, NotifyURL: notifyURL(c)})
	return func(tx *commands.Tx) error {
		orders.Refunded(tx, c.Key, state)
		orders.WatchRefund(tx, c.Key)
		return nil
	}, hopeless(err)
}

func (t Till) reach(ctx context.Context, c orders.Call) (p payment.Provider, ref payment.Ref, err error) {
	if p = t.Providers[c.Provider]; p == nil {
		return nil, ref, fmt.Errorf("%s is not set up on this node: %w", c.Provider, ErrHopeless)
	}
	session := c.Session.Open(t.Vault.Keyring(ctx, func(failure error) { err = failure }))
	return p, payment.Ref{Payment: c.Payment, Handle: session.Handle}, err
}

func notifyURL(c orders.Call) string {
	if c.Site == "" {
		return ""
	}
	return c.Site + httpapi.Prefix + "/payments/" + c.Provider + "/notifications"
}

func hopeless(err error) error {
	if errors.Is(err, payment.ErrRefused) {
		return errors.Join(err, ErrHopeless)
	}
	return err
}
