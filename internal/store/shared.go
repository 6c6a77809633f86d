package store

import (
	"context"
	"time"

	"github.com/cespare/xxhash/v2"

	"storyhall/events/log"
)

// Shared is a store that other nodes change too, and that may lose what it held, as Redis does when it is flushed.
type Shared interface {
	Store
	// Within returns the same store, whose reads fail with ErrMoved unless their space's position is within the
	// bounds. It asks for those before each read.
	Within(bounds func() (least, most uint64)) Store
	// Since returns what has been applied to a space after a position, waiting a while if nothing has.
	// It fails with ErrMoved if it no longer knows all of that.
	Since(ctx context.Context, space string, position uint64, wait time.Duration) (Progress, error)
}

// Progress is what others have applied to a space. Its zero value says that they have applied nothing.
type Progress struct {
	To     log.Checkpoint
	Prints []uint32 // of the documents and sets that changed
}

// Print stands for a document's or set's key, and is the same on every node.
func Print(key string) uint32 { return uint32(xxhash.Sum64String(key)) }
