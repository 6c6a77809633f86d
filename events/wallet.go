package events

import "storyhall/internal/money"

// Leg is one side of a movement of money.
type Leg struct {
	Account string       `json:"account"`
	Amount  money.Amount `json:"amount"`
}

// Legs is a movement of money. Its amounts sum to zero.
type Legs []Leg

// Transfer is embedded in every event that moves money.
type Transfer struct {
	Legs Legs `json:"legs"`
}

// Movement is any event that moves money.
type Movement interface{ Moves() Legs }

// Moves implements Movement.
func (t Transfer) Moves() Legs { return t.Legs }

// WalletOpened gives its subject, a user, an empty wallet.
type WalletOpened struct{}

// WalletCredited is money that an administrator put in its subject's wallet.
type WalletCredited struct {
	Transfer
	Credit string `json:"credit"`
	Reason string `json:"reason"`
}

// WalletDebited pays for its subject, an order.
type WalletDebited struct{ Transfer }

// WalletRefunded returns to a wallet what was paid for its subject, an order.
type WalletRefunded struct{ Transfer }

func init() {
	define[WalletOpened]("wallet.opened")
	define[WalletCredited]("wallet.credited")
	define[WalletDebited]("wallet.debited")
	define[WalletRefunded]("wallet.refunded")
}
