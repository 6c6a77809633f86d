package catalog

import (
	"time"

	"storyhall/events"
	"storyhall/internal/store"
	"storyhall/internal/vault"
	"storyhall/projections"
)

// Application is a user's request to be a creator, while it waits or after it was declined.
type Application struct {
	Pitch    vault.Sealed[string]
	At       time.Time
	Declined bool                 `json:",omitempty"`
	Reason   vault.Sealed[string] `json:",omitempty"`
}

var (
	// Applications holds them by user.
	Applications = store.NewDocs[Application](Projection.Schema, "application")
	// Applicants holds those who wait, by when they applied.
	Applicants = store.NewSets(Projection.Schema, "applicants")
)

func init() {
	end := func(v *projections.View, user string) Application {
		a, found := Applications.Find(v, user)
		if found {
			Applicants.Remove(v, "", store.RankTime(a.At, user))
			Applications.Delete(v, user)
		}
		return a
	}
	projections.On(Projection, func(v *projections.View, e *events.Event, d events.CreatorApplied) {
		end(v, e.Subject)
		Applications.Put(v, e.Subject, Application{Pitch: d.Pitch, At: e.Time})
		Applicants.Add(v, "", store.RankTime(e.Time, e.Subject))
	})
	projections.On(Projection, func(v *projections.View, e *events.Event, d events.CreatorDeclined) {
		a := end(v, e.Subject)
		Applications.Put(v, e.Subject, Application{a.Pitch, a.At, true, d.Reason})
	})
	projections.On(Projection, func(v *projections.View, e *events.Event, _ events.CreatorApproved) { end(v, e.Subject) })
	projections.On(Projection, func(v *projections.View, e *events.Event, _ events.PersonErased) { end(v, e.Subject) })
}
