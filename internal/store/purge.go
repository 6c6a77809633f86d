package store

import (
	"context"

	"github.com/cockroachdb/pebble/v2"
)

// Purge rewrites the store's files, so that none holds what has been deleted.
func (p *Pebble) Purge(ctx context.Context) error {
	if err := p.db.Flush(); err != nil {
		return err
	}
	return p.db.Compact(ctx, nil, []byte{0xff}, false)
}

// unrecycled deletes old write-ahead logs, which Pebble would otherwise keep, contents and all, to write over later.
// Pebble leaves that out only for its archiving cleaner, so this one embeds that, beneath the cleaner that deletes.
type unrecycled struct {
	pebble.DeleteCleaner
	archiving
}

type archiving struct{ pebble.ArchiveCleaner }
