// Package ledger names the accounts of the site's double-entry books. All balances sum to zero: an account is
// above zero by what the site owes or has earned, and below by the cash that it holds or has spent.
package ledger

import (
	"slices"
	"strings"

	"storyhall/events"
	"storyhall/internal/money"
)

// The site's own accounts.
const (
	Clearing  = "site:clearing"  // paid for an order and not yet split or returned; empty after every commit
	Sales     = "site:sales"     // the site's share
	VIP       = "site:vip"       // VIP income that waits for the month's end
	Refunds   = "site:refunds"   // on its way back to buyers
	Unmatched = "site:unmatched" // paid for no order that we know
	Credits   = "site:credits"   // what the site has given away
	Losses    = "site:losses"    // what went back at a provider with nothing to take back for it
	Payouts   = "site:payouts"   // what the operator has paid by hand
)

// Family is a kind of account of which there is one for each owner.
type Family string

// The families.
const (
	Wallet   Family = "wallet"   // what a user has paid in
	Gift     Family = "gift"     // what the site has given a user: to spend, never to withdraw
	Earnings Family = "earnings" // what the site owes a seller
	Provider Family = "provider" // the cash that a provider has taken for the site
)

// Of returns an owner's account.
func (f Family) Of(owner string) string { return string(f) + ":" + owner }

// Parse returns an account's family and owner.
func Parse(account string) (f Family, owner string) {
	family, owner, _ := strings.Cut(account, ":")
	return Family(family), owner
}

// Move returns the movement of an amount from one account to another.
func Move(amount money.Amount, from, to string) events.Transfer {
	return Book(events.Leg{Account: from, Amount: -amount}, events.Leg{Account: to, Amount: amount})
}

// Book returns a movement with one leg for each account that the legs change.
func Book(legs ...events.Leg) events.Transfer {
	var merged events.Legs = legs[:0]
	for _, leg := range legs {
		if i := slices.IndexFunc(merged, func(l events.Leg) bool { return l.Account == leg.Account }); i >= 0 {
			merged[i].Amount += leg.Amount
		} else {
			merged = append(merged, leg)
		}
	}
	if merged = slices.DeleteFunc(merged, func(l events.Leg) bool { return l.Amount == 0 }); len(merged) == 0 {
		return events.Transfer{}
	}
	return events.Transfer{Legs: merged}
}

// Sum returns what the legs add up to. For a movement, that is zero.
func Sum(legs events.Legs) (sum money.Amount) {
	for _, leg := range legs {
		sum += leg.Amount
	}
	return sum
}

// SumOf returns what the legs add to the accounts of one family.
func SumOf(legs events.Legs, family Family) (sum money.Amount) {
	for _, leg := range legs {
		if f, _ := Parse(leg.Account); f == family {
			sum += leg.Amount
		}
	}
	return sum
}
