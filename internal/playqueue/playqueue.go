// Package playqueue is a listener's queue as events leave it. The writer's state and the views both fold with it.
package playqueue

import (
	"slices"
	"time"

	"storyhall/events"
)

// Longest is the most tracks that a queue holds.
const Longest = 100

// Entry is a track that waits.
type Entry struct {
	Track    string
	QueuedAt time.Time
}

// Queue is the tracks that a listener will hear next, in order. Its methods leave it as it is.
type Queue []Entry

// After returns the queue after an events.QueueChange.
func (q Queue) After(e *events.Event) Queue {
	switch d := e.Data.(type) {
	case events.TrackQueued:
		rest := q.without(func(entry Entry) bool { return entry.Track == d.Track })
		place := rest.Index(d.Before)
		if place < 0 {
			place = len(rest)
		}
		return slices.Insert(rest, place, Entry{d.Track, e.Time})
	case events.TrackUnqueued:
		return q.without(func(entry Entry) bool { return d.Track == "" || entry.Track == d.Track })
	case events.ListeningProgressed:
		return q.Unheard(d.Heard)
	}
	return nil // the listener was erased
}

// Unheard returns the tracks that have not been started since they were queued. So playing a queue takes no events of its own.
func (q Queue) Unheard(heard []events.Heard) Queue {
	return q.without(func(entry Entry) bool {
		return slices.ContainsFunc(heard, func(h events.Heard) bool { return h.Track == entry.Track && !h.ListenedAt.Before(entry.QueuedAt) })
	})
}

// Index returns a track's place in the queue, or -1.
func (q Queue) Index(track string) int {
	return slices.IndexFunc(q, func(entry Entry) bool { return entry.Track == track })
}

func (q Queue) without(gone func(Entry) bool) Queue { return slices.DeleteFunc(slices.Clone(q), gone) }
