// Package hot is a bounded cache in memory. It keeps otter behind an interface, because the compiler would otherwise
// build otter again, for each pair of types, in every package that can see one of its caches.
package hot

import "time"

// Key is a key of two parts, which costs no allocation when Of is a pointer.
type Key struct {
	Of any
	ID string
}

// Bounds say what a cache may hold.
type Bounds struct {
	Most  uint64              // entries or, with Weigh, their total weight
	Weigh func(value any) int // optional
	Life  time.Duration       // since an entry was written; for good if zero
}

// Cache is safe for concurrent use.
type Cache[K comparable, V any] struct{ entries entries }

// New returns an empty cache.
func New[K comparable, V any](b Bounds) Cache[K, V] { return Cache[K, V]{newEntries(b)} }

// GetIfPresent returns a key's value.
func (c Cache[K, V]) GetIfPresent(key K) (V, bool) {
	value, found := c.entries.GetIfPresent(keyOf(key))
	return as[V](value), found
}

// Get returns a key's value, which load makes if there is none: once, however many ask meanwhile. An error is not kept.
func (c Cache[K, V]) Get(key K, load func() (V, error)) (V, error) {
	value, err := c.entries.load(keyOf(key), func() (any, error) { return load() })
	return as[V](value), err
}

// Set replaces a key's value.
func (c Cache[K, V]) Set(key K, value V) { c.entries.Set(keyOf(key), value) }

// SetIfAbsent returns a key's value, which is this one if it had none.
func (c Cache[K, V]) SetIfAbsent(key K, value V) V {
	held, _ := c.entries.SetIfAbsent(keyOf(key), value)
	return as[V](held)
}

// Update replaces a key's value, or V's zero value, with what change makes of it, in one step.
func (c Cache[K, V]) Update(key K, change func(V) (value V, keep bool)) V {
	return as[V](c.entries.update(keyOf(key), func(old any) (any, bool) { return change(as[V](old)) }))
}

// Invalidate drops a key's value, and one that is being loaded.
func (c Cache[K, V]) Invalidate(key K) { c.entries.Invalidate(keyOf(key)) }

// InvalidateAll empties the cache.
func (c Cache[K, V]) InvalidateAll() { c.entries.InvalidateAll() }

func keyOf[K comparable](key K) Key {
	switch k := any(&key).(type) {
	case *Key:
		return *k
	case *string:
		return Key{ID: *k}
	}
	return Key{Of: key}
}

func as[V any](value any) V {
	v, _ := value.(V)
	return v
}
