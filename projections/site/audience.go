package site

import (
	"storyhall/events"
	"storyhall/internal/store"
	"storyhall/projections"
)

// Audience counts the people of one day.
type Audience struct {
	Listeners int64 `json:"listeners" doc:"Accounts that listened to anything"`
	SignUps   int64 `json:"sign_ups"`
}

var (
	// Audiences holds the counts of each of the site's calendar days.
	Audiences = store.NewDocs[Audience](Projection.Schema, "audience")
	lastHeard = store.NewDocs[string](Projection.Schema, "last-heard") // the day, by user
)

func init() {
	projections.On(Projection, func(v *projections.View, e *events.Event, d events.ListeningProgressed) {
		for _, h := range d.Heard {
			if h.Day > lastHeard.Get(v, e.Subject) {
				lastHeard.Put(v, e.Subject, h.Day)
				Audiences.Edit(v, h.Day).Listeners++
			}
		}
	})
	projections.On(Projection, func(v *projections.View, e *events.Event, _ events.UserSignedUp) {
		Audiences.Edit(v, sites.Get(v, events.Site).OrDefaults().Day(e.Time)).SignUps++
	})
	projections.On(Projection, func(v *projections.View, e *events.Event, _ events.PersonErased) { lastHeard.Delete(v, e.Subject) })
}
