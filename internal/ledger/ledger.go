// Package ledger names the accounts of the site's double-entry books. All balances sum to zero.
package ledger

import (
	"strings"

	"storyhall/events"
	"storyhall/internal/money"
)

// The site's own accounts.
const (
	Sales   = "site:sales"   // what orders have brought in
	Credits = "site:credits" // what administrators have given; never above zero
)

const walletPrefix = "wallet:"

// Wallet returns the account of a user's wallet.
func Wallet(user string) string { return walletPrefix + user }

// WalletOwner returns whose wallet an account is, if it is one.
func WalletOwner(account string) (user string, ok bool) {
	return strings.CutPrefix(account, walletPrefix)
}

// Move returns the movement of an amount from one account to another.
func Move(amount money.Amount, from, to string) events.Transfer {
	return events.Transfer{Legs: events.Legs{{Account: from, Amount: -amount}, {Account: to, Amount: amount}}}
}

// Sum returns what the legs add up to. For a movement, that is zero.
func Sum(legs events.Legs) (sum money.Amount) {
	for _, leg := range legs {
		sum += leg.Amount
	}
	return sum
}
