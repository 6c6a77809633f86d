package listening

import (
	"slices"
	"time"

	"storyhall/events"
	"storyhall/internal/playqueue"
	"storyhall/internal/store"
	"storyhall/projections"
)

// Visit is how one listener hears one album.
type Visit struct {
	Last      events.Heard          `json:",omitzero"` // unless it was cleared from the history
	ClearedAt time.Time             `json:",omitzero"`
	Settings  events.PlayerSettings `json:",omitzero"`
}

// The views.
var (
	// Places holds the last report on each track, by user/track.
	Places = store.NewDocs[events.Heard](Projection.Schema, "place")
	// Visits holds a Visit by user/album.
	Visits = store.NewDocs[Visit](Projection.Schema, "visit")
	// History holds each user's albums, by when they last heard them.
	History = store.NewSets(Projection.Schema, "history")
	// Queues holds each user's queue.
	Queues    = store.NewDocs[playqueue.Queue](Projection.Schema, "play-queue")
	clearedAt = store.NewDocs[time.Time](Projection.Schema, "history-cleared")
	// Traces holds the tracks and albums under which each user has a place or a visit.
	Traces = store.NewSets(Projection.Schema, "traces")
)

// RecentAlbums returns the albums in a user's history, the latest first.
func RecentAlbums(r store.Reader, user string, limit int) []string {
	albums := History.Range(r, user, store.Range{Descending: true, Limit: limit})
	for i, member := range albums {
		albums[i] = store.ID(member)
	}
	return albums
}

// Supersedes reports whether a report is the latest on its album, and later than any clearing of it from the history.
func Supersedes(r store.Reader, user string, h events.Heard) bool {
	visit := Visits.Get(r, user+"/"+h.Album)
	return !h.ListenedAt.Before(visit.Last.ListenedAt) && h.ListenedAt.After(visit.ClearedAt) && h.ListenedAt.After(clearedAt.Get(r, user))
}

func init() {
	projections.On(Projection, func(v *projections.View, e *events.Event, d events.ListeningProgressed) {
		for _, h := range d.Heard {
			Places.Put(v, e.Subject+"/"+h.Track, h)
			Traces.Add(v, e.Subject, h.Track)
			if Supersedes(v, e.Subject, h) {
				unlist(v, e.Subject, h.Album).Last = h
				History.Add(v, e.Subject, store.RankTime(h.ListenedAt, h.Album))
			}
		}
	})
	projections.On(Projection, func(v *projections.View, e *events.Event, d events.HistoryCleared) {
		if d.Album != "" {
			unlist(v, e.Subject, d.Album).ClearedAt = e.Time
		} else {
			clearHistory(v, e.Subject)
			clearedAt.Put(v, e.Subject, e.Time)
		}
	})
	projections.On(Projection, func(v *projections.View, e *events.Event, d events.PlayerSet) {
		visit(v, e.Subject, d.Album).Settings = d.Settings
	})
	projections.On(Projection, func(v *projections.View, e *events.Event, _ events.QueueChange) {
		before := Queues.Get(v, e.Subject)
		if after := before.After(e); len(before)+len(after) > 0 {
			Queues.Put(v, e.Subject, after)
		}
	})
	projections.On(Projection, func(v *projections.View, e *events.Event, _ events.PersonErased) {
		clearHistory(v, e.Subject)
		clearedAt.Delete(v, e.Subject)
		for _, id := range slices.Collect(Traces.All(v, e.Subject)) {
			Places.Delete(v, e.Subject+"/"+id)
			Visits.Delete(v, e.Subject+"/"+id)
			Traces.Remove(v, e.Subject, id)
		}
	})
}

func visit(v *projections.View, user, album string) *Visit {
	Traces.Add(v, user, album)
	return Visits.Edit(v, user+"/"+album)
}

// unlist takes an album out of a user's history, and returns their visit to change it.
func unlist(v *projections.View, user, album string) *Visit {
	visit := visit(v, user, album)
	if visit.Last.Track != "" {
		History.Remove(v, user, store.RankTime(visit.Last.ListenedAt, album))
	}
	visit.Last = events.Heard{}
	return visit
}

func clearHistory(v *projections.View, user string) {
	for _, member := range slices.Collect(History.All(v, user)) {
		unlist(v, user, store.ID(member))
	}
}
