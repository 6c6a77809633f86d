package projections

import (
	"context"
	"slices"
	"strconv"
	"strings"

	"storyhall/internal/store"
)

// Follower is something outside the view store that is built from the views, such as a search index.
// It is listed and rebuilt with the projections, but their readiness does not rest on it.
type Follower interface {
	Name() string
	Status(context.Context) Status
	Rebuild(context.Context) error
	Loaded() bool
}

// Attach adds a follower, before the site serves.
func (v *Views) Attach(f Follower) { v.followers = append(v.followers, f) }

// Loaded reports whether every follower has caught up with the views since the start.
func (v *Views) Loaded() bool {
	return !slices.ContainsFunc(v.followers, func(f Follower) bool { return !f.Loaded() })
}

// Report is Statuses, with those of the followers.
func (v *Views) Report(ctx context.Context) []Status {
	statuses := v.Statuses()
	for _, f := range v.followers {
		statuses = append(statuses, f.Status(ctx))
	}
	return statuses
}

// Replay rebuilds the named projections and followers, or all of them. Followers go last, as they read the views.
func (v *Views) Replay(ctx context.Context, names ...string) (err error) {
	own := slices.DeleteFunc(slices.Clone(names), func(name string) bool {
		return slices.ContainsFunc(v.followers, func(f Follower) bool { return f.Name() == name })
	})
	if len(names) == 0 || len(own) > 0 {
		err = v.Rebuild(ctx, own...)
	}
	for _, f := range v.followers {
		if err == nil && (len(names) == 0 || slices.Contains(names, f.Name())) {
			err = f.Rebuild(ctx)
		}
	}
	return err
}

// Position returns how much of the log the reader sees, at least.
func (r *Reader) Position() uint64 { return r.want }

// End returns the cursor after the last change so far.
func (c Changes) End(r *Reader) (cursor string) {
	return strings.Join(c.order.Range(r, "", store.Range{Descending: true, Limit: 1}), "")
}

// PositionOf returns the position of the event that a cursor in a list of changes comes after.
func PositionOf(cursor string) uint64 {
	rank, _, _ := strings.Cut(cursor, ":")
	n, _ := strconv.ParseUint(rank, 16, 64) // the empty cursor is at 0
	return n &^ (1 << 63)
}
