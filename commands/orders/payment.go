package orders

import (
	"cmp"
	"net/http"
	"slices"
	"time"

	"storyhall/commands"
	"storyhall/commands/identity"
	"storyhall/commands/site"
	"storyhall/events"
	"storyhall/internal/ledger"
	"storyhall/internal/money"
	"storyhall/internal/order"
	"storyhall/internal/problem"
	"storyhall/internal/vault"
)

const mostPayments = 20

// The refusals of a payment.
var (
	ErrTooManyPayments = problem.New(http.StatusConflict, "too_many_payments", "That order has had too many tries. Cancel it and order again.")
	ErrNeedsOpenID     = problem.New(http.StatusConflict, "needs_openid", "To pay inside WeChat, first let it say who you are, at /wechat/openid.")
)

// The calls to a provider about a payment, which is their subject, and the timer that makes up for lost notifications.
const (
	OpenPayment  commands.Effect[Call] = "payment.open"
	QueryPayment commands.Effect[Call] = "payment.query"
	ClosePayment commands.Effect[Call] = "payment.close"
	PaymentPoll  commands.Timer        = "payment.poll"
)

// Call is what an effect tells a provider. It is fixed when the effect is asked for, so every try is the same.
type Call struct {
	Provider  string                              `json:"provider"`
	Payment   string                              `json:"payment"`
	Session   vault.Sealed[events.PaymentSession] `json:"session,omitempty"`
	Payer     vault.Sealed[events.Payer]          `json:"payer,omitempty"`
	Site      string                              `json:"site,omitempty"`
	Title     string                              `json:"title,omitempty"`
	Total     money.Amount                        `json:"total,omitempty"`
	Currency  string                              `json:"currency,omitempty"`
	StartedAt time.Time                           `json:"started_at,omitzero"`
	PayBy     time.Time                           `json:"pay_by,omitzero"`
	Key       string                              `json:"key,omitempty"` // of a refund
	Amount    money.Amount                        `json:"amount,omitempty"`
}

func about(p order.Payment) Call {
	return Call{Provider: p.Provider, Payment: p.ID, Session: p.Session}
}

// Pay makes a new attempt to pay for an order, in the same way or another. The earlier ones are closed.
func (s Shop) Pay(tx *commands.Tx, id string, m Method) (order.Summary, error) {
	o := Orders.Get(tx, id)
	var err error
	switch {
	case o.Buyer != tx.Actor.ID:
		err = order.ErrNoSuchOrder
	case !o.Open():
		err = ErrOrderClosed
	case !s.takes(kinds[o.Kind], m.With, site.Settings(tx).Currency):
		err = ErrCannotPayThatWay
	case m.With == order.ByWallet:
		err = charge(tx, o)
	case len(o.Payments) >= mostPayments:
		err = ErrTooManyPayments
	case !s.start(tx, o, m):
		err = ErrNeedsOpenID
	}
	if err != nil {
		return order.Summary{}, err
	}
	return outcome(tx, id)
}

// start begins a payment, unless that needs an openid which the buyer has yet to fetch.
func (s Shop) start(tx *commands.Tx, o order.Order, m Method) (started bool) {
	if app, inWeChat := s.WeChatApps[m.Payer.Scene]; inWeChat {
		if m.Payer.OpenID = identity.OpenID(tx, o.Buyer, app); m.Payer.OpenID == "" {
			return false
		}
	}
	closePayments(tx, o)
	d := events.PaymentStarted{Payment: o.NextPayment(), Provider: m.With}
	if m.With != order.BySandbox {
		d.Site, d.Payer = cmp.Or(site.Settings(tx).PublicURL, s.URL), vault.Seal(tx, o.Buyer, m.Payer)
	}
	tx.Emit(o.ID, d)
	return true
}

// Open asks the provider to get ready for the buyer. The sandbox always is.
func Open(tx *commands.Tx, id string, d events.PaymentStarted) error {
	if o := Orders.Get(tx, id); d.Provider != order.BySandbox {
		OpenPayment.Request(tx, d.Payment, Call{
			Provider: d.Provider, Payment: d.Payment, Payer: d.Payer, Site: d.Site,
			Title: order.Title(o.Offer), Total: o.Total, Currency: site.Settings(tx).Currency, StartedAt: tx.Now, PayBy: *o.PayBy,
		})
	}
	return nil
}

// Opened records how the buyer can pay. If the attempt was given up meanwhile, nobody ever learns how, so nobody can.
func Opened(tx *commands.Tx, id string, session events.PaymentSession) error {
	if o, p := find(tx, id); p.State == order.Starting {
		tx.Emit(o.ID, events.PaymentOpened{Payment: id, Session: vault.Seal(tx, o.Buyer, session)})
	}
	return nil
}

// find returns a payment, or the zero value, and its order.
func find(tx *commands.Tx, id string) (order.Order, order.Payment) {
	o := Orders.Get(tx, order.Of(id))
	if p := o.Payment(id); p != nil {
		return o, *p
	}
	return o, order.Payment{}
}

// Watch sets the time to ask a provider about a payment: often at first, and seldom while a bank takes its days.
func Watch(tx *commands.Tx, id string) error {
	_, p := find(tx, id)
	switch age := tx.Now.Sub(p.StartedAt); p.State {
	case order.Payable:
		PaymentPoll.Set(tx, id, tx.Now.Add(min(max(age, 15*time.Second), 10*time.Minute)))
	case order.Processing:
		PaymentPoll.Set(tx, id, tx.Now.Add(min(max(age, time.Minute), 6*time.Hour)))
	default:
		PaymentPoll.Cancel(tx, id)
	}
	return nil
}

// Query asks a provider about a payment that may have been made.
func Query(tx *commands.Tx, id string) error {
	if _, p := find(tx, id); p.State == order.Payable || p.State == order.Processing {
		QueryPayment.Request(tx, id, about(p))
	}
	return nil
}

// closePayments ends the order's live payments: at the provider first, if the buyer was ever told how to pay there.
func closePayments(tx *commands.Tx, o order.Order) {
	for _, p := range o.Payments {
		switch p.State {
		case order.Starting:
			Abandon(tx, p.ID)
		case order.Payable:
			ClosePayment.Request(tx, p.ID, about(p))
		}
	}
}

// Abandon closes a payment on our own word. If money comes for it after all, that is a late payment.
func Abandon(tx *commands.Tx, id string) {
	if o, p := find(tx, id); p.Live() {
		tx.Emit(o.ID, events.PaymentClosed{Payment: id})
	}
}

// receive books a payment's money, once.
func receive(tx *commands.Tx, o order.Order, p order.Payment) {
	if p.State != order.Received {
		tx.Emit(o.ID, events.PaymentReceived{
			Transfer: ledger.Move(o.Total, ledger.Provider.Of(p.Provider), ledger.Clearing),
			Payment:  p.ID, Surplus: o.Paid || o.PaidBy != "",
		})
	}
}

// Accept puts a payment to use: it buys its order, even a cancelled one, unless another has.
func Accept(tx *commands.Tx, id string, d events.PaymentReceived) error {
	o := Orders.Get(tx, id)
	switch {
	case d.Surplus && o.Returned(d.Payment) == 0:
		returnPayment(tx, o, d.Payment, order.PaidTwice)
	case o.Stage == order.Cancelled:
		return Reopen(tx, id)
	}
	return Deliver(tx, id)
}

// PayInSandbox has the demo's provider report the order's last payment there.
func PayInSandbox(tx *commands.Tx, c OneOrder) (order.Summary, error) {
	o := Orders.Get(tx, c.ID)
	for _, p := range slices.Backward(o.Payments) {
		if p.Provider == order.BySandbox {
			receive(tx, o, p)
			return outcome(tx, c.ID)
		}
	}
	return order.Summary{}, ErrCannotPayThatWay
}
