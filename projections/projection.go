// Package projections is the read side's half that builds views from events, and keeps them current.
// The projections themselves are in a package for each area.
package projections

import (
	"storyhall/events"
	"storyhall/internal/store"
	"storyhall/internal/vault"
)

// Projection is a family of related views on one checkpoint.
type Projection struct {
	Schema   *store.Schema
	handlers events.Handlers[func(*View, *events.Event)]
}

// View is a projection's documents and sets, as its handlers change them.
type View struct {
	*store.Batch
	vault.Keyring
}

var declared []*Projection

// New declares a projection. Raising its version has it built again beside the old one, which serves until then.
func New(name string, version int) *Projection {
	p := &Projection{Schema: &store.Schema{Name: name, Version: version}}
	declared = append(declared, p)
	return p
}

// On has f apply every event D to the projection. It goes by the event and the projection's own views alone, and
// must clone a slice or map of the event's that it or another handler will change.
func On[D any](p *Projection, f func(*View, *events.Event, D)) {
	events.Add[D](&p.handlers, func(v *View, e *events.Event) { f(v, e, e.Data.(D)) })
}

// concerns reports whether the projection handles any event of the commits.
func (p *Projection) concerns(commits []events.Commit) bool {
	for _, c := range commits {
		for _, e := range c.Events {
			if len(p.handlers.Of(e)) > 0 {
				return true
			}
		}
	}
	return false
}

func (p *Projection) apply(v *View, commits []events.Commit) {
	for _, c := range commits {
		for _, e := range c.Events {
			for _, handle := range p.handlers.Of(e) {
				handle(v, e)
			}
		}
	}
}
