package community

import (
	"storyhall/commands"
	"storyhall/events"
)

// CountVisits logs a node's tallies. Each names its run, so the views count one that is repeated once.
var CountVisits = commands.NewMessage("count-visits", func(tx *commands.Tx, d events.VisitsCounted) error {
	tx.Emit(events.Visits, d)
	return nil
})
