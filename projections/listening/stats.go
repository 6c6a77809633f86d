// Package listening is the views of what listeners do with albums.
package listening

import (
	"storyhall/events"
	"storyhall/internal/store"
	"storyhall/projections"
	"storyhall/projections/community"
)

// Projection keeps the views. They share a checkpoint with the community's, whose tallies are part of an album's counts.
var Projection = community.Projection

// Stats counts what has happened to an album.
type Stats struct {
	Plays         int64   `json:"plays"`
	Subscriptions int64   `json:"subscriptions"`
	Purchases     int64   `json:"purchases"`
	Comments      int64   `json:"comments"`
	Likes         int64   `json:"likes"`
	Favourites    int64   `json:"favourites"`
	Ratings       int64   `json:"ratings"`
	Rating        float64 `json:"rating" doc:"The mean, from 1 to 5; 0 with no ratings"`
}

// The views.
var (
	AlbumStats = store.NewDocs[Stats](Projection.Schema, "album-stats")
	// StatsChanged lists the albums whose counts have changed, for the search index.
	StatsChanged = projections.NewChanges(Projection, "stats-changed")
)

// count returns an album's counts, to change them.
func count(v *projections.View, e *events.Event, album string) *Stats {
	StatsChanged.Touch(v, e, album)
	return AlbumStats.Edit(v, album)
}

func init() {
	community.OnTally("album", func(v *projections.View, e *events.Event, album string, t community.Tally) {
		s := count(v, e, album)
		s.Comments, s.Likes, s.Favourites = t.Comments, t.Likes, t.Favourites
		s.Rating, s.Ratings = t.Rating()
	})
}
