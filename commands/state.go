// Package commands is the write side: one writer decides commands in turn, and appends what gathered as one commit.
// The decisions themselves are in a package for each area.
package commands

import (
	"context"
	"fmt"

	"storyhall/events"
	"storyhall/events/log"
	"storyhall/internal/store"
	"storyhall/internal/vault"
)

// Schema holds all that decisions read. When its version changes, start-up builds the state again from the log.
var Schema = &store.Schema{Name: "state", Version: 1, HotDocs: 64 << 10}

func stateSpace(version int) string { return fmt.Sprintf("%s.%d", Schema.Name, version) }

// Fits checks that the state in a store was built from this log.
func Fits(ctx context.Context, s store.Store, l log.Log) error {
	at, err := s.Checkpoint(ctx, stateSpace(Schema.Version))
	if err != nil {
		return err
	}
	return log.Holds(ctx, l, at)
}

// State is the writer's state, as folds change it.
type State struct {
	*store.Batch
	vault.Keyring
}

var folds events.Handlers[func(*State, *events.Event)]

// Fold has f apply every event D to the state, live and in replay. A fold goes by the event and the state alone.
// It must clone a slice or map of the event's that it or another fold will change.
func Fold[D any](f func(*State, *events.Event, D)) {
	events.Add[D](&folds, func(s *State, e *events.Event) { f(s, e, e.Data.(D)) })
}

func (s *State) apply(happened ...*events.Event) {
	for _, e := range happened {
		for _, fold := range folds.Of(e) {
			fold(s, e)
		}
	}
}

// Founding holds the site's first event, under events.Site.
var Founding = store.NewDocs[events.SiteFounded](Schema, "founding")

func init() {
	Fold(func(s *State, _ *events.Event, d events.SiteFounded) { Founding.Put(s, events.Site, d) })
}
