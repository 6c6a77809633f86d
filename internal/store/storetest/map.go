package storetest

import (
	"context"
	"maps"
	"slices"
	"strings"
	"sync"

	"storyhall/events/log"
	"storyhall/internal/store"
)

// Map is a store for tests, which can copy it and look into it. Its zero value is empty.
type Map struct {
	mu     sync.Mutex
	spaces map[string]space
}

type space struct {
	at      log.Checkpoint
	entries map[string]string // a document's key, or a set's name, a zero byte and a member
}

// Clone returns a copy.
func (m *Map) Clone() *Map {
	m.mu.Lock()
	defer m.mu.Unlock()
	clone := &Map{spaces: map[string]space{}}
	for name, s := range m.spaces {
		clone.spaces[name] = space{s.at, maps.Clone(s.entries)}
	}
	return clone
}

// Contents returns every document and member, by space.
func (m *Map) Contents() map[string]map[string]string {
	contents := map[string]map[string]string{}
	for name, s := range m.Clone().spaces {
		if len(s.entries) > 0 {
			contents[name] = s.entries
		}
	}
	return contents
}

// Get implements store.Store.
func (m *Map) Get(_ context.Context, name, key string) ([]byte, error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if value, ok := m.spaces[name].entries[key]; ok {
		return []byte(value), nil
	}
	return nil, nil
}

// Members implements store.Store.
func (m *Map) Members(_ context.Context, name, set string, r store.Range) (members []string, _ error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	for key := range m.spaces[name].entries {
		member, ok := strings.CutPrefix(key, set+"\x00")
		if ok && member != r.After && (r.After == "" || member < r.After == r.Descending) {
			members = append(members, member)
		}
	}
	if slices.Sort(members); r.Descending {
		slices.Reverse(members)
	}
	return members[:min(len(members), r.Limit)], nil
}

// Checkpoint implements store.Store.
func (m *Map) Checkpoint(_ context.Context, name string) (log.Checkpoint, error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	return m.spaces[name].at, nil
}

// Apply implements store.Store.
func (m *Map) Apply(_ context.Context, name string, from, to log.Checkpoint, changes []store.Change) error {
	m.mu.Lock()
	defer m.mu.Unlock()
	s := m.spaces[name]
	if s.at != from {
		return store.ErrMoved
	}
	if s.at = to; s.entries == nil {
		s.entries = map[string]string{}
	}
	for _, c := range changes {
		if c.Member != "" {
			c.Key += "\x00" + c.Member
		}
		if s.entries[c.Key] = string(c.Value); c.Delete {
			delete(s.entries, c.Key)
		}
	}
	if m.spaces == nil {
		m.spaces = map[string]space{}
	}
	m.spaces[name] = s
	return nil
}

// Drop implements store.Store.
func (m *Map) Drop(_ context.Context, name string) error {
	m.mu.Lock()
	defer m.mu.Unlock()
	delete(m.spaces, name)
	return nil
}
