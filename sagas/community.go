package sagas

import (
	"context"
	"errors"
	"time"

	"storyhall/commands"
	"storyhall/commands/community"
	"storyhall/events"
	"storyhall/internal/media"
	"storyhall/internal/post"
)

// Community: delete the photos that no post has, sweep up after an erasure, and let no refund leave its points.
func init() {
	onTimer(community.PhotoDue, community.ExpirePhoto)
	on(func(tx *commands.Tx, user string, d events.PhotosReleased) error {
		community.DeletePhotos.Request(tx, user, d.Photos)
		return nil
	})
	after[events.PersonErased](community.Sweep)
	onTimer(community.SweepDue, community.Sweep)
	after[events.RefundRequested](community.TakeBackPoints)
}

// HandlePhotos has photos deleted.
func HandlePhotos(e *Effects, files media.Store) {
	Handle(e, community.DeletePhotos, Policy{Parallel: 2, Timeout: 10 * time.Minute, Removes: true}, func(ctx context.Context, job Job[[]string]) (Report, error) {
		for _, id := range job.Payload {
			large, small := post.PhotoKeys(id)
			if err := errors.Join(files.Delete(ctx, large), files.Delete(ctx, small)); err != nil {
				return nil, err
			}
		}
		return nil, nil
	})
}
