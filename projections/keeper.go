package projections

import (
	"context"
	"errors"
	"fmt"
	"sync/atomic"
	"time"

	"github.com/goccy/go-json"

	"storyhall/events/log"
	"storyhall/internal/store"
	"storyhall/internal/watermark"
)

// directory is the space that says which generation of each projection serves.
const directory = "directory"

// keeper runs one projection: the generation that serves and, during a rebuild, the next one.
type keeper struct {
	*Projection
	views      *Views
	live, next atomic.Pointer[generation]
	reached    watermark.Mark // by the generation that serves
	epoch      atomic.Uint32  // a stamp on every document of the projection
	salt       uint32         // keeps its stamps apart from those of other projections
	rebuilds   chan chan error
	wanted     chan struct{} // ends a generation's lingering
	doubts     chan struct{} // asks for a survey of a shared store
	unreached  atomic.Bool   // the last survey failed
}

// hurry says that somebody waits for the projection.
func (k *keeper) hurry() {
	select {
	case k.wanted <- struct{}{}:
	default:
	}
}

// listing is a projection's entry in the directory.
type listing struct{ Generation, Version int }

func (k *keeper) open(ctx context.Context) (log.Checkpoint, error) {
	serving, err := k.listed(ctx, listing{Version: k.Schema.Version})
	if err != nil {
		return log.Checkpoint{}, err
	}
	live := k.generation(serving)
	k.live.Store(live)
	return k.views.Store.Checkpoint(ctx, live.space)
}

// listed returns the generation that serves. If the directory names none, it enters the given one.
func (k *keeper) listed(ctx context.Context, serving listing) (listing, error) {
	data, err := k.views.Store.Get(ctx, directory, k.Schema.Name)
	if err == nil && data == nil {
		err = k.list(ctx, serving)
	} else if err == nil {
		err = json.Unmarshal(data, &serving)
	}
	return serving, err
}

func (k *keeper) list(ctx context.Context, serving listing) error {
	data, err := json.Marshal(serving)
	if err != nil {
		return err
	}
	return k.views.Store.Apply(ctx, directory, log.Checkpoint{}, log.Checkpoint{}, []store.Change{{Key: k.Schema.Name, Value: data}})
}

func (k *keeper) generation(l listing) *generation {
	g := &generation{keeper: k, listing: l, space: fmt.Sprintf("%s.%d", k.Schema.Name, l.Generation)}
	g.reads = g.guarded()
	return g
}

func (k *keeper) run(ctx context.Context) {
	k.live.Load().start(ctx)
	defer func() { k.live.Load().stop() }()
	for {
		var due <-chan time.Time
		if k.views.shared != nil || k.live.Load().Version != k.Schema.Version {
			due = time.After(surveyEvery)
		}
		select {
		case <-ctx.Done():
			return
		case done := <-k.rebuilds:
			done <- k.rebuild(ctx)
			continue
		case <-k.doubts:
		case <-due:
		}
		if k.views.shared != nil {
			k.unreached.Store(k.survey(ctx) != nil)
		}
		if k.live.Load().Version != k.Schema.Version && !k.views.defers() {
			if err := k.rebuild(ctx); err != nil && ctx.Err() == nil {
				k.views.Logger.Error("a projection's new version can't be built", "projection", k.Schema.Name, "error", err)
			}
		}
	}
}

func (k *keeper) requestRebuild(ctx context.Context) error {
	done := make(chan error, 1)
	select {
	case k.rebuilds <- done:
	case <-ctx.Done():
		return ctx.Err()
	}
	select {
	case err := <-done:
		return err
	case <-ctx.Done():
		return ctx.Err()
	}
}

// rebuild builds the next generation from the start of the log, and swaps it in once it has caught up.
func (k *keeper) rebuild(ctx context.Context) error {
	old := k.live.Load()
	next := k.generation(listing{old.Generation + 1, k.Schema.Version})
	// A crash may have left either neighbour behind.
	for _, stale := range []*generation{k.generation(listing{Generation: old.Generation - 1}), next} {
		if err := k.views.Store.Drop(ctx, stale.space); err != nil {
			return err
		}
	}
	k.next.Store(next)
	defer k.next.Store(nil)
	next.start(ctx)
	err := next.catchUp(ctx)
	if err == nil {
		err = k.list(ctx, next.listing)
	}
	if err != nil {
		next.stop()
		return errors.Join(err, k.views.Store.Drop(context.WithoutCancel(ctx), next.space))
	}
	return k.swap(ctx, next)
}

// swap has a generation that is running serve, and drops the one that did.
func (k *keeper) swap(ctx context.Context, next *generation) error {
	old := k.live.Load()
	old.stop()
	// Readers who have been let through must find the new generation at least as far on.
	if err := next.reached.Wait(ctx, k.reached.Get()); err != nil {
		next.stop()
		return err
	}
	next.mu.Lock() // it must let no reader through while answers from the old views still pass for current
	k.live.Store(next)
	k.epoch.Add(1)
	next.mu.Unlock()
	next.announce()
	if old.space == next.space {
		return nil
	}
	return k.views.Store.Drop(ctx, old.space)
}
