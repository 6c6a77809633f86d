// Package album is an album and its tracks as events leave them. The writer's state and the views both fold with it.
package album

import (
	"net/http"
	"time"

	"storyhall/events"
	"storyhall/internal/problem"
	"storyhall/internal/terms"
)

// Refusals that commands and queries share.
var (
	ErrNoSuchAlbum = problem.New(http.StatusNotFound, "no_such_album", "There is no such album.")
	ErrNoSuchTrack = problem.New(http.StatusNotFound, "no_such_track", "There is no such track.")
)

// Status is where an album or a track stands.
type Status string

// The statuses.
const (
	Draft       Status = "draft"
	InReview    Status = "in_review"
	Rejected    Status = "rejected"
	Published   Status = "published"
	Unpublished Status = "unpublished"
	Removed     Status = "removed"
)

// Album is an album.
type Album struct {
	events.AlbumDetails
	Terms       terms.Terms
	Owner       string
	Status      Status
	Reason      string    `json:",omitempty"` // of a rejection or takedown
	PublishedAt time.Time `json:",omitzero"`  // for the first time
	Tracks      int       `json:",omitempty"` // that are released
}

// Apply folds in an events.AlbumChange.
func (a *Album) Apply(e *events.Event) {
	switch d := e.Data.(type) {
	case events.AlbumCreated:
		*a = Album{AlbumDetails: d.Details, Terms: d.Terms, Owner: d.Owner, Status: Draft}
	case events.AlbumSubmitted:
		a.Status, a.Reason = InReview, ""
	case events.AlbumPublished:
		if a.Status = Published; a.PublishedAt.IsZero() {
			a.PublishedAt = e.Time
		}
	case events.AlbumRejected:
		a.Status, a.Reason = Rejected, d.Reason
	case events.AlbumUnpublished:
		a.Status = Unpublished
	case events.AlbumTakenDown:
		a.Status, a.Reason = Removed, d.Reason
	}
}

// Listed reports whether anyone may find, see and buy the album.
func (a Album) Listed() bool { return a.Status == Published }

// Shows reports whether a listener may see the album. Buyers keep it until it is taken down.
func (a Album) Shows(s terms.Standing) bool {
	return a.Listed() || s.Staff || s.Any() && a.Status != Removed
}

// Plays reports whether a listener may hear the whole of one of the album's tracks.
func (a Album) Plays(id string, t Track, s terms.Standing) bool {
	return s.Staff || t.Status == Published && a.Shows(s) && (s.Has(id) || a.Listed() && a.Terms.Opens(t.Number, s.Member))
}

// Track is a track.
type Track struct {
	events.TrackAdded
	Status Status
	Reason string `json:",omitempty"`
	Number int    `json:",omitempty"` // its place among the released tracks, from 1
}
