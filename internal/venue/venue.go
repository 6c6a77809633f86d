// Package venue is a venue and its vouchers as events leave them. The writer's state and the views both fold with it.
package venue

import (
	"net/http"
	"strings"
	"time"
	"unicode"

	"storyhall/events"
	"storyhall/internal/access"
	"storyhall/internal/album"
	"storyhall/internal/problem"
	"storyhall/internal/settings"
)

// ErrNoSuchVenue refuses a venue that does not exist, or that the caller may not see.
var ErrNoSuchVenue = problem.New(http.StatusNotFound, "no_such_venue", "There is no such venue.")

// MostPhotos is how many photos a venue may have.
const MostPhotos = 12

// Status is where a venue stands.
type Status = album.Status

// The statuses.
const (
	InReview         = album.InReview
	Rejected         = album.Rejected
	Published        = album.Published
	Closed    Status = "closed"
	Removed          = album.Removed
)

// Venue is a venue. Its version is the one that the public sees, once it has been published.
type Venue struct {
	events.VenueVersion
	Proposed *album.Proposal[events.VenueVersion] `json:",omitempty"`

	Owner       string
	Status      Status
	Reason      string    `json:",omitempty"` // of a rejection or takedown
	Submitter   string    `json:",omitempty"` // who last edited it
	PublishedAt time.Time `json:",omitzero"`
}

// Apply folds in an events.VenueChange.
func (v *Venue) Apply(e *events.Event) {
	switch d := e.Data.(type) {
	case events.VenueCreated:
		*v = Venue{VenueVersion: events.VenueVersion{VenueDetails: d.Details}, Owner: d.Owner, Status: InReview}
	case events.VenueEdited:
		if v.Submitter = e.Actor; v.PublishedAt.IsZero() {
			v.VenueVersion, v.Status, v.Reason = d.VenueVersion, InReview, ""
		} else {
			v.Proposed = &album.Proposal[events.VenueVersion]{Edit: d.VenueVersion, Status: InReview}
		}
	case events.VenueEditDropped:
		v.Proposed = nil
	case events.VenueApproved:
		if v.Proposed != nil {
			v.VenueVersion, v.Proposed = v.Proposed.Edit, nil
		} else {
			v.Status, v.PublishedAt = Published, e.Time
		}
	case events.VenueRejected:
		if v.Proposed != nil {
			v.Proposed = &album.Proposal[events.VenueVersion]{Edit: v.Proposed.Edit, Status: Rejected, Reason: d.Reason}
		} else {
			v.Status, v.Reason = Rejected, d.Reason
		}
	case events.VenueClosed:
		v.Status = Closed
	case events.VenueReopened:
		v.Status = Published
	case events.VenueTakenDown:
		v.Status, v.Reason, v.Proposed = Removed, d.Reason, nil
	case events.VenueHandedOver:
		v.Owner = d.Owner
	}
}

// Latest returns the version that the venue will have if its edit passes. That is for its owner alone.
func (v Venue) Latest() events.VenueVersion {
	if v.Proposed != nil {
		return v.Proposed.Edit
	}
	return v.VenueVersion
}

// Listed reports whether anyone may find the venue, and buy its vouchers.
func (v Venue) Listed() bool { return v.Status == Published }

// Public reports whether anyone may see the venue. A closed one keeps its page, for its shows and posts.
func (v Venue) Public() bool { return v.Status == Published || v.Status == Closed }

// Shows reports whether the venue exists, and the actor may see it.
func (v Venue) Shows(actor access.Actor) bool {
	return v.Public() || v.Owner != "" && (actor.Owns(v.Owner) || actor.Is(access.Moderator))
}

// Zone returns the venue's time zone.
func (v Venue) Zone() *time.Location { return settings.Settings{TimeZone: v.TimeZone}.Zone() }

// Fold returns the one spelling under which a kind or a city is listed.
func Fold(label string) string {
	return strings.ToLower(strings.Join(strings.FieldsFunc(label, func(r rune) bool { return unicode.IsSpace(r) || unicode.IsControl(r) }), " "))
}
