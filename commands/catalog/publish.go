package catalog

import (
	"cmp"
	"net/http"

	"storyhall/commands"
	"storyhall/commands/review"
	"storyhall/events"
	"storyhall/internal/album"
	"storyhall/internal/markdown"
	"storyhall/internal/problem"
)

// ErrWasPublished refuses to delete an album that listeners have seen.
var ErrWasPublished = problem.New(http.StatusConflict, "was_published", "An album that has been published can only be unpublished.")

const albumKind = "album"

func init() {
	review.Register(review.Kind{
		Name: albumKind,
		Content: func(tx *commands.Tx, id string) review.Content {
			a := Albums.Get(tx, id)
			if a.Proposed.Waits() {
				a = a.Latest()
			}
			return review.Content{
				Author: cmp.Or(a.Submitter, a.Owner), Album: id,
				Texts: present(a.Title, markdown.ForReview(a.Intro), a.Author, a.MovedTo), Images: present(a.Cover),
			}
		},
		Pass: func(tx *commands.Tx, id string) error {
			return conclude(tx, id, events.AlbumEditApproved{}, events.AlbumPublished{})
		},
		Reject: func(tx *commands.Tx, id, reason string) error {
			return conclude(tx, id, events.AlbumEditRejected{Reason: reason}, events.AlbumRejected{Reason: reason})
		},
	})
}

func present(all ...string) (some []string) {
	for _, s := range all {
		if s != "" {
			some = append(some, s)
		}
	}
	return some
}

// conclude applies a verdict to whichever of the album and its edit still wait for one.
func conclude(tx *commands.Tx, id string, onEdit, onAlbum events.AlbumChange) error {
	a := Albums.Get(tx, id)
	if a.Proposed.Waits() {
		tx.Emit(id, onEdit)
	}
	if a.Status == album.InReview {
		tx.Emit(id, onAlbum)
	}
	return nil
}

// withdrawIfIdle ends an album's review if nothing waits for the verdict.
func withdrawIfIdle(tx *commands.Tx, id string) {
	if a := Albums.Get(tx, id); a.Status != album.InReview && !a.Proposed.Waits() {
		review.Withdraw(tx, albumKind, id)
	}
}

// OneAlbum names the album of a command that needs nothing more.
type OneAlbum struct {
	ID string `path:"id" json:"-"`
}

// Outcome is where a command left an album or a track.
type Outcome struct {
	Status album.Status `json:"status"`
	Reason string       `json:"reason,omitempty" doc:"Why it was rejected or removed"`
	Edit   album.Edit   `json:"edit,omitzero"`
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

// Unpublish hides an album from all but its buyers.
func Unpublish(tx *commands.Tx, c OneAlbum) (Outcome, error) {
	if status := Albums.Get(tx, c.ID).Status; status == album.Published || status == album.InReview {
		unpublish(tx, c.ID)
	}
	return outcome(tx, c.ID)
}

func unpublish(tx *commands.Tx, id string) {
	tx.Emit(id, events.AlbumUnpublished{})
	withdrawIfIdle(tx, id)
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
		withdrawIfIdle(tx, c.ID)
	}
	return outcome(tx, c.ID)
}

func outcome(tx *commands.Tx, id string) (Outcome, error) {
	err := tx.Settle()
	a := Albums.Get(tx, id)
	return Outcome{a.Status, a.Reason, a.Proposed.Standing()}, err
}
