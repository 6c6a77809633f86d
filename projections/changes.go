package projections

import (
	"context"
	"errors"
	"time"

	"storyhall/events"
	"storyhall/internal/store"
)

// Changes lists entities in the order in which they last changed. What lives outside the store, such as a search index
// or a Bloom filter, follows it with a cursor, and so starts from the views rather than from the whole log.
// A cursor stays good across rebuilds.
type Changes struct {
	last  store.Docs[uint64]
	order store.Sets
}

// NewChanges declares a list of changes in a projection.
func NewChanges(p *Projection, name string) Changes {
	return Changes{store.NewDocs[uint64](p.Schema, name+"-at"), store.NewSets(p.Schema, name)}
}

// Touch notes that an event changed an entity, or deleted it.
func (c Changes) Touch(v *View, e *events.Event, id string) {
	last := c.last.Edit(v, id)
	if *last != 0 {
		c.order.Remove(v, "", store.Rank(*last, id))
	}
	*last = e.Position
	c.order.Add(v, "", store.Rank(*last, id))
}

// Since returns up to limit ids that changed after the cursor, which is empty at first, and the cursor after them.
func (c Changes) Since(r *Reader, cursor string, limit int) (ids []string, next string) {
	next = cursor
	for _, next = range c.order.Range(r, "", store.Range{After: cursor, Limit: limit}) {
		ids = append(ids, store.ID(next))
	}
	return ids, next
}

// watchEvery is how soon a watcher hears of a change.
const watchEvery = 20 * time.Millisecond

// Watch calls read, and again whenever something that it read has changed, until ctx ends. It calls again at once
// while read says that there is more, and after a pause if it failed. settled, if set, gets the trail of each call
// that left nothing more to do.
func (v *Views) Watch(ctx context.Context, name string, read func(*Reader) (more bool, err error), settled func(*Trail)) {
	pause := func(d time.Duration) bool {
		select {
		case <-ctx.Done():
		case <-time.After(d):
		}
		return ctx.Err() == nil
	}
	for failing := false; ctx.Err() == nil; {
		var more bool
		trail, err := v.Reader(ctx, 0).Trace(func(r *Reader) (err error) {
			more, err = read(r)
			return err
		})
		switch {
		case err != nil:
			if !failing && ctx.Err() == nil && !errors.Is(err, ErrBehind) {
				v.Logger.Error("can't follow the views; trying again", "follower", name, "error", err)
			}
			pause(250 * time.Millisecond)
		case !more:
			if settled != nil {
				settled(trail)
			}
			for pause(watchEvery) && v.Reader(ctx, 0).Current(trail) { //nolint:revive // the condition is the wait
			}
		}
		failing = err != nil
	}
}
