package search

import (
	"context"
	"errors"
	"net/http"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"storyhall/internal/problem"
	"storyhall/internal/watermark"
	"storyhall/projections"
)

// ErrUnavailable says that an index has not loaded yet, or that its server does not answer.
var ErrUnavailable = problem.New(http.StatusServiceUnavailable, "search_unavailable", "Search is not available just now. Try again in a moment.")

const (
	loadPatience = 2 * time.Second        // how long a search waits for the index to load
	lagPatience  = 700 * time.Millisecond // and for it to show the last command
	numbersEvery = 500 * time.Millisecond
	mostPending  = 500 // changes that a search checks by itself while the index lags
)

// Follower keeps an index current with the views, and lets queries search it.
type Follower struct {
	source Source
	index  Index
	views  *projections.Views

	writing, rebuilding sync.Mutex
	checkpoint          string // as this node last left it; under writing

	trail   atomic.Pointer[projections.Trail] // of the last read that left nothing to do; nil until it has loaded
	reached atomic.Uint64                     // the position that that read saw
	cursor  atomic.Pointer[string]            // in the source's changes; the index has all before it
	passes  watermark.Mark                    // counts such reads
	failure atomic.Pointer[error]
	rebuilt atomic.Pointer[uint64]
}

// Follow returns the follower of an index, which shows among the projections under the source's name.
func Follow(views *projections.Views, source Source, index Index) *Follower {
	f := &Follower{source: source, index: index, views: views}
	views.Attach(f)
	return f
}

// Run loads the index and keeps it current until ctx ends.
func (f *Follower) Run(ctx context.Context) error {
	var running sync.WaitGroup
	running.Go(func() { f.followNumbers(ctx) })
	var position uint64
	f.views.Watch(ctx, f.source.Name, func(r *projections.Reader) (bool, error) {
		position = r.Position()
		return f.step(r, !f.Loaded()) // a stored index may have missed some numbers too
	}, func(t *projections.Trail) {
		f.reached.Store(position)
		f.trail.Store(t)
		f.passes.Set(f.passes.Get() + 1)
	})
	running.Wait()
	return nil
}

// followNumbers takes the numbers in now and then, as they change with every play. It also notices an index that has
// been lost, set back by another node, or worn.
func (f *Follower) followNumbers(ctx context.Context) {
	if f.passes.Wait(ctx, 1) != nil {
		return
	}
	var trail *projections.Trail
	for tick := time.Tick(numbersEvery); ; {
		select {
		case <-ctx.Done():
			return
		case <-tick:
		}
		serving, err := f.index.Open(ctx)
		if err == nil && serving.Worn {
			err = f.Rebuild(ctx)
		}
		more := trail == nil || !f.leftAt(serving.Checkpoint) || !f.views.Reader(ctx, 0).Current(trail)
		for more && err == nil {
			trail, err = f.views.Reader(ctx, 0).Trace(func(r *projections.Reader) (err error) {
				more, err = f.step(r, true)
				return err
			})
		}
		if f.note(err); err != nil {
			trail = nil
		}
	}
}

func (f *Follower) leftAt(checkpoint string) bool {
	f.writing.Lock()
	defer f.writing.Unlock()
	return checkpoint == f.checkpoint
}

func (f *Follower) note(err error) {
	if err == nil || errors.Is(err, projections.ErrBehind) {
		f.failure.Store(nil)
	} else {
		f.failure.Store(&err)
	}
}

// step applies a page of changes to the copy that serves, after building one if there is none that will do.
// It starts from the index's own checkpoint, so that nodes which share the index don't repeat each other's work.
func (f *Follower) step(r *projections.Reader, numbers bool) (more bool, err error) {
	f.writing.Lock()
	defer f.writing.Unlock()
	defer func() { f.note(err) }()
	ctx := r.Context()
	serving, err := f.index.Open(ctx)
	if err != nil {
		return false, err
	}
	at, usable, err := f.source.resume(ctx, f.views, serving.Checkpoint, serving.Checkpoint == f.checkpoint)
	if err != nil {
		return false, err
	} else if !usable {
		return true, f.build(ctx)
	}
	if more, err = f.source.advance(r, f.views, serving, &at, numbers); err == nil {
		f.checkpoint = at.String()
		f.cursor.Store(&at.Cursors[0])
	}
	return more, err
}

func (f *Follower) build(ctx context.Context) error {
	f.rebuilding.Lock()
	defer f.rebuilding.Unlock()
	defer f.rebuilt.Store(nil)
	return f.index.Rebuild(ctx, func(next Copy) error {
		at, err := f.source.begin(ctx, f.views, next)
		for more := true; more && err == nil; {
			f.rebuilt.Store(new(projections.PositionOf(at.Cursors[0])))
			more, err = f.source.advance(f.views.Reader(ctx, 0), f.views, next, &at, true)
		}
		return err
	})
}

// Rebuild builds the index again from the views while the old one serves, and returns once it is swapped in.
func (f *Follower) Rebuild(ctx context.Context) error {
	err := f.build(ctx)
	for more := true; more && err == nil; {
		more, err = f.step(f.views.Reader(ctx, 0), true)
	}
	return err
}

// Status returns how the index is doing. Its lag leaves out numbers, which follow in their own time.
func (f *Follower) Status(ctx context.Context) projections.Status {
	r := f.views.Reader(ctx, 0)
	s := projections.Status{Name: f.source.Name, Position: r.Position(), Rebuilt: f.rebuilt.Load()}
	if trail := f.trail.Load(); trail == nil || !r.Current(trail) {
		s.Position = min(s.Position, f.reached.Load())
		s.Lag = r.Position() - s.Position
	}
	if failure := f.failure.Load(); failure != nil {
		s.Failure = (*failure).Error()
	}
	return s
}

// Name is what the index is called among the projections.
func (f *Follower) Name() string { return f.source.Name }

// Search answers a query once the index shows what r must see. If it lags for longer than a moment, the answer may
// lack new documents, but leaves out those that the views have hidden meanwhile.
func (f *Follower) Search(r *projections.Reader, q Query) (Found, error) {
	if f.trail.Load() == nil && (f.failure.Load() != nil || !f.await(r, loadPatience) && f.trail.Load() == nil) {
		return Found{}, ErrUnavailable
	}
	current := f.current(r) || f.failure.Load() == nil && f.await(r, lagPatience)
	if !current {
		pending, _ := f.source.Changed.Since(r, *f.cursor.Load(), mostPending)
		q.Except = f.withHidden(r, q.Except, pending...)
	}
	for {
		found, err := q.Run(r.Context(), f.index)
		if err != nil {
			if r.Context().Err() == nil { // else the caller has left, which is no fault of the index
				f.note(err)
			}
			return found, ErrUnavailable
		}
		known := len(q.Except)
		for i := 0; !current && i < len(found.Hits); i++ {
			q.Except = f.withHidden(r, q.Except, found.Hits[i].ID) // more may have been pending
		}
		if len(q.Except) == known || r.Err() != nil {
			return found, r.Err()
		}
	}
}

// withHidden adds to a list those of the ids that nobody may find now.
func (f *Follower) withHidden(r *projections.Reader, list []string, ids ...string) []string {
	list = slices.Clip(list)
	for _, id := range ids {
		if _, shown := f.source.Load(r, id); !shown {
			list = append(list, id)
		}
	}
	return list
}

// Loaded reports whether the index can be searched without a wait for it to load.
func (f *Follower) Loaded() bool { return f.trail.Load() != nil }

func (f *Follower) current(r *projections.Reader) bool {
	trail := f.trail.Load()
	return trail != nil && (f.reached.Load() >= r.Position() || r.Current(trail))
}

func (f *Follower) await(r *projections.Reader, patience time.Duration) bool {
	ctx, cancel := context.WithTimeout(r.Context(), patience)
	defer cancel()
	for passes := f.passes.Get(); !f.current(r); passes = f.passes.Get() {
		if f.passes.Wait(ctx, passes+1) != nil {
			return false
		}
	}
	return true
}
