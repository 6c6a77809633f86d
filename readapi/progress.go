package readapi

import (
	"time"

	"storyhall/events"
	"storyhall/internal/problem"
	"storyhall/internal/progress"
	"storyhall/projections/listening"
)

// Progress is a listener's place in a track.
type Progress struct {
	TrackID    string     `json:"track_id"`
	PositionMS int64      `json:"position_ms"`
	ListenedAt *time.Time `json:"listened_at" doc:"Null if they have never heard it"`
	Finished   bool       `json:"finished"`
}

func progressOf(track string, h events.Heard) Progress {
	if h.Track == "" {
		return Progress{TrackID: track}
	}
	return Progress{track, h.PositionMS, &h.ListenedAt, h.Finished}
}

func savedPlace(q *Query, track string) (h events.Heard) {
	if q.Actor.ID != "" {
		h = listening.Places.Get(q, q.Actor.ID+"/"+track)
	}
	return h
}

func progressIn(q *Query, waiting progress.Signal, track string) Progress {
	return progressOf(track, waiting.Latest(savedPlace(q, track), track))
}

// InTrack names the track of a listener's place.
type InTrack struct {
	Track string `path:"track_id" maxLength:"64"`
}

// Progress returns the caller's place in a track.
func (l Listening) Progress(q *Query, in InTrack) (Progress, error) {
	_, _, _, err := VisibleTrack(q, in.Track)
	return progressIn(q, l.waiting(q), in.Track), err
}

// InTracks names some tracks.
type InTracks struct {
	Tracks []string `query:"track_ids" required:"true" maxItems:"100" doc:"Separated by commas"`
}

// Progresses returns the caller's places in those of the tracks that they have heard.
func (l Listening) Progresses(q *Query, in InTracks) (List[Progress], error) {
	waiting, places := l.waiting(q), List[Progress]{Items: []Progress{}}
	for _, track := range in.Tracks {
		if p := progressIn(q, waiting, track); p.ListenedAt != nil {
			places.Items = append(places.Items, p)
		}
	}
	return places, nil
}

func allProgress(q *Query, p Paging) (List[Progress], error) {
	return list(q, listening.Traces, q.Actor.ID, Ascending, p, func(id string) (Progress, bool) {
		h := savedPlace(q, id)
		return progressOf(id, h), h.Track != ""
	}), nil
}

// ProgressReport is a device's word on where its listener is in a track.
type ProgressReport struct {
	InTrack
	Body struct {
		PositionMS int64     `json:"position_ms" minimum:"0" maximum:"3600000000"`
		ListenedAt time.Time `json:"listened_at" required:"false" doc:"When they were there; now by default. The later listening wins"`
		Finished   bool      `json:"finished" required:"false" doc:"Whether that is the end for them, as when they skip the outro"`
		Paused     bool      `json:"paused" required:"false" doc:"Whether they have stopped listening, which saves it within a second"`
	}
}

// Report takes a report, and returns the place that now stands.
func (l Listening) Report(q *Query, in ProgressReport) (Progress, error) {
	t, err := wholeTrack(q, in.Track)
	if err != nil {
		return Progress{}, err
	}
	at, length := in.Body.ListenedAt, t.Audio.DurationMS
	if at.IsZero() || at.After(q.Now) { // or a wrong clock would pin the place
		at = q.Now
	}
	report := events.Heard{
		Track: in.Track, Album: t.Album, PositionMS: in.Body.PositionMS, ListenedAt: at.UTC().Truncate(time.Millisecond),
		Finished: in.Body.Finished || length > 0 && in.Body.PositionMS >= length, Day: q.Site().Day(q.Now),
	}
	waiting := l.waiting(q)
	saved := waiting.Latest(savedPlace(q, in.Track), in.Track)
	switch {
	case q.Err() != nil:
		return Progress{}, q.Err()
	case len(waiting.Heard) >= progress.Most:
		return Progress{}, problem.ErrBusy
	}
	taken := false
	l.Signals.Update(q.Actor.ID, in.Body.Paused || len(waiting.Heard) >= progress.Most/2, func(s progress.Signal) progress.Signal {
		if s.User == "" {
			s.User, s.Since = q.Actor.ID, q.Now
		}
		waiting, taken = s.With(saved, report, length), true
		return waiting
	})
	if !taken {
		return Progress{}, problem.ErrBusy
	}
	return progressOf(in.Track, waiting.Latest(saved, in.Track)), nil
}
