package readapi

import (
	"storyhall/internal/access"
	"storyhall/internal/ledger"
	"storyhall/internal/money"
	"storyhall/internal/order"
	"storyhall/projections/orders"
	"storyhall/projections/wallet"
)

// WalletRoutes serves the area's queries.
func WalletRoutes(api *API) {
	Get(api, "GET /me/wallet", "My wallet", access.Listener, MyWallet)
	Get(api, "GET /me/wallet/statement", "What came into my wallet and went out, newest first", access.Listener, MyStatement)
}

func init() {
	Download("wallet", func(q *Query) (any, error) { return MyWallet(q, None{}) })
	DownloadList("wallet_statement", MyStatement)
}

// Wallet is the caller's wallet.
type Wallet struct {
	Balance money.Amount `json:"balance"`
	Gift    money.Amount `json:"gift" doc:"The part that the site gave. It is spent first, and can't be withdrawn"`
}

// MyWallet returns the caller's wallet.
func MyWallet(q *Query, _ None) (Wallet, error) {
	gift := wallet.Balances.Get(q, ledger.Gift.Of(q.Actor.ID))
	return Wallet{gift + wallet.Balances.Get(q, ledger.Wallet.Of(q.Actor.ID)), gift}, nil
}

// WalletEntry is one line of a wallet's statement.
type WalletEntry struct {
	wallet.Entry
	Title string `json:"title,omitempty" doc:"The order's, or the reason for the credit"`
	Kind  string `json:"kind,omitempty" doc:"The order's, if it is about one"`
}

// MyStatement lists the changes to the caller's wallet.
func MyStatement(q *Query, p Paging) (List[WalletEntry], error) {
	return list(q, wallet.Statements, q.Actor.ID, Descending, p, func(member string) (WalletEntry, bool) {
		entry := WalletEntry{Entry: wallet.ParseEntry(member)}
		if o, found := orders.Orders.Find(q, entry.About); found {
			entry.Title, entry.Kind = order.Title(o.Offer), o.Kind
		} else {
			entry.Title = wallet.Notes.Get(q, entry.About).Open(q)
		}
		return entry, true
	}), nil
}
