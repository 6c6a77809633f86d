package readapi

import (
	"storyhall/internal/access"
	"storyhall/internal/ledger"
	"storyhall/internal/money"
	"storyhall/projections/wallet"
)

// WalletRoutes serves the area's queries.
func WalletRoutes(api *API) {
	Get(api, "GET /me/wallet", "My wallet", access.Listener, MyWallet)
}

// Wallet is the caller's wallet.
type Wallet struct {
	Balance money.Amount `json:"balance"`
}

// MyWallet returns the caller's wallet.
func MyWallet(q *Query, _ None) (Wallet, error) {
	return Wallet{wallet.Balances.Get(q, ledger.Wallet(q.Actor.ID))}, nil
}
