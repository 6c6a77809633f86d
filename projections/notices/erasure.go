package notices

import (
	"storyhall/events"
	"storyhall/projections"
)

// An erased person's inbox goes. The notices themselves name nobody, and may be in other inboxes too.
func init() {
	projections.On(Projection, func(v *projections.View, e *events.Event, _ events.PersonErased) {
		for id := range Inboxes.All(v, e.Subject) {
			Inboxes.Remove(v, e.Subject, id)
		}
		Readers.Delete(v, e.Subject)
	})
}
