package listening

import (
	"cmp"
	"net/http"

	"storyhall/commands"
	"storyhall/events"
	"storyhall/internal/playqueue"
	"storyhall/internal/problem"
	"storyhall/internal/store"
)

// ErrQueueFull refuses one track too many.
var ErrQueueFull = problem.New(http.StatusConflict, "queue_full", "The queue is full. Take something out first.")

var queues = store.NewDocs[playqueue.Queue](commands.Schema, "play-queue")

func init() {
	commands.Fold(func(s *commands.State, e *events.Event, _ events.QueueChange) {
		before := queues.Get(s, e.Subject)
		if after := before.After(e); len(before)+len(after) > 0 {
			queues.Put(s, e.Subject, after)
		}
	})
}

// QueueTrack puts a track in the caller's queue, or moves it.
type QueueTrack struct {
	Track  string `path:"track_id" json:"-"`
	Before string `json:"before" required:"false" maxLength:"64" doc:"The queued track to put it in front of; by default it goes last"`
}

// Queue decides QueueTrack.
func Queue(tx *commands.Tx, c QueueTrack) error {
	if _, err := trackOwner(tx, c.Track); err != nil {
		return err
	}
	if q := queues.Get(tx, tx.Actor.ID); len(q) >= playqueue.Longest && q.Index(c.Track) < 0 {
		return ErrQueueFull
	}
	tx.Emit(tx.Actor.ID, events.TrackQueued(c))
	return nil
}

// InQueue names a track in the caller's queue, or all of it.
type InQueue struct {
	Track string `path:"track_id" json:"-"`
}

// Unqueue decides InQueue.
func Unqueue(tx *commands.Tx, c InQueue) error {
	if q := queues.Get(tx, tx.Actor.ID); q.Index(c.Track) >= 0 || c.Track == "" && len(q) > 0 {
		tx.Emit(tx.Actor.ID, events.TrackUnqueued(c))
	}
	return nil
}

// SetPlayer replaces the caller's settings for an album.
type SetPlayer struct {
	Album string `path:"id" json:"-"`
	events.PlayerSettings
}

// Set decides SetPlayer.
func Set(tx *commands.Tx, c SetPlayer) error {
	if _, err := albumOwner(tx, c.Album); err != nil {
		return err
	}
	c.SpeedPercent = cmp.Or(c.SpeedPercent, 100)
	tx.Emit(tx.Actor.ID, events.PlayerSet{Album: c.Album, Settings: c.PlayerSettings})
	return nil
}
