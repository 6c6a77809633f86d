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
	Demo       bool             `json:"demo"`
	Configured bool             `json:"configured" doc:"Whether the operator has ever saved the settings"`
	LogoURL    string           `json:"logo_url,omitempty"`
	Footer     events.FooterSet `json:"footer"`
	Pages      map[string]int   `json:"pages,omitempty" doc:"The last version of each page at /pages/{id}"`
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
	DeadLetterIDs = store.NewSets(Projection.Schema, "dead-letters") // each subject's and, under none, all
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
		s := sites.Edit(v, events.Site)
		s.Settings, s.Configured = settings.Settings(d), true
	})

	projections.On(Projection, func(v *projections.View, e *events.Event, d events.EffectFailed) {
		DeadLetters.Put(v, d.Effect, DeadLetter{d.Effect, d.Kind, e.Subject, d.Cause, e.Time})
		DeadLetterIDs.Add(v, "", d.Effect)
		DeadLetterIDs.Add(v, e.Subject, d.Effect)
	})
	projections.On(Projection, func(v *projections.View, _ *events.Event, d events.EffectRetried) { revive(v, d.Effect) })
	projections.On(Projection, func(v *projections.View, _ *events.Event, d events.EffectDismissed) { revive(v, d.Effect) })
	projections.On(Projection, func(v *projections.View, _ *events.Event, d events.EffectFinished) { revive(v, d.Effect) })
}

func revive(v *projections.View, effect string) {
	if letter, dead := DeadLetters.Find(v, effect); dead {
		DeadLetters.Delete(v, effect)
		DeadLetterIDs.Remove(v, "", effect)
		DeadLetterIDs.Remove(v, letter.Subject, effect)
	}
}
