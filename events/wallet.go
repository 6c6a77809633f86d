package events

import (
	"storyhall/internal/money"
	"storyhall/internal/vault"
)

// Leg is one side of a movement of money.
type Leg struct {
	Account string       `json:"account"`
	Amount  money.Amount `json:"amount"`
	Hold    string       `json:"hold,omitempty"` // of earnings: the last day on which they can't be paid out, or a name
}

// Legs is a movement of money. Its amounts sum to zero.
type Legs []Leg

// Transfer is embedded in every event that moves money.
type Transfer struct {
	Legs Legs `json:"legs,omitempty"`
}

// Movement is any event that moves money.
type Movement interface{ Moves() Legs }

// Moves implements Movement.
func (t Transfer) Moves() Legs { return t.Legs }

// WalletOpened gives its subject, a user, an empty wallet.
type WalletOpened struct{}

// WalletGifted is the site's gift to its subject, a user who has just signed up.
type WalletGifted struct{ Transfer }

// WalletCredited is money that an administrator put in its subject's wallet.
type WalletCredited struct {
	Transfer
	Credit string               `json:"credit"`
	Reason vault.Sealed[string] `json:"reason"`
}

// WalletDebited pays for its subject, an order.
type WalletDebited struct{ Transfer }

// WalletRefunded returns to a wallet what was paid for its subject, an order.
type WalletRefunded struct {
	Transfer
	Refund string `json:"refund,omitempty"` // none if the order could not be delivered
}

// WalletToppedUp delivers its subject, a top-up.
type WalletToppedUp struct{ Transfer }

// TopUpTakenBack undoes WalletToppedUp.
type TopUpTakenBack struct{ Transfer }

// WalletForfeited returns to the site the unspent gifts of its subject, a user who is gone.
type WalletForfeited struct{ Transfer }

// EarningsReleased makes payable some of what its subject, a seller, has earned under a hold.
type EarningsReleased struct {
	Hold   string       `json:"hold"`
	Amount money.Amount `json:"amount"`
}

// PayoutRecorded says that the operator has paid its subject, a user, outside the site.
type PayoutRecorded struct {
	Transfer
	Payout    string               `json:"payout"`
	From      string               `json:"from"`
	Amount    money.Amount         `json:"amount"`
	Reference vault.Sealed[string] `json:"reference,omitempty"`
}

func (WalletDebited) orderStep()  {}
func (WalletRefunded) orderStep() {}
func (WalletToppedUp) orderStep() {}
func (TopUpTakenBack) orderStep() {}

func (WalletToppedUp) delivery() {}

func init() {
	define[WalletOpened]("wallet.opened")
	define[WalletGifted]("wallet.gifted")
	define[WalletCredited]("wallet.credited")
	define[WalletDebited]("wallet.debited")
	define[WalletRefunded]("wallet.refunded")
	define[WalletToppedUp]("wallet.topped_up")
	define[TopUpTakenBack]("wallet.taken_back")
	define[WalletForfeited]("wallet.forfeited")
	define[EarningsReleased]("earnings.released")
	define[PayoutRecorded]("payout.recorded")
}
