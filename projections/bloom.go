package projections

import (
	"context"
	"sync"
	"sync/atomic"

	"github.com/bits-and-blooms/bloom/v3"
)

const (
	bloomFalseRate = 0.001
	bloomFirstSize = 1 << 14
	bloomPage      = 4096
)

// Bloom turns away ids that are in no list of changes, before the store is asked for them. While it is loading,
// regrowing or behind, it admits everything.
type Bloom struct {
	changes Changes
	trail   atomic.Pointer[Trail] // of the read that found nothing more to add

	mu      sync.RWMutex
	filter  *bloom.BloomFilter
	restart context.CancelFunc

	capacity, count uint
	cursor          string
}

// NewBloom returns a filter of the ids in changes. It admits everything until it has Run.
func NewBloom(changes Changes) *Bloom {
	b := &Bloom{changes: changes}
	b.reset(bloomFirstSize)
	return b
}

// Admits reports whether id may exist.
func (b *Bloom) Admits(r *Reader, id string) bool {
	b.mu.RLock()
	trail, known := b.trail.Load(), b.filter.TestString(id)
	b.mu.RUnlock()
	return known || trail == nil || !r.Current(trail)
}

// Run keeps the filter current until ctx ends.
func (b *Bloom) Run(ctx context.Context, views *Views) {
	for ctx.Err() == nil {
		turn, stop := context.WithCancel(ctx)
		b.mu.Lock()
		b.restart = stop
		b.mu.Unlock()
		views.Watch(turn, "bloom", b.catchUp, b.trail.Store)
		stop()
		b.mu.Lock()
		b.reset(b.roomy())
		b.mu.Unlock()
	}
}

// Regrow has the filter built again with room for twice its ids, so that it need not grow in a busy hour. It returns that room.
func (b *Bloom) Regrow() (capacity uint) {
	b.mu.RLock()
	defer b.mu.RUnlock()
	if b.restart != nil {
		b.restart()
	}
	return b.roomy()
}

func (b *Bloom) roomy() uint { return max(bloomFirstSize, 2*b.count) }

func (b *Bloom) catchUp(r *Reader) (more bool, _ error) {
	ids, next := b.changes.Since(r, b.cursor, bloomPage)
	b.mu.Lock()
	defer b.mu.Unlock()
	for _, id := range ids {
		if !b.filter.TestOrAddString(id) {
			b.count++
		}
	}
	if b.cursor = next; b.count > b.capacity {
		b.reset(4 * b.capacity)
		return true, nil
	}
	return len(ids) == bloomPage, nil
}

func (b *Bloom) reset(capacity uint) {
	b.trail.Store(nil)
	b.filter, b.capacity, b.count, b.cursor = bloom.NewWithEstimates(capacity, bloomFalseRate), capacity, 0, ""
}
