package projections

import (
	"storyhall/internal/hot"
)

type answers = hot.Cache[hot.Key, *answer]

type answer struct {
	value any
	trail *Trail
}

func newAnswers(bytes uint64) answers {
	return hot.New[hot.Key, *answer](hot.Bounds{Most: bytes, Weigh: func(held any) int {
		a := held.(*answer)
		weight := 512 + 16*len(a.trail.steps)
		if sized, ok := a.value.(interface{ Size() int }); ok {
			weight += sized.Size()
		}
		return weight
	}})
}

// Cache keeps answers that are put together from views, until any document or set that went into one changes.
// A T of more than a few hundred bytes must tell its size with a method Size() int.
type Cache[T any] struct {
	fill func(*Reader, string) (T, error)
}

// NewCache declares a cache. fill must go by the views alone: not by the time, nor by who asks.
func NewCache[T any](fill func(r *Reader, id string) (T, error)) *Cache[T] {
	return &Cache[T]{fill}
}

// Get returns the answer for id, which its callers share. It is filled once, however many ask at the same moment.
// Errors are not kept.
func (c *Cache[T]) Get(r *Reader, id string) (none T, _ error) {
	key, cache := hot.Key{Of: c, ID: id}, r.views.cache
	if a, ok := cache.GetIfPresent(key); ok && r.Current(a.trail) {
		return a.value.(T), nil
	} else if ok {
		cache.Invalidate(key)
	}
	if r.err != nil {
		return none, r.err
	}

	mine := false
	a, err := cache.Get(key, func() (_ *answer, err error) {
		a := new(answer)
		mine = true
		a.trail, err = r.Trace(func(r *Reader) (err error) {
			a.value, err = c.fill(r, id)
			return err
		})
		return a, err
	})
	switch {
	case err == nil && r.Current(a.trail):
		return a.value.(T), nil
	case !mine || r.trail != nil: // another reader's fill may rest on older views than this one must see
		return c.fill(r, id)
	case err != nil:
		return none, err
	}
	return a.value.(T), nil // a later change overlapped the fill, so it is good for this reader alone
}
