// Package history finds the events that name an id, without reading the whole log and without a write for each event.
//
// The log is cut into pages of a few commits, and chapters of up to 256 pages. Once a chapter is full, the index stores
// which ids each of its pages names, in 66 writes for about a thousand orders. A search reads one sixty-fourth of the
// index, the pages that this points to, and the chapter that is still open. So it is right however far the index lags.
package history

import (
	"context"
	"errors"
	"log/slog"
	"slices"
	"strconv"
	"sync/atomic"
	"time"

	"github.com/goccy/go-json"

	"storyhall/events"
	"storyhall/events/log"
	"storyhall/internal/ids"
	"storyhall/internal/store"
	"storyhall/internal/watermark"
	"storyhall/projections"
)

const (
	version = 1

	pageBytes    = 32 << 10
	pageCommits  = 8
	chapterBytes = 2 << 20
	chapterPages = 256
)

func spaceOf(version int) string { return "history." + strconv.Itoa(version) }

var space = spaceOf(version)

// Index is the index, in a space of its own in the views' store. Nodes that share the store cut the same chapters, and
// the checkpoint lets one of them store each.
type Index struct {
	Feed   *events.Feed
	Store  store.Store
	Logger *slog.Logger

	reached    watermark.Mark
	failure    atomic.Pointer[error]
	interrupt  atomic.Pointer[context.CancelFunc]
	rebuilding atomic.Bool
	stale      atomic.Bool // what is stored is to be dropped
}

// Run keeps the index current until ctx ends.
func (x *Index) Run(ctx context.Context) error {
	for ctx.Err() == nil {
		turn, interrupt := context.WithCancel(ctx)
		x.interrupt.Store(&interrupt)
		if err := x.follow(turn); turn.Err() == nil && !errors.Is(err, store.ErrMoved) {
			if x.failure.Swap(&err) == nil {
				x.Logger.Error("the index of histories has stopped, and is trying again", "error", err)
			}
			select {
			case <-turn.Done():
			case <-time.After(time.Second):
			}
		}
		interrupt()
	}
	return nil
}

func (x *Index) follow(ctx context.Context) error {
	at, err := x.open(ctx)
	if err != nil {
		return err
	}
	c := newChapter(at)
	return x.Feed.Follow(ctx, at, func(commits []events.Commit) error {
		for _, commit := range commits {
			if full := c.add(commit); full {
				if err := c.store(ctx, x.Store); err != nil {
					return err
				}
				c.begin(commit.Checkpoint)
			}
		}
		x.failure.Store(nil)
		x.reached.Set(commits[len(commits)-1].Position)
		return nil
	})
}

// open returns how far the stored index has come, having dropped it if it is not wanted or not of this log.
func (x *Index) open(ctx context.Context) (log.Checkpoint, error) {
	at, err := x.Store.Checkpoint(ctx, space)
	if err == nil {
		err = log.Holds(ctx, x.Feed.Log, at)
	}
	stale := x.stale.Load()
	if stale || errors.Is(err, log.ErrLost) || errors.Is(err, log.ErrDamaged) {
		at, err = log.Checkpoint{}, x.Store.Drop(ctx, space)
	}
	for older := 1; older < version && err == nil; older++ {
		err = x.Store.Drop(ctx, spaceOf(older))
	}
	if err == nil {
		x.reached.Set(at.Position)
		x.stale.CompareAndSwap(stale, false)
	}
	return at, err
}

// Name implements projections.Follower.
func (*Index) Name() string { return "history" }

// Loaded implements projections.Follower.
func (*Index) Loaded() bool { return true }

// Status implements projections.Follower.
func (x *Index) Status(context.Context) projections.Status {
	s := projections.Status{Name: x.Name(), Position: x.reached.Get()}
	s.Lag = max(x.Feed.Due(), s.Position) - s.Position
	if failure := x.failure.Load(); failure != nil {
		s.Failure = (*failure).Error()
	}
	if x.rebuilding.Load() {
		s.Rebuilt = &s.Position
	}
	return s
}

// Rebuild implements projections.Follower. Meanwhile, searches read what is not indexed from the log.
func (x *Index) Rebuild(ctx context.Context) error {
	x.rebuilding.Store(true)
	defer x.rebuilding.Store(false)
	x.stale.Store(true)
	if interrupt := x.interrupt.Load(); interrupt != nil {
		(*interrupt)()
	}
	head := x.Feed.Head.Get()
	for tick := time.Tick(10 * time.Millisecond); x.stale.Load() || x.reached.Get() < head; {
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-tick:
		}
		if failure := x.failure.Load(); failure != nil {
			return *failure
		}
	}
	return nil
}

// chapter is the part of the log that is being indexed.
type chapter struct {
	bounds                 []log.Checkpoint // where it starts, and where each page ends
	postings               []posting
	period                 period
	recent                 [1 << 10]posting // spares the sort most repeats
	bytes, onPage, commits int
}

func newChapter(at log.Checkpoint) *chapter {
	c := new(chapter)
	c.begin(at)
	return c
}

func (c *chapter) begin(at log.Checkpoint) {
	*c = chapter{bounds: append(c.bounds[:0], at), postings: c.postings[:0]}
}

func (c *chapter) add(commit events.Commit) (full bool) {
	for at := range ids.In(commit.Body) {
		c.post(termOf(commit.Body[at:]), roleAfter(commit.Body[:at]))
	}
	for _, e := range commit.Events {
		c.period.include(e.Time)
		seatsOf(e, func(show string, seat int) {
			if len(show) == ids.Len {
				c.post(termOfSeat(show, seat), Any)
			}
		})
	}
	if c.onPage, c.commits = c.onPage+len(commit.Body), c.commits+1; c.onPage < pageBytes && c.commits < pageCommits {
		return false
	}
	c.bounds, c.bytes = append(c.bounds, commit.Checkpoint), c.bytes+c.onPage
	c.onPage, c.commits = 0, 0
	return c.bytes >= chapterBytes || len(c.bounds) > chapterPages
}

func (c *chapter) post(t term, role Role) {
	p := t.at(len(c.bounds)-1, role)
	if seen := &c.recent[(p>>16+posting(role))%posting(len(c.recent))]; *seen != p {
		*seen, c.postings = p, append(c.postings, p)
	}
}

// store writes the chapter's bounds and its period, and a member of each set, which sorts by where the chapter starts.
func (c *chapter) store(ctx context.Context, s store.Store) error {
	bounds, err := json.Marshal(c.bounds)
	if err != nil {
		return err
	}
	start := c.bounds[0]
	c.period.After, c.period.Through = start, c.bounds[len(c.bounds)-1]
	period, err := json.Marshal(c.period)
	if err != nil {
		return err
	}
	changes := []store.Change{{Key: boundsKey(start.Position), Value: bounds}, {Key: periods, Member: store.Rank(start.Position, string(period))}}
	slices.Sort(c.postings)
	for rest := slices.Compact(c.postings); len(rest) > 0; {
		n, _ := slices.BinarySearch(rest, (rest[0]>>(8*postingBytes)+1)<<(8*postingBytes))
		changes, rest = append(changes, store.Change{Key: rest[0].set(), Member: store.Rank(start.Position, pack(rest[:n]))}), rest[n:]
	}
	return s.Apply(ctx, space, start, c.period.Through, changes)
}

func boundsKey(start uint64) string { return "bounds/" + strconv.FormatUint(start, 10) }
