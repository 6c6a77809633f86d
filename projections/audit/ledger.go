package audit

import (
	"time"

	"storyhall/events"
	"storyhall/internal/ledger"
	"storyhall/internal/money"
)

func init() { register("ledger", func() check { return balances{} }) }

// balances checks that every movement sums to zero, that no wallet is ever overdrawn, that nobody is paid out more
// than they have earned, and that no money is left between an order and its split.
type balances map[string]money.Amount

func (b balances) see(r *Report, e *events.Event) {
	movement, ok := e.Data.(events.Movement)
	if !ok {
		return
	}
	if sum := ledger.Sum(movement.Moves()); sum != 0 {
		r.findf("the legs of event %d sum to %d", e.Position, sum)
	}
	_, payout := movement.(events.PayoutRecorded)
	for _, leg := range movement.Moves() {
		b[leg.Account] += leg.Amount
		family, _ := ledger.Parse(leg.Account)
		if b[leg.Account] < 0 && (family == ledger.Wallet || family == ledger.Gift || leg.Account == ledger.Refunds || payout) {
			r.findf("event %d overdraws %s", e.Position, leg.Account)
		}
	}
}

func (b balances) end(r *Report, _ time.Time) {
	if left := b[ledger.Clearing]; left != 0 {
		r.findf("%d was paid, and neither split nor returned", left)
	}
}
