// Package wallet is the views of the ledger.
package wallet

import (
	"strconv"
	"strings"
	"time"

	"storyhall/events"
	"storyhall/internal/ledger"
	"storyhall/internal/money"
	"storyhall/internal/store"
	"storyhall/internal/vault"
	"storyhall/projections"
)

// Projection keeps the views.
var Projection = projections.New("wallet", 1)

// The views of wallets.
var (
	// Balances holds what is in each wallet's two accounts.
	Balances = store.NewDocs[money.Amount](Projection.Schema, "balance")
	// Statements holds each user's entries. A member is the whole entry, so that one costs one write.
	Statements = store.NewSets(Projection.Schema, "statement")
	// Notes holds what an administrator wrote: the reason for each credit, and the reference of each payout.
	Notes = store.NewDocs[vault.Sealed[string]](Projection.Schema, "note")
)

// Entry is one change to a wallet.
type Entry struct {
	Type   string       `json:"type" doc:"The event's"`
	Time   time.Time    `json:"time"`
	Amount money.Amount `json:"amount"`
	About  string       `json:"about,omitempty" doc:"The id of the order, credit or payout"`
}

func (e Entry) member() string {
	return e.Type + "~" + strconv.FormatInt(e.Time.UnixMilli(), 10) + "~" + strconv.FormatInt(e.Amount, 10) + "~" + e.About
}

// ParseEntry reads a member of Statements, without its rank.
func ParseEntry(member string) Entry {
	parts := strings.Split(member, "~")
	ms, _ := strconv.ParseInt(parts[1], 10, 64) // member wrote both
	amount, _ := strconv.ParseInt(parts[2], 10, 64)
	return Entry{parts[0], time.UnixMilli(ms).UTC(), amount, parts[3]}
}

func init() {
	projections.On(Projection, func(v *projections.View, e *events.Event, d events.Movement) {
		user, entry := "", Entry{Type: e.Type, Time: e.Time, About: e.Subject}
		for _, leg := range d.Moves() {
			if family, owner := ledger.Parse(leg.Account); family == ledger.Wallet || family == ledger.Gift {
				*Balances.Edit(v, leg.Account) += leg.Amount
				user, entry.Amount = owner, entry.Amount+leg.Amount
			}
		}
		switch d := d.(type) {
		case events.WalletCredited:
			entry.About = d.Credit
			Notes.Put(v, d.Credit, d.Reason)
		case events.PayoutRecorded:
			entry.About = d.Payout
		case events.WalletGifted, events.WalletForfeited:
			entry.About = ""
		}
		if user != "" {
			Statements.Add(v, user, store.Rank(e.Position, entry.member()))
		}
	})
}
