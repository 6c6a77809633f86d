// Package review is the views of the moderators' queue, the word list and the trusted.
package review

import (
	"storyhall/events"
	"storyhall/internal/docket"
	"storyhall/internal/store"
	"storyhall/projections"
)

// Projection keeps the views.
var Projection = projections.New("review", 1)

// The views. Words and Trusted are under events.Site.
var (
	Docket  = docket.NewTables(Projection.Schema)
	Words   = store.NewDocs[events.WordListChanged](Projection.Schema, "words")
	Trusted = store.NewSets(Projection.Schema, "trusted")
)

func init() {
	projections.On(Projection, func(v *projections.View, e *events.Event, _ events.DocketChange) { Docket.Fold(v, e) })
	projections.On(Projection, func(v *projections.View, e *events.Event, _ events.AlbumDeleted) { Docket.DropAlbum(v, e.Subject) })
	projections.On(Projection, func(v *projections.View, _ *events.Event, d events.WordListChanged) { Words.Put(v, events.Site, d) })
	projections.On(Projection, func(v *projections.View, e *events.Event, d events.TrustChanged) {
		if d.Trusted {
			Trusted.Add(v, events.Site, e.Subject)
		} else {
			Trusted.Remove(v, events.Site, e.Subject)
		}
	})
	projections.On(Projection, func(v *projections.View, e *events.Event, _ events.PersonErased) {
		Trusted.Remove(v, events.Site, e.Subject)
	})
}
