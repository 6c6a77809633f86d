// Package catalog is the views of albums and tracks.
package catalog

import (
	"storyhall/events"
	"storyhall/internal/album"
	"storyhall/internal/store"
	"storyhall/projections"
)

// Projection keeps the views.
var Projection = projections.New("catalog", 1)

// The views.
var (
	Albums = store.NewDocs[album.Album](Projection.Schema, "album")
	Tracks = store.NewDocs[album.Track](Projection.Schema, "track")
	// Listed holds the albums that anyone may see, by when they were published: all of them, and those of each owner.
	Listed = store.NewSets(Projection.Schema, "listed")
	// TrackList holds each album's released tracks, by number.
	TrackList = store.NewSets(Projection.Schema, "track-list")
	// Changed lists every album, for the search index and the Bloom filter.
	Changed = projections.NewChanges(Projection, "changed")
)

func init() {
	projections.On(Projection, func(v *projections.View, e *events.Event, _ events.AlbumChange) {
		a := Albums.Edit(v, e.Subject)
		list(v, e.Subject, a, Listed.Remove)
		a.Apply(e)
		list(v, e.Subject, a, Listed.Add)
		Changed.Touch(v, e, e.Subject)
	})
	projections.On(Projection, func(v *projections.View, e *events.Event, d events.TrackAdded) {
		Tracks.Put(v, e.Subject, album.Track{TrackAdded: d, Status: album.InReview})
	})
	projections.On(Projection, func(v *projections.View, e *events.Event, d events.TrackReleased) {
		t := Tracks.Edit(v, e.Subject)
		t.Status, t.Number = album.Published, d.Number
		Albums.Edit(v, d.Album).Tracks++
		TrackList.Add(v, d.Album, store.Rank(d.Number, e.Subject))
	})
}

func list(v *projections.View, id string, a *album.Album, change func(w store.Writer, owner, member string)) {
	if a.Listed() {
		change(v, "", store.RankTime(a.PublishedAt, id))
		change(v, a.Owner, store.RankTime(a.PublishedAt, id))
	}
}
