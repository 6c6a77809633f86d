package projections

import (
	"context"
	"errors"
	"math"
	"slices"
	"time"

	"storyhall/events"
	"storyhall/internal/pump"
	"storyhall/internal/store"
)

const (
	// deferFor is how long a node leaves commits to the writer's node, before it applies them itself.
	deferFor = 250 * time.Millisecond
	// surveyEvery is how soon a node notices a swap or a loss in a shared store, if no read meets it first.
	surveyEvery = time.Second
)

// sharer keeps a generation current in a store that other nodes write too. Any of them may apply a commit, and the
// checkpoint lets only one; the others learn from the store which documents and sets changed.
type sharer struct {
	*generation
	ctx    context.Context
	view   *View
	stored time.Time
}

func (g *generation) followShared(ctx context.Context) error {
	views, s := g.keeper.views, &sharer{generation: g, ctx: ctx, stored: time.Now()}
	// A handler must see the views exactly as they were before its events.
	exact := views.shared.Within(func() (least, most uint64) { return g.seen.Load(), g.seen.Load() })
	batch, err := store.Open(ctx, exact, g.keeper.Schema, g.space)
	if err != nil {
		return err
	}
	s.view = &View{batch, views.Vault.Keyring(ctx, batch.Fail)}
	s.see()
	g.resume(batch.At().Position)
	source := func(send pump.Send[[]events.Commit]) error { return views.Feed.Follow(ctx, batch.At(), send) }
	return pump.Run(ctx, g.space, source, s.handle)
}

// see notes where the store is.
func (s *sharer) see() {
	position := s.view.At().Position
	s.seen.Store(position)
	s.floor.Store(max(s.floor.Load(), position))
	s.stored = time.Now()
}

func (s *sharer) handle(_ context.Context, commits []events.Commit) error {
	end := commits[len(commits)-1].Position
	for s.view.At().Position < end {
		commits = commits[slices.IndexFunc(commits, func(c events.Commit) bool { return c.Position > s.view.At().Position }):]
		needed := s.keeper.concerns(commits) || s.view.At().Position < s.floor.Load()
		if !needed && time.Since(s.stored) < checkpointEvery {
			break
		}
		if err := s.step(commits, needed); err != nil {
			return err
		}
	}
	s.failure.Store(nil)
	s.advance(max(end, s.view.At().Position))
	return nil
}

// step moves on by some of the commits, or all. Unless they are needed, it only keeps the checkpoint fresh.
func (s *sharer) step(commits []events.Commit, needed bool) error {
	// Views of another version are for the release that knows them to write.
	if foreign := s.Version != s.keeper.Schema.Version; (s.serves() || foreign) && s.keeper.views.defers() {
		if !needed {
			s.stored = time.Now()
			_, err := s.learn(0)
			return err
		}
		if learnt, err := s.learn(deferFor); learnt || err != nil || foreign {
			return err
		}
	}
	lost := s.apply(commits)
	if !errors.Is(lost, store.ErrMoved) {
		return lost
	}
	s.view.Discard()
	if learnt, err := s.learn(0); learnt || err != nil {
		return err
	}
	return lost // the store has gone back
}

func (s *sharer) apply(commits []events.Commit) (err error) {
	defer func() {
		if cause := recover(); cause == store.ErrMoved { //nolint:errorlint // a batch fails with this very value
			err = store.ErrMoved
		} else if cause != nil {
			panic(cause)
		}
	}()
	defer s.trace(commits, time.Now())
	s.keeper.apply(s.view, commits)
	changes, err := s.view.Commit(commits[len(commits)-1].Checkpoint)
	if err != nil {
		return err
	}
	if s.see(); s.serves() {
		s.keeper.views.stamps.renew(s.keeper, changes)
	}
	return nil
}

// learn takes in what other nodes have applied, and reports whether there was any.
func (s *sharer) learn(wait time.Duration) (bool, error) {
	k := s.keeper
	progress, err := k.views.shared.Since(s.ctx, s.space, s.view.At().Position, wait)
	if err != nil || progress.To.Position == 0 {
		return false, err
	}
	s.view.Skip(progress.To)
	if s.see(); s.serves() {
		for _, p := range progress.Prints {
			k.views.stamps.at(k, p).Add(1)
		}
	}
	s.advance(max(s.reached.Get(), progress.To.Position))
	return true, nil
}

// guarded returns the store for readers: it refuses once it holds less of the generation than this node has seen.
func (g *generation) guarded() store.Store {
	if shared := g.keeper.views.shared; shared != nil {
		return shared.Within(func() (least, most uint64) { return g.floor.Load(), math.MaxUint64 })
	}
	return g.keeper.views.Store
}

// survey follows what has been done to a shared store behind this node's back: another node's rebuild, a flush,
// or a failover to an older state.
func (k *keeper) survey(ctx context.Context) error {
	live := k.live.Load()
	seen := live.seen.Load()
	at, err := k.views.Store.Checkpoint(ctx, live.space)
	if err != nil {
		return err
	}
	serving, err := k.listed(ctx, live.listing)
	switch {
	case err != nil:
		return err
	case serving != live.listing:
		next := k.generation(serving)
		next.start(ctx)
		return k.swap(ctx, next)
	case at.Position < seen:
		k.views.Logger.Warn("the store has lost views; building them again", "projection", k.Schema.Name, "from", at.Position)
		live.stop()
		live.start(ctx)
	}
	return nil
}

// doubt has the keeper look at the store, and reports whether a read that found it wanting should try again.
func (s source) doubt(since time.Time) bool {
	select {
	case s.keeper.doubts <- struct{}{}:
	default:
	}
	time.Sleep(10 * time.Millisecond)
	return time.Since(since) < s.views.Patience && s.ctx.Err() == nil
}
