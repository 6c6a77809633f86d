package community

import (
	"storyhall/events"
	"storyhall/internal/store"
	"storyhall/internal/visits"
	"storyhall/projections"
)

// The views of visits.
var (
	// VisitDays holds the merged tallies of the site, an album or a venue, by id/day.
	VisitDays = store.NewDocs[visits.Day](Projection.Schema, "visit-day")
	// VisitMonths holds their figures for each day, under Month.
	VisitMonths = store.NewDocs[map[string]visits.Figures](Projection.Schema, "visit-month")
)

// Month names the document of one owner for the month of a day.
func Month(owner, day string) string { return owner + "/" + day[:len("2006-01")] }

func init() {
	projections.On(Projection, func(v *projections.View, _ *events.Event, d events.VisitsCounted) {
		for _, t := range d.Tallies {
			figures, err := VisitDays.Edit(v, t.Of+"/"+t.Day).Merge(t)
			if err != nil {
				v.Fail(err)
			}
			days := VisitMonths.Edit(v, Month(t.Of, t.Day))
			if *days == nil {
				*days = map[string]visits.Figures{}
			}
			(*days)[t.Day] = figures
		}
	})
}
