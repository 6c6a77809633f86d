package events

import (
	"storyhall/internal/money"
	"storyhall/internal/vault"
)

// Payer is what a provider must know of the person who pays.
type Payer struct {
	Scene  string `json:"scene,omitempty"` // WeChat Pay's: jsapi, h5 or native
	IP     string `json:"ip,omitempty"`
	OpenID string `json:"openid,omitempty"`
}

// PaymentPrompt is how the buyer goes on to pay. One of its fields is set.
type PaymentPrompt struct {
	URL   string            `json:"url,omitempty" doc:"Send the browser here"`
	QR    string            `json:"qr,omitempty" doc:"Show this as a QR code"`
	JSAPI map[string]string `json:"jsapi,omitempty" doc:"Pass these to WeChat's getBrandWCPayRequest"`
}

// PaymentSession is a payment as its provider has opened it.
type PaymentSession struct {
	Handle string `json:"handle,omitempty"` // the provider's id for it, if ours won't do
	PaymentPrompt
}

// PaymentStarted begins one attempt to pay for its subject, an order, at a provider.
type PaymentStarted struct {
	Payment  string              `json:"payment"`
	Provider string              `json:"provider"`
	Site     string              `json:"site,omitempty"` // the address to which buyer and provider come back
	Payer    vault.Sealed[Payer] `json:"payer,omitempty"`
}

// PaymentOpened says that the provider is ready for the buyer.
type PaymentOpened struct {
	Payment string                       `json:"payment"`
	Session vault.Sealed[PaymentSession] `json:"session"`
}

// PaymentClosed says that an attempt can no longer be paid.
type PaymentClosed struct {
	Payment    string `json:"payment"`
	Processing bool   `json:"processing,omitempty"` // but the buyer's bank has yet to answer, so money may still come
}

// PaymentReceived books money that a provider took.
type PaymentReceived struct {
	Transfer
	Payment string `json:"payment"`
	Surplus bool   `json:"surplus,omitempty"` // the order was paid already
}

// PaymentUnmatched records a verified payment that fits no order, for the operator.
type PaymentUnmatched struct {
	Transfer
	Provider  string               `json:"provider"`
	Amount    money.Amount         `json:"amount"`
	Currency  string               `json:"currency"`
	Reason    string               `json:"reason"`
	Order     string               `json:"order,omitempty"`
	Reference vault.Sealed[string] `json:"reference"` // the provider's, under the site's own key
}

// UnmatchedResolved says that the operator has returned an unmatched payment, or keeps it.
type UnmatchedResolved struct {
	Transfer
	Outcome string `json:"outcome"`
}

// RefundRequested sets money aside to go back. With lines, it reverses their split, and they are taken back.
// Without, it returns a payment that bought nothing, or books what was conceded at the provider.
type RefundRequested struct {
	Transfer
	Refund  string       `json:"refund"`
	Payment string       `json:"payment,omitempty"` // none if the money came from the wallet
	Lines   []int        `json:"lines,omitempty"`
	Amount  money.Amount `json:"amount"`
	Reason  string       `json:"reason"`
	Outside string       `json:"outside,omitempty"` // names a refund that the provider has made already
}

// RefundPaid says that the buyer has the money: from the provider or, by an administrator's word, in another way.
type RefundPaid struct {
	Transfer
	Refund string `json:"refund"`
	By     string `json:"by,omitempty"`
}

// RefundDeclined says that the provider won't pay a refund out, or that it came back. It is owed as before.
type RefundDeclined struct {
	Transfer
	Refund string `json:"refund"`
}

// RefundStuck says that a refund waits in the dead letters for a person.
type RefundStuck struct {
	Refund string `json:"refund"`
	Letter string `json:"letter"`
}

// MassRefundStarted begins to refund every order of its subject, such as an album or a show.
type MassRefundStarted struct {
	Reason string `json:"reason"`
}

// MassRefundAdvanced ends one page of a mass refund.
type MassRefundAdvanced struct {
	After    string `json:"after"`
	Refunded int    `json:"refunded"`
	Finished bool   `json:"finished,omitempty"`
}

func (PaymentStarted) orderStep()  {}
func (PaymentOpened) orderStep()   {}
func (PaymentClosed) orderStep()   {}
func (PaymentReceived) orderStep() {}
func (RefundRequested) orderStep() {}
func (RefundPaid) orderStep()      {}
func (RefundDeclined) orderStep()  {}
func (RefundStuck) orderStep()     {}

func init() {
	define[PaymentStarted]("payment.started")
	define[PaymentOpened]("payment.opened")
	define[PaymentClosed]("payment.closed")
	define[PaymentReceived]("payment.received")
	define[PaymentUnmatched]("payment.unmatched")
	define[UnmatchedResolved]("payment.resolved")
	define[RefundRequested]("refund.requested")
	define[RefundPaid]("refund.paid")
	define[RefundDeclined]("refund.declined")
	define[RefundStuck]("refund.stuck")
	define[MassRefundStarted]("mass_refund.started")
	define[MassRefundAdvanced]("mass_refund.advanced")
}
