// Package watermark publishes how far something has come, for others to wait on.
package watermark

import (
	"context"
	"sync"
	"sync/atomic"
)

// Mark is a position in the log. Its zero value is at zero.
type Mark struct {
	position atomic.Uint64
	mu       sync.Mutex
	moved    chan struct{} // nil while nobody waits
}

// Get returns the position.
func (m *Mark) Get() uint64 { return m.position.Load() }

// Set moves the mark and wakes those who wait.
func (m *Mark) Set(position uint64) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.position.Store(position)
	if m.moved != nil {
		close(m.moved)
		m.moved = nil
	}
}

// Wait returns once the mark has reached position, or with the context's error.
func (m *Mark) Wait(ctx context.Context, position uint64) error {
	for {
		m.mu.Lock()
		if m.Get() >= position {
			m.mu.Unlock()
			return nil
		}
		if m.moved == nil {
			m.moved = make(chan struct{})
		}
		moved := m.moved
		m.mu.Unlock()

		select {
		case <-moved:
		case <-ctx.Done():
			return ctx.Err()
		}
	}
}
