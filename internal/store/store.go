// Package store keeps what is derived from the log: documents and sorted sets, with the checkpoint that they reflect.
// The writer's state and the views are both made of these.
package store

import (
	"context"
	"errors"
	"fmt"

	"storyhall/events/log"
)

// ErrMoved says that a space is no longer at the checkpoint from which changes were made.
var ErrMoved = errors.New("the checkpoint has moved")

// Store is an engine. It holds spaces, each with its own keys and checkpoint. Every one passes storetest.Run.
type Store interface {
	// Get returns a document, or nil.
	Get(ctx context.Context, space, key string) ([]byte, error)
	// Members returns a part of a set, in byte order.
	Members(ctx context.Context, space, set string, r Range) ([]string, error)
	// Checkpoint returns how far the space has come.
	Checkpoint(ctx context.Context, space string) (log.Checkpoint, error)
	// Apply makes the changes and moves the checkpoint, all at once or, with ErrMoved, not at all.
	// No two changes are to the same document or member. It must not keep them.
	Apply(ctx context.Context, space string, from, to log.Checkpoint, changes []Change) error
	// Drop deletes a space.
	Drop(ctx context.Context, space string) error
}

// Change writes or deletes a document or, if it has a member, adds that to or removes it from a set.
type Change struct {
	Key    string
	Member string
	Value  []byte
	Delete bool
}

// Range selects members of a set.
type Range struct {
	After      string // start just past this member, in the direction of reading; empty for the very start
	Descending bool
	Limit      int
}

// Schema names a family of documents and sets that share a checkpoint.
type Schema struct {
	Name    string
	Version int // raise it when a change needs the data built again
	// HotDocs, if set, replaces hotDocs.
	HotDocs int
	names   map[string]bool
}

func (s *Schema) claim(name string) string {
	if s.names[name] {
		panic(fmt.Sprintf("store: %s has two of %s", s.Name, name))
	}
	if s.names == nil {
		s.names = map[string]bool{}
	}
	s.names[name] = true
	return name + "/"
}

// Reader is anything that documents and sets can be read through.
type Reader interface {
	Source(*Schema) Source
}

// Source reads the data of one schema. It deals with the store's errors itself, so that those who read need not.
type Source interface {
	Doc(key string) []byte
	Members(set string, r Range) []string
	Fail(error)
}
