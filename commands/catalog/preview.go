package catalog

import (
	"context"
	"io"
	"path"
	"time"

	"storyhall/commands"
	"storyhall/events"
	"storyhall/internal/album"
	"storyhall/internal/audio"
	"storyhall/internal/ids"
	"storyhall/internal/media"
	"storyhall/internal/terms"
)

// ClipPreviews cuts the previews that its subject, an album or a track, lacks.
const ClipPreviews commands.Effect[struct{}] = "catalog.clip"

// FreeSeconds returns how long an album's previews are, or 0 if it needs none.
func FreeSeconds(tx *commands.Tx, id string) int {
	if a := Albums.Get(tx, id); a.Terms.Access != terms.Free && a.Status != album.Removed {
		return a.Terms.FreeSeconds
	}
	return 0
}

// WantedPreview returns the preview that a track should have and lacks, as yet without its audio.
func WantedPreview(tx *commands.Tx, id string) (_ events.Preview, lacking bool) {
	t := Tracks.Get(tx, id)
	wanted := events.Preview{Of: t.Audio.Key, Seconds: FreeSeconds(tx, t.Album)}
	return wanted, wanted.Seconds > 0 && t.Passed() && t.Clippable() && (t.Preview.Of != wanted.Of || t.Preview.Seconds != wanted.Seconds)
}

// SetPreview gives a track a preview, unless its audio or its terms have changed since that was wanted.
// It reports whether the track has it.
func SetPreview(tx *commands.Tx, id string, p events.Preview) bool {
	if wanted, lacking := WantedPreview(tx, id); lacking && wanted.Of == p.Of && wanted.Seconds == p.Seconds {
		tx.Emit(id, events.TrackClipped{Preview: p})
	}
	return Tracks.Get(tx, id).Preview == p
}

// StorePreview clips a wanted preview into a file of its own, and returns its audio.
func StorePreview(ctx context.Context, library *media.Library, now time.Time, p events.Preview) (events.Audio, error) {
	whole, size, err := library.Open(ctx, p.Of)
	if err != nil {
		return events.Audio{}, err
	}
	defer whole.Close()
	var length time.Duration
	from, to := io.Pipe()
	failure := make(chan error, 1)
	go func() {
		var err error
		length, err = audio.Clip(to, whole, size, time.Duration(p.Seconds)*time.Second)
		to.CloseWithError(err)
		failure <- err
	}()
	clip := events.Audio{Key: ids.New(now) + "/preview" + path.Ext(p.Of)}
	clip.Bytes, err = storeFile(ctx, library, clip.Key, from, MaxAudioBytes)
	from.CloseWithError(err)
	if cause := <-failure; cause != nil {
		return events.Audio{}, cause
	}
	clip.DurationMS = length.Milliseconds()
	return clip, err
}
