// Package progress gathers what a listener's devices report into one signal.
package progress

import (
	"cmp"
	"slices"
	"time"

	"storyhall/events"
)

// Most is how many entries a signal holds. It is flushed early at half as many.
const Most = 400

// Signal is one listener's reports that are not yet in the log.
type Signal struct {
	User  string
	Since time.Time      // when the first arrived
	Heard []events.Heard // one for each track and day, the latest report last
}

// Latest returns the later of what was saved of a track and what the signal says of it.
func (s Signal) Latest(saved events.Heard, track string) events.Heard {
	for _, h := range s.Heard {
		if h.Track == track && !h.ListenedAt.Before(saved.ListenedAt) {
			saved = h
		}
	}
	return saved
}

// With returns the signal with one more report. The later listening wins, whichever arrives first. Time counts as heard
// as far as both the position and the clock have moved on, so neither a jump nor a pause counts.
func (s Signal) With(saved, report events.Heard, durationMS int64) Signal {
	before := s.Latest(saved, report.Track)
	if report.ListenedAt.Before(before.ListenedAt) {
		return s
	}
	if before.Track != "" {
		moved := min(report.PositionMS, cmp.Or(durationMS, report.PositionMS)) - before.PositionMS // a linked file may not tell its length
		report.HeardMS = max(0, min(moved, report.ListenedAt.Sub(before.ListenedAt).Milliseconds()))
	}
	report.Finish = report.Finished
	s.Heard = slices.Clone(s.Heard)
	if i := slices.IndexFunc(s.Heard, func(h events.Heard) bool { return h.Track == report.Track && h.Day == report.Day }); i >= 0 {
		report.HeardMS, report.Finish = report.HeardMS+s.Heard[i].HeardMS, report.Finish || s.Heard[i].Finish
		s.Heard = slices.Delete(s.Heard, i, i+1)
	}
	s.Heard = append(s.Heard, report)
	return s
}
