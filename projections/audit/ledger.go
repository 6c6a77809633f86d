package audit

import (
	"time"

	"storyhall/events"
	"storyhall/internal/ledger"
	"storyhall/internal/money"
)

func init() { register("ledger", func() check { return balances{} }) }

// balances checks that every movement sums to zero, and that no wallet is ever overdrawn.
type balances map[string]money.Amount

func (b balances) see(r *Report, e *events.Event) {
	movement, ok := e.Data.(events.Movement)
	if !ok {
		return
	}
	if sum := ledger.Sum(movement.Moves()); sum != 0 {
		r.findf("the legs of event %d sum to %d", e.Position, sum)
	}
	for _, leg := range movement.Moves() {
		b[leg.Account] += leg.Amount
		if _, isWallet := ledger.WalletOwner(leg.Account); isWallet && b[leg.Account] < 0 {
			r.findf("event %d overdraws %s", e.Position, leg.Account)
		}
	}
}

func (balances) end(*Report, time.Time) {}
