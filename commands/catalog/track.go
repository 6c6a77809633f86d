package catalog

import (
	"storyhall/commands"
	"storyhall/commands/review"
	"storyhall/events"
	"storyhall/internal/album"
	"storyhall/internal/store"
)

// Tracks holds the tracks.
var Tracks = store.NewDocs[album.Track](commands.Schema, "track")

const trackKind = "track"

func init() {
	commands.Fold(func(s *commands.State, e *events.Event, d events.TrackAdded) {
		Tracks.Put(s, e.Subject, album.Track{TrackAdded: d, Status: album.InReview})
	})
	commands.Fold(func(s *commands.State, e *events.Event, d events.TrackReleased) {
		t := Tracks.Edit(s, e.Subject)
		t.Status, t.Number = album.Published, d.Number
		Albums.Edit(s, d.Album).Tracks++
	})
	commands.Fold(func(s *commands.State, e *events.Event, d events.TrackRejected) {
		t := Tracks.Edit(s, e.Subject)
		t.Status, t.Reason = album.Rejected, d.Reason
	})

	review.Register(review.Kind{
		Name: trackKind,
		Content: func(tx *commands.Tx, id string) review.Content {
			t := Tracks.Get(tx, id)
			return review.Content{Author: Albums.Get(tx, t.Album).Owner, Texts: []string{t.Title}, Audio: []events.Audio{t.Audio}}
		},
		Pass: func(tx *commands.Tx, id string) error {
			t := Tracks.Get(tx, id)
			tx.Emit(id, events.TrackReleased{Album: t.Album, Number: Albums.Get(tx, t.Album).Tracks + 1})
			return nil
		},
		Reject: func(tx *commands.Tx, id, reason string) error {
			tx.Emit(id, events.TrackRejected{Reason: reason})
			return nil
		},
	})
}

// AddedTrack is a new track, and where review left it.
type AddedTrack struct {
	ID string `json:"id"`
	Outcome
}

// AddTrack puts a track whose audio is already stored at the end of an album.
func AddTrack(tx *commands.Tx, track events.TrackAdded) (AddedTrack, error) {
	if Albums.Get(tx, track.Album).Status == album.Removed {
		return AddedTrack{}, ErrTakenDown
	}
	id := tx.NewID()
	tx.Emit(id, track)
	review.Request(tx, trackKind, id)
	err := tx.Settle()
	t := Tracks.Get(tx, id)
	return AddedTrack{id, Outcome{t.Status, t.Reason}}, err
}
