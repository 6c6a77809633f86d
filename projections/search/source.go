package search

import (
	"context"
	"errors"
	"iter"
	"slices"

	"github.com/goccy/go-json"

	"storyhall/events/log"
	"storyhall/projections"
)

// pageSize is how many documents go into a batch.
const pageSize = 2000

// Source says where the documents of one kind come from.
type Source struct {
	Name    string
	Version int // raise it when Load changes
	// Changed lists the id of every document.
	Changed projections.Changes
	// Load returns a document, unless nobody may find it.
	Load func(r *projections.Reader, id string) (Document, bool)
	// Mentions lists other entities that documents tell of.
	Mentions []Mention
	// Counted, if Numbers is set, lists the documents whose first numbers have changed, and Numbers returns those.
	Counted projections.Changes
	Numbers func(r *projections.Reader, id string) []float64
}

// Mention is a kind of entity that documents tell of, such as their creators.
type Mention struct {
	Changed projections.Changes
	// In yields the ids of the documents that tell of an entity.
	In func(r *projections.Reader, id string) iter.Seq[string]
}

// checkpoint is how far an index has come.
type checkpoint struct {
	Versions [2]int
	Log      log.Checkpoint // the end of the log at the time, to tell whether this is still that log
	Cursors  []string       // in Changed, and then in each of Mentions
	Counted  string
}

func (c checkpoint) String() string {
	text, _ := json.Marshal(c) // it is only strings and numbers
	return string(text)
}

// begin starts a new copy. Its documents are read as they are now, so earlier changes to what they tell of are no news.
func (s Source) begin(ctx context.Context, views *projections.Views, to Copy) (checkpoint, error) {
	r, at := views.Reader(ctx, 0), checkpoint{Versions: [2]int{analysisVersion, s.Version}, Cursors: []string{""}}
	for _, m := range s.Mentions {
		at.Cursors = append(at.Cursors, m.Changed.End(r))
	}
	if s.Numbers != nil {
		at.Counted = s.Counted.End(r)
	}
	if r.Err() != nil {
		return at, r.Err()
	}
	return at, to.Apply(ctx, Batch{Checkpoint: at.String()})
}

// resume reads a stored checkpoint, and reports whether one can go on from it. One that is not our own may come
// from another version, or from a log that has since been restored to an earlier state.
func (s Source) resume(ctx context.Context, views *projections.Views, stored string, own bool) (at checkpoint, usable bool, err error) {
	if json.Unmarshal([]byte(stored), &at) != nil || at.Versions != [2]int{analysisVersion, s.Version} || len(at.Cursors) != 1+len(s.Mentions) {
		return at, false, nil
	}
	if !own {
		err = log.Holds(ctx, views.Feed.Log, at.Log)
	}
	if errors.Is(err, log.ErrLost) {
		return at, false, nil
	}
	return at, err == nil, err
}

// advance applies the next page of changes, and moves at past them. Only the lists of changes are read through r.
func (s Source) advance(r *projections.Reader, views *projections.Views, to Copy, at *checkpoint, numbers bool) (more bool, err error) {
	ctx, next := r.Context(), *at
	next.Cursors = slices.Clone(at.Cursors)
	since := func(changes projections.Changes, cursor *string) (ids []string) {
		ids, *cursor = changes.Since(r, *cursor, pageSize)
		more = more || len(ids) == pageSize
		return ids
	}
	docs, changed := views.Reader(ctx, 0), since(s.Changed, &next.Cursors[0])
	for i, m := range s.Mentions {
		for _, id := range since(m.Changed, &next.Cursors[1+i]) {
			changed = slices.AppendSeq(changed, m.In(docs, id))
		}
	}
	last := Batch{Renumber: map[string][]float64{}}
	if numbers && s.Numbers != nil {
		for _, id := range since(s.Counted, &next.Counted) {
			last.Renumber[id] = s.Numbers(docs, id)
		}
	}
	if err := errors.Join(r.Err(), docs.Err()); err != nil || next.String() == at.String() {
		return false, err
	}
	if next.Log, err = views.Feed.Log.Last(ctx); err != nil {
		return false, err
	}

	slices.Sort(changed)
	for changed = slices.Compact(changed); len(changed) > pageSize; changed = changed[pageSize:] {
		if err := s.put(ctx, views, to, changed[:pageSize], Batch{Checkpoint: at.String()}); err != nil {
			return false, err
		}
	}
	last.Checkpoint, *at = next.String(), next
	return more, s.put(ctx, views, to, changed, last)
}

// put adds the documents to a batch as the views have them now, and applies it.
func (s Source) put(ctx context.Context, views *projections.Views, to Copy, ids []string, b Batch) error {
	loaded, failures := make([]Document, len(ids)), make([]error, len(postings{}))
	inParallel(func(worker, workers int) {
		r := views.Reader(ctx, 0)
		for i := worker; i < len(ids); i += workers {
			if d, shown := s.Load(r, ids[i]); shown {
				loaded[i] = d
			}
		}
		failures[worker] = r.Err()
	})
	if err := errors.Join(append(failures, ctx.Err())...); err != nil {
		return err
	}
	b.Put = loaded[:0]
	for i, d := range loaded {
		if delete(b.Renumber, ids[i]); d.ID == "" {
			b.Delete = append(b.Delete, ids[i])
		} else {
			b.Put = append(b.Put, d)
		}
	}
	return to.Apply(ctx, b)
}
