// Package site is the views of the site as a whole.
package site

import (
	"time"

	"storyhall/events"
	"storyhall/internal/settings"
	"storyhall/internal/store"
	"storyhall/projections"
)

// Projection keeps the views.
var Projection = projections.New("site", 1)

// Site is how the site is set up.
type Site struct {
	settings.Settings
	Demo bool `json:"demo"`
}

// DeadLetter is an effect that waits for a person.
type DeadLetter struct {
	ID       string    `json:"id"`
	Kind     string    `json:"kind"`
	Subject  string    `json:"subject"`
	Cause    string    `json:"cause"`
	FailedAt time.Time `json:"failed_at"`
}

// The views.
var (
	sites         = store.NewDocs[Site](Projection.Schema, "site")
	DeadLetters   = store.NewDocs[DeadLetter](Projection.Schema, "dead-letter")
	DeadLetterIDs = store.NewSets(Projection.Schema, "dead-letters")
)

// Get returns how the site is set up.
func Get(r *projections.Reader) Site {
	s := sites.Get(r, events.Site)
	s.Settings = s.OrDefaults()
	return s
}

func init() {
	projections.On(Projection, func(v *projections.View, _ *events.Event, d events.SiteFounded) {
		sites.Edit(v, events.Site).Demo = d.Demo
	})
	projections.On(Projection, func(v *projections.View, _ *events.Event, d events.SiteConfigured) {
		sites.Edit(v, events.Site).Settings = settings.Settings(d)
	})

	projections.On(Projection, func(v *projections.View, e *events.Event, d events.EffectFailed) {
		DeadLetters.Put(v, d.Effect, DeadLetter{d.Effect, d.Kind, e.Subject, d.Cause, e.Time})
		DeadLetterIDs.Add(v, "", d.Effect)
	})
	projections.On(Projection, func(v *projections.View, _ *events.Event, d events.EffectRetried) { revive(v, d.Effect) })
	projections.On(Projection, func(v *projections.View, _ *events.Event, d events.EffectDismissed) { revive(v, d.Effect) })
	projections.On(Projection, func(v *projections.View, _ *events.Event, d events.EffectFinished) { revive(v, d.Effect) })
}

func revive(v *projections.View, effect string) {
	if DeadLetters.Has(v, effect) {
		DeadLetters.Delete(v, effect)
		DeadLetterIDs.Remove(v, "", effect)
	}
}
