package sagas

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"storyhall/commands"
	"storyhall/commands/catalog"
	"storyhall/events"
	"storyhall/internal/media"
	"storyhall/internal/store"
)

// Previews: when an album's free seconds or a track's audio change, clip its start into a file of its own.
// Until that is done the track has no preview, or a shorter one.
func init() {
	after[events.AlbumTermsChanged](func(tx *commands.Tx, id string) error {
		if catalog.FreeSeconds(tx, id) > 0 && catalog.Albums.Get(tx, id).AllTracks > 0 {
			catalog.ClipPreviews.Request(tx, id, struct{}{})
		}
		return nil
	})
	clip := func(tx *commands.Tx, track string) error {
		if _, lacking := catalog.WantedPreview(tx, track); lacking {
			catalog.ClipPreviews.Request(tx, track, struct{}{})
		}
		return nil
	}
	after[events.TrackReleased](clip)
	after[events.TrackScheduled](clip)
	after[events.TrackEditApproved](clip)
}

// HandlePreviews has previews clipped. Each commits on its own, so a long album that is cut short goes on from there.
func HandlePreviews(e *Effects, library *media.Library) {
	Handle(e, catalog.ClipPreviews, Policy{Parallel: 4, Timeout: 6 * time.Hour}, func(ctx context.Context, job Job[struct{}]) (Report, error) {
		var tracks []string
		failures := e.Writer.Insist(ctx, func(tx *commands.Tx) error {
			if tracks = []string{job.Subject}; catalog.Albums.Has(tx, job.Subject) {
				tracks = slices.Collect(catalog.AllTracks.All(tx, job.Subject))
			}
			return nil
		})
		for _, member := range tracks {
			if err := clipPreview(ctx, e.Writer, library, store.ID(member)); err != nil && failures == nil {
				failures = fmt.Errorf("track %s: %w", store.ID(member), err)
			}
			if ctx.Err() != nil {
				return nil, errors.Join(failures, ctx.Err())
			}
		}
		return nil, failures
	})
}

func clipPreview(ctx context.Context, w *commands.Writer, library *media.Library, track string) error {
	var p events.Preview
	var lacking, kept bool
	err := w.Insist(ctx, func(tx *commands.Tx) error { p, lacking = catalog.WantedPreview(tx, track); return nil })
	if err != nil || !lacking {
		return err
	}
	if p.Audio, err = catalog.StorePreview(ctx, library, w.Now(), p); err != nil {
		return err
	}
	if err = w.Insist(ctx, func(tx *commands.Tx) error { kept = catalog.SetPreview(tx, track, p); return nil }); err == nil && !kept {
		library.Discard(ctx, p.Audio.Key)
	}
	return err
}
