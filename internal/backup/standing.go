package backup

import (
	"time"

	"storyhall/events"
)

// Standing is where a site stands with its backups. The writer's state and the views fold with it.
type Standing struct {
	Last time.Time // zero if there has been none
	// Restored says that effects wait, after a restore.
	Restored bool
}

// Apply folds in an events.BackupNews.
func (s *Standing) Apply(e *events.Event) {
	switch d := e.Data.(type) {
	case events.BackupMade:
		s.Last = e.Time
	case events.SiteRestored:
		s.Last, s.Restored = d.Taken, true
	case events.EffectsResumed:
		s.Restored = false
	}
}
