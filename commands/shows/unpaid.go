package shows

import (
	"net/http"
	"slices"
	"time"

	"storyhall/commands"
	"storyhall/events"
	"storyhall/internal/order"
	"storyhall/internal/problem"
	"storyhall/internal/show"
	"storyhall/internal/store"
)

// A hold costs nothing, so an account that could renew it for ever would keep its seats from sale for ever.
const (
	mostLapses  = 5
	lapseMemory = 24 * time.Hour
)

// ErrTooManyUnpaid refuses one more hold to somebody who keeps leaving them unpaid.
var ErrTooManyUnpaid = problem.New(http.StatusConflict, "too_many_unpaid",
	"You have left several orders for this show unpaid, so we can't hold more places for you today. You can still pay from your wallet.")

var lapses = store.NewDocs[[]time.Time](commands.Schema, "lapsed-holds") // by show.Key: the latest few

func init() {
	commands.Fold(func(s *commands.State, e *events.Event, d events.TicketsReleased) {
		times := lapses.Edit(s, show.Key(d.Show, d.User))
		*times = slices.Concat((*times)[max(0, len(*times)-mostLapses+1):], []time.Time{e.Time})
	})
}

// holdsTooOften reports whether an order would be one unpaid hold too many. A late payment, which has its PayBy, holds nothing.
func holdsTooOften(tx *commands.Tx, o *events.OrderPlaced) bool {
	if o.PayWith == order.ByWallet || o.PayWith == order.ByGrant || o.PayBy != nil {
		return false
	}
	total, _ := order.Sum(o.Lines)
	times := lapses.Get(tx, show.Key(o.Of, o.Buyer))
	return total > 0 && len(times) == mostLapses && tx.Now.Sub(times[0]) < lapseMemory
}
