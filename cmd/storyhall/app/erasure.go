package app

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"sync"
	"time"

	"storyhall/internal/store"
	"storyhall/projections"
	"storyhall/projections/identity"
)

// purgeShare keeps a run of erasures from spending more than a tenth of the time rewriting the stores.
const purgeShare = 10

// forgetTheErased has this node drop its copy of each destroyed key, and then purge its derived stores of the digests
// by which those people were found. A file says how far the purges have come.
func (s *site) forgetTheErased(ctx context.Context) error {
	mark := filepath.Join(s.Data, "derived", "purged")
	purged, _ := os.ReadFile(mark) // without it, everything is purged again
	owed := make(chan string, 1)
	var purger sync.WaitGroup
	defer purger.Wait()
	defer close(owed)
	purger.Go(func() {
		for cursor := range owed {
			began := time.Now()
			err := s.purge(ctx)
			if err == nil {
				err = os.WriteFile(mark, []byte(cursor), 0o600)
			}
			if err != nil && ctx.Err() == nil {
				s.logger.Error("the derived stores could not be purged after an erasure; the next start tries again", "error", err)
			}
			select {
			case <-ctx.Done():
				return
			case <-time.After(purgeShare * time.Since(began)):
			}
		}
	})

	cursor := string(purged)
	s.views.Watch(ctx, "erasures", func(r *projections.Reader) (more bool, _ error) {
		var people []string
		people, cursor = identity.Forgotten.Since(r, cursor, 1000)
		for _, id := range people {
			s.vault.Forget(id)
		}
		if people != nil {
			select {
			case <-owed:
			default:
			}
			owed <- cursor
		}
		return people != nil, nil
	}, nil)
	return nil
}

func (s *site) purge(ctx context.Context) (err error) {
	for _, derived := range []store.Store{s.stateStore, s.viewStore} {
		if local, ok := derived.(*store.Pebble); ok {
			err = errors.Join(err, local.Purge(ctx))
		}
	}
	return err
}
