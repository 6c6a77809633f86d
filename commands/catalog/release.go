package catalog

import (
	"cmp"
	"time"

	"storyhall/commands"
	"storyhall/commands/review"
	"storyhall/events"
	"storyhall/internal/album"
	"storyhall/internal/markdown"
)

// ReleaseTimer fires when a scheduled track's time has come.
const ReleaseTimer commands.Timer = "track-release"

const trackKind = "track"

func init() {
	review.Register(review.Kind{
		Name:    trackKind,
		Content: trackContent,
		Pass: func(tx *commands.Tx, id string) error {
			if t := Tracks.Get(tx, id); t.Status == album.InReview {
				Release(tx, id)
			} else if t.Proposed.Waits() {
				tx.Emit(id, events.TrackEditApproved{})
			}
			return nil
		},
		Reject: func(tx *commands.Tx, id, reason string) error {
			if t := Tracks.Get(tx, id); t.Status == album.InReview {
				tx.Emit(id, events.TrackRejected{Reason: reason})
			} else if t.Proposed.Waits() {
				tx.Emit(id, events.TrackEditRejected{Reason: reason})
			}
			return nil
		},
	})
}

// trackContent leaves out the files that have passed before, so that a new title does not have hours of audio heard again.
func trackContent(tx *commands.Tx, id string) review.Content {
	t, a, err := openTrack(tx, id)
	if err != nil {
		return review.Content{}
	}
	var passed events.TrackAdded
	if t.Passed() {
		passed = t.TrackAdded
	}
	t = t.Latest()
	content := review.Content{Author: cmp.Or(t.Submitter, a.Owner), Album: t.Album, Texts: present(t.Title, markdown.ForReview(t.Notes))}
	for _, chapter := range t.Chapters {
		content.Texts = append(content.Texts, chapter.Title)
	}
	if t.Cover != passed.Cover {
		content.Images = present(t.Cover)
	}
	if t.Transcript != passed.Transcript {
		content.Transcripts = present(t.Transcript)
	}
	if t.Audio != passed.Audio {
		content.Audio = []events.Audio{t.Audio}
	}
	return content
}

// Release shows a track that has passed review to listeners, or holds it back until its time.
func Release(tx *commands.Tx, id string) {
	t := Tracks.Get(tx, id)
	if t.ReleaseAt.Truncate(time.Millisecond).After(tx.Now) {
		if t.Status != album.Scheduled {
			tx.Emit(id, events.TrackScheduled{Album: t.Album})
		}
		ReleaseTimer.Set(tx, id, t.ReleaseAt)
	} else if t.Status != album.Published {
		ReleaseTimer.Cancel(tx, id)
		tx.Emit(id, events.TrackReleased{Album: t.Album, Number: t.Number})
	}
}

// LastOrder returns when the latest order for an album or its tracks was placed, or the zero time. The orders set it.
var LastOrder func(tx *commands.Tx, album string) time.Time

// recallWithin is how long a new track can be taken back from those who bought its album before it came out.
const recallWithin = 24 * time.Hour

// bought reports whether buyers have a claim to a track.
func bought(tx *commands.Tx, t album.Track) bool {
	if t.Status != album.Published {
		return false
	}
	last := LastOrder(tx, t.Album)
	return !last.IsZero() && (!last.Before(t.ReleasedAt) || tx.Now.Sub(t.ReleasedAt) > recallWithin)
}

// ReleaseOnTime answers ReleaseTimer.
func ReleaseOnTime(tx *commands.Tx, id string) error {
	if t, _, err := openTrack(tx, id); err == nil && t.Status == album.Scheduled {
		Release(tx, id)
	}
	return nil
}
