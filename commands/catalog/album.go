// Package catalog decides about albums and their tracks.
package catalog

import (
	"net/http"
	"strings"

	"storyhall/commands"
	"storyhall/commands/review"
	"storyhall/events"
	"storyhall/internal/album"
	"storyhall/internal/problem"
	"storyhall/internal/store"
	"storyhall/internal/terms"
)

// ErrTakenDown refuses to change an album that a moderator has removed.
var ErrTakenDown = problem.New(http.StatusConflict, "taken_down", "A moderator has taken this album down.")

// Albums holds the albums.
var Albums = store.NewDocs[album.Album](commands.Schema, "album")

// AlbumOwner admits the owner of the album that the route names.
var AlbumOwner = commands.OwnerOf("album", func(tx *commands.Tx, id string) (string, error) {
	a, found := Albums.Find(tx, id)
	if !found {
		return "", album.ErrNoSuchAlbum
	}
	return a.Owner, nil
})

const albumKind = "album"

func init() {
	commands.Fold(func(s *commands.State, e *events.Event, _ events.AlbumChange) { Albums.Edit(s, e.Subject).Apply(e) })

	review.Register(review.Kind{
		Name: albumKind,
		Content: func(tx *commands.Tx, id string) review.Content {
			a := Albums.Get(tx, id)
			return review.Content{Author: a.Owner, Texts: []string{a.Title, a.Intro, a.Author}}
		},
		Pass: func(tx *commands.Tx, id string) error { return conclude(tx, id, events.AlbumPublished{}) },
		Reject: func(tx *commands.Tx, id, reason string) error {
			return conclude(tx, id, events.AlbumRejected{Reason: reason})
		},
	})
}

// CreateAlbum makes a draft.
type CreateAlbum struct {
	events.AlbumDetails
	terms.Terms
}

// Create decides CreateAlbum.
func Create(tx *commands.Tx, c CreateAlbum) (commands.Created, error) {
	if c.Title = strings.TrimSpace(c.Title); c.Title == "" {
		return commands.Created{}, problem.ErrInvalid.Withf("An album needs a title.")
	}
	offered, err := c.Checked()
	if err != nil {
		return commands.Created{}, err
	}
	id := tx.NewID()
	tx.Emit(id, events.AlbumCreated{Owner: tx.Actor.ID, Details: c.AlbumDetails, Terms: offered})
	return commands.Created{ID: id}, nil
}

// OneAlbum names the album of a command that needs nothing more.
type OneAlbum struct {
	ID string `path:"id" json:"-"`
}

// Outcome is where a command left an album.
type Outcome struct {
	Status album.Status `json:"status"`
	Reason string       `json:"reason,omitempty" doc:"Why it was rejected or removed"`
}

// Publish sends an album to review, which publishes it if it passes.
func Publish(tx *commands.Tx, c OneAlbum) (Outcome, error) {
	switch Albums.Get(tx, c.ID).Status {
	case album.Removed:
		return Outcome{}, ErrTakenDown
	case album.Draft, album.Rejected, album.Unpublished:
		tx.Emit(c.ID, events.AlbumSubmitted{})
		review.Request(tx, albumKind, c.ID)
	}
	return outcome(tx, c.ID)
}

// conclude acts on a verdict, unless the album no longer waits for one.
func conclude(tx *commands.Tx, id string, verdict events.AlbumChange) error {
	if Albums.Get(tx, id).Status == album.InReview {
		tx.Emit(id, verdict)
	}
	return nil
}

// Unpublish hides an album from all but its buyers.
func Unpublish(tx *commands.Tx, c OneAlbum) (Outcome, error) {
	if status := Albums.Get(tx, c.ID).Status; status == album.Published || status == album.InReview {
		tx.Emit(c.ID, events.AlbumUnpublished{})
	}
	return outcome(tx, c.ID)
}

// TakeDownAlbum removes an album for good, from its buyers too.
type TakeDownAlbum struct {
	OneAlbum
	Reason string `json:"reason" minLength:"1" maxLength:"500"`
}

// TakeDown decides TakeDownAlbum.
func TakeDown(tx *commands.Tx, c TakeDownAlbum) (Outcome, error) {
	a, found := Albums.Find(tx, c.ID)
	if !found {
		return Outcome{}, album.ErrNoSuchAlbum
	}
	if a.Status != album.Removed {
		tx.Emit(c.ID, events.AlbumTakenDown{Reason: c.Reason})
	}
	return outcome(tx, c.ID)
}

func outcome(tx *commands.Tx, id string) (Outcome, error) {
	err := tx.Settle()
	a := Albums.Get(tx, id)
	return Outcome{a.Status, a.Reason}, err
}
