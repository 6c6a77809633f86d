package sagas

import (
	"context"
	"time"

	"storyhall/commands"
	"storyhall/commands/catalog"
	"storyhall/events"
	"storyhall/internal/media"
)

// Unused files: a while after a track may have let go of a file, delete those of its album that no track has.
func init() {
	after[events.TrackRevised](catalog.PlanSweepAfterEdit)
	after[events.TrackEditProposed](catalog.PlanSweepAfterEdit)
	after[events.TrackEditApproved](catalog.PlanSweepAfterEdit)
	after[events.TrackEditDropped](catalog.PlanSweepAfterEdit)
	after[events.TrackClipped](catalog.PlanSweepAfterEdit)
	on(func(tx *commands.Tx, _ string, d events.TrackDeleted) error {
		catalog.PlanSweep(tx, d.Album)
		return nil
	})
	after[events.AlbumDeleted](func(tx *commands.Tx, album string) error { catalog.PlanSweep(tx, album); return nil })

	onTimer(catalog.SweepDue, catalog.Sweep)
	on(func(tx *commands.Tx, album string, d events.FilesReleased) error {
		catalog.DeleteFiles.Request(tx, album, d.Keys)
		return nil
	})
}

// HandleUnusedFiles has them deleted.
func HandleUnusedFiles(e *Effects, files media.Store) {
	Handle(e, catalog.DeleteFiles, Policy{Parallel: 2, Timeout: 10 * time.Minute, Removes: true}, func(ctx context.Context, job Job[[]string]) (Report, error) {
		for _, key := range job.Payload {
			if err := files.Delete(ctx, key); err != nil {
				return nil, err
			}
		}
		return nil, nil
	})
}
