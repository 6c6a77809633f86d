package projections

import (
	"time"

	"storyhall/events"
)

// trace adds the storing of commits to the traces of the commands that it concerned. A rebuild is in none.
func (g *generation) trace(commits []events.Commit, began time.Time) {
	if k := g.keeper; k.views.Traces != nil && g.serves() {
		k.views.Traces.Shared("projection "+k.Schema.Name, began, commits, func(e *events.Event) bool { return len(k.handlers.Of(e)) > 0 })
	}
}
