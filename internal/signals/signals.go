// Package signals coalesces what happens too often to be an event each time, such as progress through a track.
package signals

import (
	"context"
	"log/slog"
	"sync"
	"time"
)

const (
	// Every is the longest that a signal waits, and so the most that a crash can lose.
	Every = 5 * time.Minute
	// A signal that nothing has added to for this long goes at once. So a steady signal, at whatever pace, is
	// flushed fewer than 20 times in an hour.
	pause = 200 * time.Second
	// Past this many keys, all go at once; past twice as many, as in an outage, new keys are dropped.
	crowd    = 100_000
	perFlush = 200
)

// Buffer holds one V for each key until it is flushed.
type Buffer[K comparable, V any] struct {
	flush func(context.Context, []V) error

	mu      sync.Mutex
	pending map[K]*signal[V]
}

type signal[V any] struct {
	value       V
	first, last time.Time
	changes     int
	urgent      bool
}

// New returns a buffer that hands its values to flush, up to 200 at a time. A value that changes while it is being
// flushed, or whose flush fails, is handed over again in whole, so flush must be safe to repeat.
func New[K comparable, V any](flush func(context.Context, []V) error) *Buffer[K, V] {
	return &Buffer[K, V]{flush: flush, pending: map[K]*signal[V]{}}
}

// Update replaces a key's value with what change makes of it, starting from V's zero value. change must not
// alter a slice or map of the old value. An urgent value goes within a second.
func (b *Buffer[K, V]) Update(key K, urgent bool, change func(V) V) {
	b.mu.Lock()
	defer b.mu.Unlock()
	s, now := b.pending[key], time.Now()
	if s == nil {
		if len(b.pending) >= 2*crowd {
			return
		}
		s = &signal[V]{first: now}
		b.pending[key] = s
	}
	s.value, s.last, s.changes, s.urgent = change(s.value), now, s.changes+1, s.urgent || urgent
}

// Get returns the value that waits under a key.
func (b *Buffer[K, V]) Get(key K) (value V, found bool) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if s := b.pending[key]; s != nil {
		return s.value, true
	}
	return value, false
}

// Forget drops the value that waits under a key.
func (b *Buffer[K, V]) Forget(key K) {
	b.mu.Lock()
	defer b.mu.Unlock()
	delete(b.pending, key)
}

// Run flushes what is due each second, and everything when ctx ends.
func (b *Buffer[K, V]) Run(ctx context.Context, logger *slog.Logger) error {
	for tick := time.Tick(time.Second); ; {
		select {
		case <-ctx.Done():
			return b.flushDue(context.WithoutCancel(ctx), true)
		case <-tick:
			if err := b.flushDue(ctx, false); err != nil {
				logger.Warn("signals could not be saved; trying again", "error", err)
			}
		}
	}
}

type taken[K comparable] struct {
	key     K
	changes int
}

func (b *Buffer[K, V]) flushDue(ctx context.Context, all bool) error {
	due, values := b.due(all)
	for len(due) > 0 {
		n := min(len(due), perFlush)
		if err := b.flush(ctx, values[:n]); err != nil {
			return err
		}
		b.release(due[:n])
		due, values = due[n:], values[n:]
	}
	return nil
}

func (b *Buffer[K, V]) due(all bool) (due []taken[K], values []V) {
	b.mu.Lock()
	defer b.mu.Unlock()
	now := time.Now()
	for key, s := range b.pending {
		if all || s.urgent || len(b.pending) > crowd || now.Sub(s.first) >= Every || now.Sub(s.last) >= pause {
			due, values = append(due, taken[K]{key, s.changes}), append(values, s.value)
		}
	}
	return due, values
}

func (b *Buffer[K, V]) release(flushed []taken[K]) {
	b.mu.Lock()
	defer b.mu.Unlock()
	for _, f := range flushed {
		if s := b.pending[f.key]; s != nil && s.changes == f.changes {
			delete(b.pending, f.key)
		}
	}
}
