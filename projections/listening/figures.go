package listening

import (
	"storyhall/events"
	"storyhall/internal/store"
	"storyhall/projections"
	"storyhall/projections/community"
)

// Figures count the listening to an album or a track, on one day or in all.
type Figures struct {
	Plays         int64 `json:"plays" doc:"One for each listener, track and day"`
	Finishes      int64 `json:"finishes" doc:"The plays that reached the end"`
	HeardMS       int64 `json:"heard_ms"`
	Subscriptions int64 `json:"subscriptions" doc:"New ones, of an album"`
}

// Add adds other figures to f.
func (f *Figures) Add(more Figures) {
	f.Plays, f.Finishes = f.Plays+more.Plays, f.Finishes+more.Finishes
	f.HeardMS, f.Subscriptions = f.HeardMS+more.HeardMS, f.Subscriptions+more.Subscriptions
}

// The views.
var (
	// Totals holds the figures of each album and track since it began.
	Totals = store.NewDocs[Figures](Projection.Schema, "totals")
	// Months holds the figures of each day, under community.Month.
	Months = store.NewDocs[map[string]Figures](Projection.Schema, "month")
	// MostPlayed holds each album's tracks that have been played, by their plays.
	MostPlayed = store.NewSets(Projection.Schema, "most-played")
)

func init() {
	projections.On(Projection, func(v *projections.View, e *events.Event, d events.ListeningProgressed) {
		for _, h := range d.Heard {
			more := Figures{HeardMS: h.HeardMS}
			if h.Finish {
				more.Finishes = 1
			}
			if h.Play {
				more.Plays = 1
				count(v, e, h.Album).Plays++
				before := Totals.Get(v, h.Track).Plays
				MostPlayed.Remove(v, h.Album, store.Rank(before, h.Track))
				MostPlayed.Add(v, h.Album, store.Rank(before+1, h.Track))
			}
			record(v, h.Album, h.Day, more)
			record(v, h.Track, h.Day, more)
		}
	})
	projections.On(Projection, func(v *projections.View, _ *events.Event, d events.AlbumSubscribed) {
		record(v, d.Album, d.Day, Figures{Subscriptions: 1})
	})
}

func record(v *projections.View, id, day string, more Figures) {
	Totals.Edit(v, id).Add(more)
	days := Months.Edit(v, community.Month(id, day))
	if *days == nil {
		*days = map[string]Figures{}
	}
	more.Add((*days)[day])
	(*days)[day] = more
}
