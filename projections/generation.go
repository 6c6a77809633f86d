package projections

import (
	"context"
	"errors"
	"sync"
	"sync/atomic"
	"time"

	"storyhall/events"
	"storyhall/internal/pump"
	"storyhall/internal/store"
	"storyhall/internal/watermark"
)

const (
	// checkpointEvery is how often a projection stores its checkpoint while no event changes it.
	checkpointEvery = time.Second

	rushEvents   = 64 // in one commit
	lingerTime   = 50 * time.Millisecond
	lingerEvents = 4096 // that wait already, and so are enough
)

// generation is one copy of a projection's views, and the Watermill handler that keeps it current.
type generation struct {
	listing
	keeper  *keeper
	space   string
	reached watermark.Mark
	failure atomic.Pointer[error]
	stop    func()
	mu      sync.Mutex // orders announcements
	reads   store.Store
	// In a shared store: the position at which this node last saw the generation, and the highest at which it ever did.
	seen, floor atomic.Uint64
}

func (g *generation) serves() bool { return g == g.keeper.live.Load() }

// start follows the log. After a failure it starts again from the stored checkpoint: it never skips an event.
func (g *generation) start(ctx context.Context) {
	ctx, cancel := context.WithCancel(ctx)
	var running sync.WaitGroup
	g.stop = func() { cancel(); running.Wait() }
	running.Go(func() {
		for pause := 10 * time.Millisecond; ; pause = min(2*pause, 2*time.Second) {
			before := g.reached.Get()
			err := g.follow(ctx)
			if ctx.Err() != nil {
				return
			}
			if g.reached.Get() > before {
				pause = 10 * time.Millisecond
			}
			if !errors.Is(err, store.ErrMoved) && g.failure.Swap(&err) == nil {
				g.keeper.views.Logger.Error("a projection has stopped, and is trying again", "projection", g.keeper.Schema.Name, "error", err)
			}
			select {
			case <-ctx.Done():
			case <-time.After(pause):
			}
		}
	})
}

func (g *generation) follow(ctx context.Context) error {
	k, views := g.keeper, g.keeper.views
	if views.shared != nil {
		return g.followShared(ctx)
	}
	batch, err := store.Open(ctx, views.Store, k.Schema, g.space)
	if err != nil {
		return err
	}
	g.resume(batch.At().Position)

	view, stored := &View{batch, views.Vault.Keyring(ctx, batch.Fail)}, time.Now()
	source := func(send pump.Send[[]events.Commit]) error {
		return views.Feed.Follow(ctx, batch.At(), func(commits []events.Commit) error {
			err := send(commits)
			if err == nil {
				g.linger(ctx, commits)
			}
			return err
		})
	}
	return pump.Run(ctx, g.space, source, func(_ context.Context, commits []events.Commit) error {
		defer g.trace(commits, time.Now())
		k.apply(view, commits)
		at := commits[len(commits)-1].Checkpoint
		if batch.Changed() || time.Since(stored) >= checkpointEvery {
			changes, err := batch.Commit(at)
			if err != nil {
				return err
			}
			if stored = time.Now(); g.serves() {
				views.stamps.renew(k, changes)
			}
		}
		g.failure.Store(nil)
		g.advance(at.Position)
		return nil
	})
}

// linger lets commits gather in a rush, until somebody wants to read them: what they all change is then written once.
func (g *generation) linger(ctx context.Context, applied []events.Commit) {
	last := applied[len(applied)-1]
	if last.Commit.Events < rushEvents || g.keeper.views.Feed.Head.Get() > last.Position+lingerEvents {
		return
	}
	select {
	case <-g.keeper.wanted:
	case <-time.After(lingerTime):
	case <-ctx.Done():
	}
}

// resume starts from the position that the store holds.
func (g *generation) resume(position uint64) {
	if g.serves() {
		g.keeper.epoch.Add(1) // a commit may have been stored without our hearing of it
	}
	if position >= g.keeper.views.Feed.Head.Get() {
		g.failure.Store(nil) // no commit is left whose success would say so
	}
	g.advance(position)
}

func (g *generation) advance(position uint64) {
	g.reached.Set(position)
	g.announce()
}

// announce lets readers through, if this generation serves.
func (g *generation) announce() {
	g.mu.Lock()
	defer g.mu.Unlock()
	if g.serves() {
		g.keeper.reached.Set(g.reached.Get())
	}
}

// catchUp waits until the generation has reached the log's head as it was a moment ago, or fails.
func (g *generation) catchUp(ctx context.Context) error {
	for {
		moment, cancel := context.WithTimeout(ctx, 250*time.Millisecond)
		err := g.reached.Wait(moment, g.keeper.views.Feed.Head.Get())
		cancel()
		if failure := g.failure.Load(); failure != nil {
			return *failure
		}
		if err == nil || ctx.Err() != nil {
			return ctx.Err()
		}
	}
}
