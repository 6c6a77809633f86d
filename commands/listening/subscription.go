package listening

import (
	"net/http"

	"storyhall/commands"
	"storyhall/commands/site"
	"storyhall/events"
	"storyhall/internal/problem"
	"storyhall/internal/store"
)

const mostSubscriptions = 2000

// ErrTooManySubscriptions refuses one subscription too many.
var ErrTooManySubscriptions = problem.New(http.StatusConflict, "too_many_subscriptions", "You have as many subscriptions as one may have.")

var (
	// Subscribers holds the users who subscribe to each album.
	Subscribers   = store.NewSets(commands.Schema, "subscribers")
	subscriptions = store.NewDocs[map[string]bool](commands.Schema, "subscriptions") // each user's albums
)

func init() {
	commands.Fold(func(s *commands.State, e *events.Event, d events.AlbumSubscribed) {
		albums := subscriptions.Edit(s, e.Subject)
		if *albums == nil {
			*albums = map[string]bool{}
		}
		(*albums)[d.Album] = true
		Subscribers.Add(s, d.Album, e.Subject)
	})
	commands.Fold(func(s *commands.State, e *events.Event, d events.AlbumUnsubscribed) {
		delete(*subscriptions.Edit(s, e.Subject), d.Album)
		Subscribers.Remove(s, d.Album, e.Subject)
	})
	commands.Fold(func(s *commands.State, e *events.Event, _ events.PersonErased) {
		for album := range subscriptions.Get(s, e.Subject) {
			Subscribers.Remove(s, album, e.Subject)
		}
		subscriptions.Delete(s, e.Subject)
	})
}

// OneAlbum names the album of a command that needs nothing more.
type OneAlbum struct {
	ID string `path:"id" json:"-"`
}

// Subscribe has the caller hear of an album's new tracks.
func Subscribe(tx *commands.Tx, c OneAlbum) error {
	mine := subscriptions.Get(tx, tx.Actor.ID)
	switch _, err := albumOwner(tx, c.ID); {
	case err != nil || mine[c.ID]:
		return err
	case len(mine) >= mostSubscriptions:
		return ErrTooManySubscriptions
	}
	tx.Emit(tx.Actor.ID, events.AlbumSubscribed{Album: c.ID, Day: site.Settings(tx).Day(tx.Now)})
	return nil
}

// Unsubscribe ends the caller's subscription, if there is one.
func Unsubscribe(tx *commands.Tx, c OneAlbum) error {
	if subscriptions.Get(tx, tx.Actor.ID)[c.ID] {
		tx.Emit(tx.Actor.ID, events.AlbumUnsubscribed{Album: c.ID})
	}
	return nil
}

// SeeNewTracks takes the marks off an album's new tracks.
func SeeNewTracks(tx *commands.Tx, c OneAlbum) error {
	if subscriptions.Get(tx, tx.Actor.ID)[c.ID] {
		tx.Emit(tx.Actor.ID, events.NewTracksSeen{Album: c.ID})
	}
	return nil
}
