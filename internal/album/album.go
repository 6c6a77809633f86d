// Package album is an album, its tracks and its category as events leave them. The writer's state and the views
// both fold with it.
package album

import (
	"net/http"
	"slices"
	"time"

	"storyhall/events"
	"storyhall/internal/access"
	"storyhall/internal/problem"
	"storyhall/internal/terms"
)

// Refusals that commands and queries share.
var (
	ErrNoSuchAlbum    = problem.New(http.StatusNotFound, "no_such_album", "There is no such album.")
	ErrNoSuchTrack    = problem.New(http.StatusNotFound, "no_such_track", "There is no such track.")
	ErrNoSuchCategory = problem.New(http.StatusNotFound, "no_such_category", "There is no such category.")

	ErrNoSuchApplication = problem.New(http.StatusNotFound, "no_such_application", "No such application to be a creator is waiting.")
)

// Status is where an album or a track stands.
type Status string

// The statuses.
const (
	Draft       Status = "draft"
	InReview    Status = "in_review"
	Rejected    Status = "rejected"
	Scheduled   Status = "scheduled" // of a track that has passed review
	Published   Status = "published"
	Unpublished Status = "unpublished"
	Removed     Status = "removed"
)

// Proposal is an edit that listeners don't see, because it has not passed review.
type Proposal[E any] struct {
	Edit   E
	Status Status // InReview or Rejected
	Reason string `json:",omitempty"`
}

// Waits reports whether there is a proposal, and it has had no verdict.
func (p *Proposal[E]) Waits() bool { return p != nil && p.Status == InReview }

// Edit is where a proposal stands.
type Edit struct {
	Status Status `json:"status" enum:"in_review,rejected" doc:"Listeners see the version before the edit until it passes"`
	Reason string `json:"reason,omitempty" doc:"Why it was rejected"`
}

// Standing returns where the proposal stands, or the zero value if there is none.
func (p *Proposal[E]) Standing() Edit {
	if p == nil {
		return Edit{}
	}
	return Edit{p.Status, p.Reason}
}

// Album is an album. Its details and cover are those that listeners see, once it has been published.
type Album struct {
	events.AlbumDetails
	Cover    string                          `json:",omitempty"` // a key in the media store
	Proposed *Proposal[events.AlbumRevision] `json:",omitempty"`
	Terms    terms.Terms
	Owner    string
	Editors  []string `json:",omitempty"`
	Source   string   `json:",omitempty"`
	FeedGUID string   `json:",omitempty"`

	Status      Status
	Reason      string    `json:",omitempty"` // of a rejection or takedown
	Submitter   string    `json:",omitempty"` // who last asked for review
	PublishedAt time.Time `json:",omitzero"`  // for the first time
	ReleasedAt  time.Time `json:",omitzero"`  // of the latest track
	Tracks      int       `json:",omitempty"` // that are released
	AllTracks   int       `json:",omitempty"`
	Unclippable int       `json:",omitempty"` // tracks that can have no preview
}

// Apply folds in an events.AlbumChange.
func (a *Album) Apply(e *events.Event) {
	switch d := e.Data.(type) {
	case events.AlbumCreated:
		*a = Album{AlbumDetails: d.Details, Cover: d.Cover, Terms: d.Terms, Owner: d.Owner, Source: d.Source, FeedGUID: d.FeedGUID, Status: Draft}
	case events.AlbumFiled:
		a.Lang, a.Category, a.Tags = d.Lang, d.Category, d.Tags
		a.Finished, a.Private, a.Explicit = d.Finished, d.Private, d.Explicit
	case events.AlbumRevised:
		a.revise(d.AlbumRevision)
		a.Submitter = e.Actor
	case events.AlbumEditProposed:
		a.Proposed, a.Submitter = &Proposal[events.AlbumRevision]{Edit: d.AlbumRevision, Status: InReview}, e.Actor
	case events.AlbumEditApproved:
		a.revise(a.Proposed.Edit)
		a.Proposed = nil
	case events.AlbumEditRejected:
		a.Proposed = &Proposal[events.AlbumRevision]{a.Proposed.Edit, Rejected, d.Reason}
	case events.AlbumEditDropped:
		a.Proposed = nil
	case events.AlbumTermsChanged:
		a.Terms = d.Terms
	case events.AlbumSubmitted:
		a.Status, a.Reason, a.Submitter = InReview, "", e.Actor
	case events.AlbumPublished:
		if a.Status = Published; a.PublishedAt.IsZero() {
			a.PublishedAt = e.Time
		}
	case events.AlbumRejected:
		a.Status, a.Reason = Rejected, d.Reason
	case events.AlbumUnpublished:
		a.Status = Unpublished
	case events.AlbumTakenDown:
		a.Status, a.Reason, a.Proposed = Removed, d.Reason, nil
	case events.EditorJoined:
		a.Editors = append(slices.Clip(a.Editors), d.User)
	case events.EditorRemoved:
		a.Editors = slices.DeleteFunc(slices.Clone(a.Editors), func(user string) bool { return user == d.User })
	}
}

func (a *Album) revise(r events.AlbumRevision) {
	a.Title, a.Intro, a.Author, a.MovedTo, a.Cover = r.Title, r.Intro, r.Author, r.MovedTo, r.Cover
}

// Revision returns the part of the album that is reviewed.
func (a Album) Revision() events.AlbumRevision {
	return events.AlbumRevision{Title: a.Title, Intro: a.Intro, Author: a.Author, MovedTo: a.MovedTo, Cover: a.Cover}
}

// Latest returns the album as it will be if its proposed edit passes. That is for its staff alone.
func (a Album) Latest() Album {
	if a.Proposed != nil {
		a.revise(a.Proposed.Edit)
	}
	return a
}

// EditedBy reports whether the actor is the album's owner, one of its editors or an administrator.
func (a Album) EditedBy(actor access.Actor) bool {
	return actor.Owns(a.Owner) || slices.Contains(a.Editors, actor.ID)
}

// Listed reports whether anyone may find, see and buy the album.
func (a Album) Listed() bool { return a.Status == Published && !a.Private }

// Shows reports whether a listener may see the album. Buyers keep it until it is taken down.
func (a Album) Shows(s terms.Standing) bool {
	return a.Listed() || s.Staff || s.Any() && a.Status != Removed
}

// ShowsTrack reports whether a listener may know of one of the album's tracks.
func (a Album) ShowsTrack(t Track, s terms.Standing) bool {
	return s.Staff || t.Status == Published && a.Shows(s)
}

// Plays reports whether a listener may hear the whole of one of the album's tracks.
func (a Album) Plays(id string, t Track, s terms.Standing) bool {
	return s.Staff || a.ShowsTrack(t, s) && (s.Has(id) || a.Listed() && (t.Free || a.Terms.Opens(t.Number, s.Member)))
}

// WithoutPreview returns how many tracks can't have the free seconds that the terms promise.
func (a Album) WithoutPreview() int {
	if a.Terms.FreeSeconds == 0 || a.Terms.Access == terms.Free {
		return 0
	}
	return a.Unclippable
}

// Preview returns what anyone may hear of a track that does not play for them. It is never longer than the terms say.
func (a Album) Preview(t Track) (_ events.Audio, exists bool) {
	p := t.Preview
	return p.Audio, a.Listed() && t.Status == Published && p.Audio.Key != "" && p.Of == t.Audio.Key && p.Seconds <= a.Terms.FreeSeconds
}
