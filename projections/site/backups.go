package site

import (
	"storyhall/events"
	"storyhall/internal/backup"
	"storyhall/internal/store"
	"storyhall/projections"
)

// Backups holds, under events.Site, where the site stands with its backups.
var Backups = store.NewDocs[backup.Standing](Projection.Schema, "backups")

func init() {
	projections.On(Projection, func(v *projections.View, e *events.Event, _ events.BackupNews) { Backups.Edit(v, events.Site).Apply(e) })
}
