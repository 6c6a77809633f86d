// Package discovery is what albums are found by: their documents in the search index, promotions, and listeners' searches.
package discovery

import (
	"slices"
	"time"

	"storyhall/events"
	"storyhall/internal/promotion"
	"storyhall/internal/searches"
	"storyhall/internal/store"
	"storyhall/projections"
)

// Projection keeps the views.
var Projection = projections.New("discovery", 1)

// History is what recommendations may know of a listener.
type History struct {
	Searches  []events.Search `json:",omitempty"` // the latest first
	ClearedAt time.Time       `json:",omitzero"`
}

// The views.
var (
	// Promotions holds each category's book.
	Promotions = store.NewDocs[promotion.Book](Projection.Schema, "promotions")
	// Promoting holds the categories that have a book.
	Promoting = store.NewSets(Projection.Schema, "promoting")
	// Histories holds each listener's.
	Histories = store.NewDocs[History](Projection.Schema, "history")
)

func init() {
	projections.On(Projection, func(v *projections.View, e *events.Event, d events.PromotionBooked) {
		Promotions.Put(v, d.Category, Promotions.Get(v, d.Category).With(e, d))
		Promoting.Add(v, "", d.Category)
	})
	projections.On(Projection, func(v *projections.View, e *events.Event, d events.PromotionCancelled) {
		Promotions.Put(v, d.Category, Promotions.Get(v, d.Category).Without(e.Subject))
	})

	projections.On(Projection, func(v *projections.View, e *events.Event, d events.SearchesNoted) {
		h := Histories.Edit(v, e.Subject)
		all := slices.Concat(d.Searches, h.Searches)
		slices.SortStableFunc(all, func(a, b events.Search) int { return b.At.Compare(a.At) })
		all = slices.CompactFunc(all, func(a, b events.Search) bool { return a.At.Equal(b.At) })
		h.Searches = all[:min(len(all), searches.Kept)]
	})
	projections.On(Projection, func(v *projections.View, e *events.Event, _ events.SearchesCleared) {
		Histories.Put(v, e.Subject, History{ClearedAt: e.Time})
	})
	projections.On(Projection, func(v *projections.View, e *events.Event, _ events.PersonErased) { Histories.Delete(v, e.Subject) })
}
