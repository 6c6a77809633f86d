// Package shows is the views of live shows. A ticket is a line of an order, so the orders' views hold the rest of it.
package shows

import (
	"iter"
	"strconv"

	"storyhall/events"
	"storyhall/internal/album"
	"storyhall/internal/show"
	"storyhall/internal/store"
	"storyhall/projections"
)

// Projection keeps the views.
var Projection = projections.New("shows", 1)

// The views.
var (
	Tables = show.NewTables(Projection.Schema)
	// Owned holds each user's shows, by their start.
	Owned = store.NewSets(Projection.Schema, "owned")
	// Coming holds the listed shows that have not happened, by their start: those of each venue and tour, and all under events.Site.
	Coming  = store.NewSets(Projection.Schema, "coming")
	Changed = projections.NewChanges(Projection, "changed")
	// Bought holds each user's orders that have, or had, tickets.
	Bought = store.NewSets(Projection.Schema, "bought")
	// Waiting holds the shows on whose waiting lists each user is.
	Waiting = store.NewSets(Projection.Schema, "waiting")

	// A show's orders are in pages, as a rush then costs one write for a whole commit's.
	rosters     = store.NewDocs[[]string](Projection.Schema, "roster") // by show/page
	rosterSizes = store.NewDocs[int](Projection.Schema, "roster-size")
)

const ordersPerPage = 128

func pageOf(id string, nth int) string { return id + "/" + strconv.Itoa(nth/ordersPerPage) }

// Orders yields the orders that have, or had, tickets for a show, as they were issued and from the nth on. Each comes
// with its number.
func Orders(r store.Reader, id string, nth int) iter.Seq2[int, string] {
	return func(yield func(int, string) bool) {
		for nth := nth; ; {
			page := rosters.Get(r, pageOf(id, nth))
			for _, order := range page[min(nth%ordersPerPage, len(page)):] {
				if !yield(nth, order) {
					return
				}
				nth++
			}
			if len(page) < ordersPerPage {
				return
			}
		}
	}
}

func init() {
	projections.On(Projection, func(v *projections.View, e *events.Event, _ events.ShowChange) {
		file(v, e.Subject, store.Sets.Remove)
		Tables.FoldShow(v, e)
		file(v, e.Subject, store.Sets.Add)
		Changed.Touch(v, e, e.Subject)
	})
	projections.On(Projection, func(v *projections.View, e *events.Event, d events.PlanPageStored) { Tables.FoldPage(v, e, d) })
	projections.On(Projection, func(v *projections.View, e *events.Event, _ events.HolderSaved) { Tables.FoldHolder(v, e) })
	projections.On(Projection, func(v *projections.View, e *events.Event, _ events.HolderRemoved) { Tables.FoldHolder(v, e) })
	projections.On(Projection, func(v *projections.View, e *events.Event, _ events.StockChange) {
		Tables.FoldStock(v, e)
		switch d := e.Data.(type) {
		case events.TicketsIssued:
			Bought.Add(v, d.User, e.Subject)
			size := rosterSizes.Edit(v, d.Show)
			page := rosters.Edit(v, pageOf(d.Show, *size))
			*page, *size = append(*page, e.Subject), *size+1
		case events.WaitJoined:
			Waiting.Add(v, d.User, e.Subject)
		case events.WaitEnded:
			Waiting.Remove(v, d.User, e.Subject)
		}
	})
}

func file(v *projections.View, id string, change album.SetChange) {
	s, found := Tables.Shows.Find(v, id)
	if !found {
		return
	}
	member := store.RankTime(s.StartsAt, id)
	change(Owned, v, s.Owner, member)
	if s.Listed() && !s.Happened {
		for _, list := range []string{s.Venue, s.Tour, events.Site} {
			change(Coming, v, list, member)
		}
	}
}
