package history

import (
	"bytes"
	"context"
	"fmt"
	"iter"
	"math"
	"slices"

	"github.com/goccy/go-json"

	"storyhall/events"
	"storyhall/events/log"
	"storyhall/internal/ids"
	"storyhall/internal/store"
	"storyhall/projections"
)

// Filter chooses the events in which some text stands. Unless that starts with an id, a search reads the whole log.
type Filter struct {
	ID   string
	Role Role
	seat int // of the show that ID names, counted from 1
}

// term returns what the index knows the filter by, if anything.
func (f Filter) term() (_ term, indexed bool) {
	for at := range ids.In([]byte(f.ID)) {
		if f.seat > 0 {
			return termOfSeat(f.ID, f.seat-1), at == 0
		}
		return termOf([]byte(f.ID)), at == 0
	}
	return 0, false
}

// Indexed reports whether a search with the filter is quick.
func (f Filter) Indexed() bool {
	_, indexed := f.term()
	return indexed
}

// Lines yields the chosen events of a commit as they are stored, each with its position.
func (f Filter) Lines(c log.Commit) iter.Seq2[uint64, []byte] {
	return func(yield func(uint64, []byte) bool) {
		id, position := []byte(f.ID), c.Start().Position
		if !bytes.Contains(c.Body, id) {
			return
		}
		for line := range bytes.Lines(c.Body) {
			if position++; f.admits(line, id) && !yield(position, line) {
				return
			}
		}
	}
}

func (f Filter) admits(line, id []byte) bool {
	for from := 0; ; from++ {
		at := bytes.Index(line[from:], id)
		if at < 0 {
			return false
		} else if from += at; f.Role == Any || roleAfter(line[:from]) == f.Role {
			return f.seat == 0 || f.namesSeat(line)
		}
	}
}

func (f Filter) namesSeat(line []byte) (named bool) {
	e, err := events.Decode(line)
	if err != nil {
		return true // whoever reads it meets the error
	}
	seatsOf(e, func(show string, seat int) { named = named || show == f.ID && seat+1 == f.seat })
	return named
}

// All passes on every chosen event, oldest first and as it is stored, and returns where the log ended.
func (x *Index) All(ctx context.Context, f Filter, send func(line []byte) error) (end log.Checkpoint, _ error) {
	for s, err := range x.spans(ctx, f, 0) {
		if err == nil {
			err = x.read(ctx, s, f, func(_ uint64, line []byte) error { return send(line) })
		}
		if end = s.through; err != nil {
			return end, err
		}
	}
	return end, nil
}

// Latest returns up to limit chosen events before a position, or before the log's end if that is 0, newest first.
func (x *Index) Latest(ctx context.Context, f Filter, before uint64, limit int) (found []*events.Event, _ error) {
	if before == 0 {
		before = math.MaxInt64
	}
	for s, err := range x.spans(ctx, f, before) {
		var lines [][]byte
		if err == nil {
			err = x.read(ctx, s, f, func(position uint64, line []byte) error {
				if position < before {
					lines = append(lines[max(0, len(lines)+1+len(found)-limit):], line)
				}
				return nil
			})
		}
		if err != nil {
			return nil, err
		}
		for _, line := range slices.Backward(lines) {
			e, err := events.Decode(line)
			if err != nil {
				return nil, err
			}
			found = append(found, e)
		}
		if len(found) == limit {
			break
		}
	}
	return found, nil
}

// span is some commits in a row.
type span struct{ after, through log.Checkpoint }

func (x *Index) read(ctx context.Context, s span, f Filter, use func(position uint64, line []byte) error) error {
	at := s.after
	for c, err := range x.Feed.Log.Read(ctx, s.after, s.through) {
		if err == nil {
			err = c.Verify(at)
		}
		if at = c.Checkpoint; err != nil {
			return err
		}
		for position, line := range f.Lines(c) {
			if err := use(position, line); err != nil {
				return err
			}
		}
	}
	if at != s.through {
		return fmt.Errorf("%w: commit %d is not what it was", log.ErrDamaged, s.through.Commit)
	}
	return nil
}

// spans yields the parts of the log that may hold chosen events: backwards from a position or, from 0, forwards.
func (x *Index) spans(ctx context.Context, f Filter, before uint64) iter.Seq2[span, error] {
	return func(yield func(span, error) bool) {
		var open span
		var err error
		t, indexed := f.term()
		if indexed {
			open.after, err = x.Store.Checkpoint(ctx, space)
		}
		if err == nil {
			open.through, err = x.Feed.Log.Last(ctx)
		}
		if err != nil {
			yield(open, err)
			return
		}
		if before > open.after.Position && !yield(open, nil) {
			return
		}
		w := walk{x, t, f.Role, open.after.Position, func(s span) bool {
			return before > 0 && s.after.Position+1 >= before || yield(s, nil)
		}}
		if more, err := w.chapters(ctx, before); err != nil {
			yield(open, err)
		} else if more && before == 0 {
			yield(open, nil)
		}
	}
}

// walk goes through the index, as far as that had come when the search began.
type walk struct {
	*Index
	term  term
	role  Role
	end   uint64
	visit func(span) (more bool)
}

func (w walk) chapters(ctx context.Context, before uint64) (more bool, _ error) {
	part := store.Range{Descending: before > 0, Limit: 512}
	if part.Descending {
		part.After = store.Rank(before, "")
	}
	for w.end > 0 {
		members, err := w.Store.Members(ctx, space, w.term.at(0, Any).set(), part)
		if err != nil {
			return false, err
		}
		if now, err := w.Store.Checkpoint(ctx, space); err != nil {
			return false, err
		} else if now.Position < w.end { // a rebuild has begun
			return false, projections.ErrBehind
		}
		for _, part.After = range members {
			if more, err := w.pages(ctx, part.After, part.Descending); !more {
				return false, err
			}
		}
		if len(members) < part.Limit {
			break
		}
	}
	return true, nil
}

func (w walk) pages(ctx context.Context, member string, backwards bool) (more bool, _ error) {
	start := projections.PositionOf(member)
	pages, err := w.term.pagesIn(store.ID(member), w.role)
	if err != nil || len(pages) == 0 || start >= w.end {
		return err == nil, err
	}
	var bounds []log.Checkpoint
	stored, err := w.Store.Get(ctx, space, boundsKey(start))
	if err != nil {
		return false, err
	} else if json.Unmarshal(stored, &bounds) != nil || len(bounds) <= pages[len(pages)-1]+1 {
		return false, projections.ErrBehind
	}
	if backwards {
		slices.Reverse(pages)
	}
	for _, page := range pages {
		if !w.visit(span{bounds[page], bounds[page+1]}) {
			return false, nil
		}
	}
	return true, nil
}
