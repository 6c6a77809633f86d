package community

import (
	"strconv"
	"time"

	"storyhall/events"
	"storyhall/internal/points"
	"storyhall/internal/store"
	"storyhall/projections"
)

// PointEntry is one change to a user's points.
type PointEntry struct {
	Type   string    `json:"type" enum:"user.checked_in,points.collected,points.taken_back,points.spent"`
	Time   time.Time `json:"time"`
	Points int64     `json:"points"`
	About  string    `json:"about" doc:"The day of the check-in, or the id of the order or coupon"`
}

// The views of points.
var (
	Points = points.NewTables(Projection.Schema)
	// PointHistory holds the ids of each user's PointEntries.
	PointHistory = store.NewSets(Projection.Schema, "point-history")
	PointEntries = store.NewDocs[PointEntry](Projection.Schema, "point-entry")
	// CheckIns holds the days on which each user has checked in.
	CheckIns = store.NewSets(Projection.Schema, "check-ins")
)

func init() {
	projections.On(Projection, func(v *projections.View, e *events.Event, _ events.PointsNews) { Points.Fold(v, e) })
	projections.On(Projection, func(v *projections.View, e *events.Event, d events.PointsChange) {
		entry := PointEntry{Type: e.Type, Time: e.Time, Points: d.Gain()}
		switch d := d.(type) {
		case events.CheckedIn:
			entry.About = d.Day
			CheckIns.Add(v, e.Subject, d.Day)
		case events.PointsCollected:
			entry.About = d.Order
		case events.PointsTakenBack:
			entry.About = d.Order
		case events.PointsSpent:
			entry.About = d.Coupon
		}
		id := strconv.FormatUint(e.Position, 10)
		PointEntries.Put(v, id, entry)
		PointHistory.Add(v, e.Subject, store.Rank(e.Position, id))
	})
	projections.On(Projection, func(v *projections.View, e *events.Event, _ events.PersonErased) {
		for member := range PointHistory.All(v, e.Subject) {
			PointEntries.Delete(v, store.ID(member))
		}
		empty(v, PointHistory, e.Subject)
		empty(v, CheckIns, e.Subject)
	})
}
