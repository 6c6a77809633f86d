// Package venues is the views of venues and vouchers.
package venues

import (
	"path"

	"storyhall/events"
	"storyhall/internal/album"
	"storyhall/internal/store"
	"storyhall/internal/venue"
	"storyhall/projections"
)

// Projection keeps the views of venues.
var Projection = projections.New("venues", 1)

// The views.
var (
	Venues = store.NewDocs[venue.Venue](Projection.Schema, "venue")
	// Listed holds the venues that anyone may find, by age, under each Shelf that they are on.
	Listed = store.NewSets(Projection.Schema, "listed")
	// Owned holds each user's venues.
	Owned = store.NewSets(Projection.Schema, "owned")
	// Kinds holds the kinds of the listed venues, the most common first.
	Kinds      = store.NewSets(Projection.Schema, "kinds")
	KindCounts = store.NewDocs[int](Projection.Schema, "kind-count")
	// Photos holds the venue of each photo, by the folder of its key.
	Photos = store.NewDocs[string](Projection.Schema, "photo")
	// Changed lists every venue, for the indexes of names and places.
	Changed = projections.NewChanges(Projection, "changed")
)

// Shelf names the set in Listed of a kind and a city, either of which may be empty.
func Shelf(kind, city string) string { return venue.Fold(kind) + "\t" + venue.Fold(city) }

func init() {
	projections.On(Projection, func(v *projections.View, e *events.Event, _ events.VenueChange) {
		file(v, e.Subject, store.Sets.Remove, -1)
		Venues.Edit(v, e.Subject).Apply(e)
		file(v, e.Subject, store.Sets.Add, 1)
		Changed.Touch(v, e, e.Subject)
	})
	projections.On(Projection, func(v *projections.View, e *events.Event, d events.VenueEdited) {
		for _, key := range d.Photos {
			Photos.Put(v, path.Dir(key), e.Subject)
		}
	})
}

// file puts a venue in the lists where it belongs, or takes it out.
func file(v *projections.View, id string, change album.SetChange, by int) {
	place, found := Venues.Find(v, id)
	if found {
		change(Owned, v, place.Owner, id)
	}
	if !place.Listed() {
		return
	}
	for _, shelf := range []string{Shelf("", ""), Shelf(place.Kind, ""), Shelf("", place.City), Shelf(place.Kind, place.City)} {
		change(Listed, v, shelf, id)
	}
	if place.Kind != "" {
		count := KindCounts.Edit(v, place.Kind)
		Kinds.Remove(v, "", store.Rank(-*count, place.Kind))
		if *count += by; *count > 0 {
			Kinds.Add(v, "", store.Rank(-*count, place.Kind))
		}
	}
}
