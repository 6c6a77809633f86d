// Package wallet is the views of the ledger.
package wallet

import (
	"storyhall/events"
	"storyhall/internal/money"
	"storyhall/internal/store"
	"storyhall/projections"
)

// Projection keeps the views.
var Projection = projections.New("wallet", 1)

// Balances holds the balance of each account.
var Balances = store.NewDocs[money.Amount](Projection.Schema, "balance")

func init() {
	projections.On(Projection, func(v *projections.View, _ *events.Event, d events.Movement) {
		for _, leg := range d.Moves() {
			*Balances.Edit(v, leg.Account) += leg.Amount
		}
	})
}
