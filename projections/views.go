package projections

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"storyhall/events"
	"storyhall/events/log"
	"storyhall/internal/problem"
	"storyhall/internal/store"
	"storyhall/internal/tracing"
	"storyhall/internal/vault"
)

// Config is what the views work with.
type Config struct {
	Feed   *events.Feed
	Store  store.Store
	Vault  *vault.Vault
	Logger *slog.Logger
	// Patience is how long a read waits for a view to catch up before it answers 503.
	Patience time.Duration
	// CacheBytes bounds the cache of answers.
	CacheBytes uint64
	// Defers, if set, reports whether another node writes. That one is then the first to keep a shared store current.
	Defers func() bool
	// Traces is nil unless tracing is on.
	Traces *tracing.Traces
}

// Views runs every projection, and lets queries read them.
type Views struct {
	Config
	shared    store.Shared // the store, if it is one
	keepers   []*keeper
	followers []Follower
	bySchema  map[*store.Schema]*keeper
	stamps    stamps
	cache     answers
}

// Status is how one projection is doing.
type Status struct {
	Name     string `json:"name"`
	Position uint64 `json:"position"`
	Lag      uint64 `json:"lag" doc:"Events that it has yet to apply"`
	Failure  string `json:"failure,omitempty"`
	// Rebuilt is how far a rebuild has come.
	Rebuilt *uint64 `json:"rebuilt,omitempty" doc:"The position that a running rebuild has reached"`
}

// Open finds the views in the store, and checks that they were built from this log.
func Open(ctx context.Context, config Config) (*Views, error) {
	v := &Views{Config: config, bySchema: map[*store.Schema]*keeper{}, stamps: newStamps(), cache: newAnswers(config.CacheBytes)}
	v.shared, _ = config.Store.(store.Shared)
	for _, p := range declared {
		k := &keeper{Projection: p, views: v, salt: store.Print(p.Schema.Name), rebuilds: make(chan chan error)}
		k.wanted, k.doubts = make(chan struct{}, 1), make(chan struct{}, 1)
		at, err := k.open(ctx)
		if err == nil {
			err = log.Holds(ctx, v.Feed.Log, at)
		}
		if err != nil {
			return nil, fmt.Errorf("projection %s: %w", p.Schema.Name, err)
		}
		v.keepers, v.bySchema[p.Schema] = append(v.keepers, k), k
	}
	return v, nil
}

func (v *Views) defers() bool { return v.shared != nil && v.Defers != nil && v.Defers() }

// Run keeps the views current until ctx ends.
func (v *Views) Run(ctx context.Context) error {
	var running sync.WaitGroup
	for _, k := range v.keepers {
		running.Go(func() { k.run(ctx) })
	}
	running.Wait()
	return nil
}

// Rebuild builds the named projections again, or all of them, and returns once the new views serve.
func (v *Views) Rebuild(ctx context.Context, names ...string) error {
	chosen := v.keepers
	if len(names) > 0 {
		chosen = nil
	}
	for _, name := range names {
		k, err := v.named(name)
		if err != nil {
			return err
		}
		chosen = append(chosen, k)
	}
	var group errgroup.Group
	for _, k := range chosen {
		group.Go(func() error { return k.requestRebuild(ctx) })
	}
	return group.Wait()
}

func (v *Views) named(name string) (*keeper, error) {
	var names []string
	for _, k := range v.keepers {
		if k.Schema.Name == name {
			return k, nil
		}
		names = append(names, k.Schema.Name)
	}
	return nil, problem.ErrInvalid.Withf("No projection is named %q. There are: %v.", name, names)
}

// Statuses returns how each projection is doing.
func (v *Views) Statuses() []Status {
	statuses := make([]Status, len(v.keepers))
	for i, k := range v.keepers {
		k.hurry()
		live := k.live.Load()
		s := Status{Name: k.Schema.Name, Position: k.reached.Get()}
		s.Lag = max(v.Feed.Due(), s.Position) - s.Position
		if failure := live.failure.Load(); failure != nil {
			s.Failure = (*failure).Error()
		}
		if next := k.next.Load(); next != nil {
			s.Rebuilt = new(next.reached.Get())
		}
		statuses[i] = s
	}
	return statuses
}

// Ready returns why the views can't answer reads now, or nil.
func (v *Views) Ready(ctx context.Context) error {
	r := v.Reader(ctx, 0)
	var trouble []error
	for _, k := range v.keepers {
		if k.live.Load().failure.Load() != nil || k.unreached.Load() {
			trouble = append(trouble, fmt.Errorf("projection %s is failing", k.Schema.Name))
		} else if r.Err() == nil && !r.await(k) {
			trouble = append(trouble, fmt.Errorf("projection %s is catching up", k.Schema.Name))
		}
	}
	return errors.Join(trouble...)
}
