package ledger

import (
	"maps"
	"time"

	"storyhall/events"
	"storyhall/internal/money"
)

// Earned is a seller's account, with the parts of it that can't be paid out yet. A hold that is a day passes by
// itself, so a sale needs no timer.
type Earned struct {
	Balance money.Amount
	Held    map[string]money.Amount `json:",omitempty"`
}

// Apply folds in a leg that was booked at a time.
func (e *Earned) Apply(leg events.Leg, at time.Time) {
	e.Balance += leg.Amount
	if _, known := e.Held[leg.Hold]; leg.Hold != "" && !known && leg.Amount > 0 {
		overEverywhere := at.AddDate(0, 0, -2).Format(time.DateOnly)
		maps.DeleteFunc(e.Held, func(hold string, _ money.Amount) bool { return passed(hold, overEverywhere) })
	}
	e.Hold(leg.Hold, leg.Amount)
}

// Hold adds to what is held under a name, or takes from it.
func (e *Earned) Hold(hold string, amount money.Amount) {
	switch held := e.Held[hold] + amount; {
	case hold == "" || held <= 0:
		delete(e.Held, hold)
	case e.Held == nil:
		e.Held = map[string]money.Amount{hold: held}
	default:
		e.Held[hold] = held
	}
}

// Payable returns what may be paid out on a day.
func (e Earned) Payable(today string) money.Amount {
	payable := e.Balance
	for hold, amount := range e.Held {
		if !passed(hold, today) {
			payable -= amount
		}
	}
	return max(payable, 0)
}

func passed(hold, today string) bool {
	return len(hold) == len(time.DateOnly) && hold[4] == '-' && hold < today
}
