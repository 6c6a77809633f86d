// Package listening is the views of what listeners do with albums.
package listening

import (
	"storyhall/events"
	"storyhall/internal/store"
	"storyhall/projections"
)

// Projection keeps the views.
var Projection = projections.New("listening", 1)

// Stats counts what has happened to an album.
type Stats struct {
	Plays         int64 `json:"plays"`
	Subscriptions int64 `json:"subscriptions"`
	Purchases     int64 `json:"purchases"`
	Comments      int64 `json:"comments"`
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
	projections.On(Projection, func(v *projections.View, e *events.Event, d events.AlbumGranted) {
		count(v, e, d.Album).Purchases++
	})
}
