// Package venues decides about venues, and the vouchers that they sell.
package venues

import (
	"cmp"
	"net/http"
	"strings"

	"storyhall/commands"
	"storyhall/commands/community"
	"storyhall/commands/identity"
	"storyhall/commands/review"
	"storyhall/commands/site"
	"storyhall/events"
	"storyhall/internal/geo"
	"storyhall/internal/problem"
	"storyhall/internal/settings"
	"storyhall/internal/store"
	"storyhall/internal/venue"
)

// The refusals of the area.
var (
	ErrTakenDown  = problem.New(http.StatusConflict, "venue_taken_down", "A moderator has taken this venue down.")
	ErrVenuesOpen = problem.New(http.StatusConflict, "venues_open", "You own a venue that is open. Close it, or have it handed over.")
)

var listed = store.NewSets(commands.Schema, "listed-venues") // of each owner

var (
	// Venues holds every venue.
	Venues = store.NewDocs[venue.Venue](commands.Schema, "venue")
	// Owner admits a venue's owner.
	Owner = commands.OwnerOf("venue", func(tx *commands.Tx, id string) (string, error) {
		v, found := Venues.Find(tx, id)
		if !found {
			return "", venue.ErrNoSuchVenue
		}
		return v.Owner, nil
	})
	// Target is a venue as people rate it and post about it.
	Target = community.Register(community.Kind{Name: "venue", Owner: func(tx *commands.Tx, id string) (string, error) {
		v, err := Visible(tx, id)
		return v.Owner, err
	}})
)

func init() {
	commands.Fold(func(s *commands.State, e *events.Event, _ events.VenueChange) {
		v := Venues.Edit(s, e.Subject)
		if v.Listed() {
			listed.Remove(s, v.Owner, e.Subject)
		}
		if v.Apply(e); v.Listed() {
			listed.Add(s, v.Owner, e.Subject)
		}
	})
	identity.HoldErasure(func(tx *commands.Tx, user string) error {
		if len(listed.Range(tx, user, store.Range{Limit: 1})) > 0 {
			return ErrVenuesOpen
		}
		return nil
	})
}

// Visible returns a venue that the actor may see.
func Visible(tx *commands.Tx, id string) (venue.Venue, error) {
	if v := Venues.Get(tx, id); v.Shows(tx.Actor) {
		return v, nil
	}
	return venue.Venue{}, venue.ErrNoSuchVenue
}

// CreateVenue makes a venue, which is public once it passes review.
type CreateVenue struct {
	events.VenueDetails
	Coordinates geo.System `json:"coordinates,omitempty" enum:"wgs84,gcj02" doc:"What lat and lon are measured in; wgs84 by default"`
}

// Create decides CreateVenue. The actor owns the venue.
func Create(tx *commands.Tx, c CreateVenue) (Outcome, error) {
	c.Point = c.Coordinates.WGS84(c.Point)
	details, err := checked(tx, c.VenueDetails)
	if err != nil {
		return Outcome{}, err
	}
	return outcome(tx, create(tx, details, ""))
}

func create(tx *commands.Tx, details events.VenueDetails, source string) (id string) {
	id = tx.NewID()
	tx.Emit(id, events.VenueCreated{Owner: tx.Actor.ID, Details: details, Source: source})
	review.Request(tx, venueKind, id)
	return id
}

// checked returns the details as they are kept.
func checked(tx *commands.Tx, d events.VenueDetails) (events.VenueDetails, error) {
	for _, text := range []*string{&d.Name, &d.City, &d.Address, &d.TimeZone, &d.Intro, &d.OpeningHours} {
		*text = strings.TrimSpace(*text)
	}
	d.Kind, d.TimeZone = venue.Fold(d.Kind), cmp.Or(d.TimeZone, site.Settings(tx).TimeZone)
	if d.Name == "" {
		return d, problem.ErrInvalid.Withf("A venue needs a name.")
	}
	if _, err := settings.LoadZone(d.TimeZone); err != nil || d.TimeZone == "Local" {
		return d, problem.ErrInvalid.Withf("“%s” is not a time zone, such as Asia/Shanghai.", d.TimeZone)
	}
	return d, nil
}
