package venues

import (
	"crypto/sha256"
	"path"

	"storyhall/events"
	"storyhall/internal/album"
	"storyhall/internal/geo"
	"storyhall/internal/httpapi"
	"storyhall/internal/ids"
	"storyhall/internal/money"
	"storyhall/projections"
	"storyhall/projections/community"
	"storyhall/projections/search"
)

// Card is what a list shows of a venue.
type Card struct {
	ID   string `json:"id"`
	Name string `json:"name"`
	geo.Point
	Kind         string       `json:"kind,omitempty"`
	City         string       `json:"city,omitempty"`
	Address      string       `json:"address,omitempty"`
	AveragePrice money.Amount `json:"average_price,omitempty"`
	PhotoURL     string       `json:"photo_url,omitempty"`
	Rating       float64      `json:"rating" doc:"The mean of the stars; 0 with none"`
	Ratings      int64        `json:"ratings"`
}

// rated lists the venues whose tallies have changed.
var rated = projections.NewChanges(community.Projection, "rated-venues")

func init() {
	community.OnTally("venue", func(v *projections.View, e *events.Event, id string, _ community.Tally) { rated.Touch(v, e, id) })
}

// CardOf returns the card of a venue, unless nobody may find it.
func CardOf(r *projections.Reader, id string) (c Card, listed bool) {
	v := Venues.Get(r, id)
	if !v.Listed() {
		return c, false
	}
	c = Card{ID: id, Name: v.Name, Point: v.Point, Kind: v.Kind, City: v.City, Address: v.Address, AveragePrice: v.AveragePrice}
	if c.Rating, c.Ratings = community.Tallies.Get(r, id).Rating(); len(v.Photos) > 0 {
		c.PhotoURL = PhotoURL(v.Photos[0], album.SmallCover)
	}
	return c, true
}

// PhotoURL returns the lasting address of one size of a photo.
func PhotoURL(key, file string) string {
	return httpapi.Prefix + "/venue-photos/" + path.Dir(key) + "/" + file
}

// Names is the source of the search index of venues. Of those that match equally well, the most starred come first.
var Names = search.Source{
	Name: "venue-search", Version: 1, Changed: Changed, Counted: rated, Numbers: stars,
	Load: func(r *projections.Reader, id string) (d search.Document, listed bool) {
		v := Venues.Get(r, id)
		if !v.Listed() {
			return d, false
		}
		d = search.Document{ID: id, Title: v.Name, Creator: v.City + "\n" + v.Kind, Intro: v.Address}
		d.Labels = []string{Label("kind", v.Kind), Label("city", v.City)}
		copy(d.Numbers[:], stars(r, id))
		return d, true
	},
}

func stars(r *projections.Reader, id string) []float64 {
	mean, count := community.Tallies.Get(r, id).Rating()
	return []float64{mean * float64(count)}
}

// Label returns the label in the search index of a kind or a city, which may be any text.
func Label(group, value string) string {
	hash := sha256.Sum256([]byte(Shelf(value, "")))
	return group + ":" + ids.Digest(hash[:])
}
