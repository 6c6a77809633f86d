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
	rebuilds   chan chan error
}

// listing is a projection's entry in the directory.
type listing struct{ Generation, Version int }

func (k *keeper) open(ctx context.Context) (log.Checkpoint, error) {
	serving := listing{Version: k.Schema.Version}
	data, err := k.views.Store.Get(ctx, directory, k.Schema.Name)
	if err == nil && data == nil {
		err = k.list(ctx, serving)
	} else if err == nil {
		err = json.Unmarshal(data, &serving)
	}
	if err != nil {
		return log.Checkpoint{}, err
	}
	live := k.generation(serving)
	k.live.Store(live)
	return k.views.Store.Checkpoint(ctx, live.space)
}

func (k *keeper) list(ctx context.Context, serving listing) error {
	data, err := json.Marshal(serving)
	if err != nil {
		return err
	}
	return k.views.Store.Apply(ctx, directory, log.Checkpoint{}, log.Checkpoint{}, []store.Change{{Key: k.Schema.Name, Value: data}})
}

func (k *keeper) generation(l listing) *generation {
	return &generation{keeper: k, listing: l, space: fmt.Sprintf("%s.%d", k.Schema.Name, l.Generation)}
}

func (k *keeper) run(ctx context.Context) {
	k.live.Load().start(ctx)
	defer func() { k.live.Load().stop() }()
	for {
		var outdated <-chan time.Time
		if k.live.Load().Version != k.Schema.Version {
			outdated = time.After(time.Second)
		}
		select {
		case <-ctx.Done():
			return
		case done := <-k.rebuilds:
			done <- k.rebuild(ctx)
		case <-outdated:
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

	old.stop()
	// Readers who have been let through must find the new generation at least as far on.
	if err := next.reached.Wait(ctx, k.reached.Get()); err != nil {
		next.stop()
		return err
	}
	k.live.Store(next)
	k.epoch.Add(1)
	next.announce()
	return k.views.Store.Drop(ctx, old.space)
}
