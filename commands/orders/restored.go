package orders

import (
	"slices"

	"storyhall/commands"
	"storyhall/commands/site"
	"storyhall/events"
	"storyhall/internal/order"
	"storyhall/internal/store"
)

// inDoubt holds the payments for which a provider may have money that the site has not heard of. After a restore, one
// stays until the check is over, even if its order's time runs out first.
var inDoubt = store.NewSets(commands.Schema, "payments-in-doubt")

func init() {
	commands.Fold(func(s *commands.State, _ *events.Event, d events.PaymentStarted) {
		if d.Provider != order.BySandbox {
			inDoubt.Add(s, "", d.Payment)
		}
	})
	commands.Fold(func(s *commands.State, _ *events.Event, d events.PaymentReceived) { inDoubt.Remove(s, "", d.Payment) })
	commands.Fold(func(s *commands.State, _ *events.Event, d events.PaymentClosed) {
		if !d.Processing && !site.BackupsOf(s).Restored {
			inDoubt.Remove(s, "", d.Payment)
		}
	})
	commands.Fold(func(s *commands.State, _ *events.Event, _ events.EffectsResumed) {
		for _, id := range slices.Collect(inDoubt.All(s, "")) {
			if Orders.Get(s, order.Of(id)).Payment(id).State == order.Closed {
				inDoubt.Remove(s, "", id)
			}
		}
	})
}

// InDoubt returns how to ask about the next payments that may have been made.
func InDoubt(tx *commands.Tx, after string, limit int) (calls []Call) {
	for _, id := range inDoubt.Range(tx, "", store.Range{After: after, Limit: limit}) {
		_, p := find(tx, id)
		calls = append(calls, about(p))
	}
	return calls
}
