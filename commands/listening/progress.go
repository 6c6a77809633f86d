// Package listening decides about what a listener hears: progress, history, the queue and subscriptions.
package listening

import (
	"context"
	"slices"
	"time"

	"storyhall/commands"
	"storyhall/commands/identity"
	"storyhall/events"
	"storyhall/internal/progress"
	"storyhall/internal/store"
)

// heardPerMessage keeps the events of one message well within a commit.
const heardPerMessage = 800

// place is what the log last said of a listener and a track.
type place struct {
	PositionMS           int64
	ListenedAt           time.Time
	PlayedOn, FinishedOn string
}

var (
	places     = store.NewDocs[place](commands.Schema, "place")           // by user/track
	heardUntil = store.NewDocs[time.Time](commands.Schema, "heard-until") // by user

	saveProgress = commands.NewMessage("progress", SaveProgress)
)

func init() {
	commands.Fold(func(s *commands.State, e *events.Event, d events.ListeningProgressed) {
		heardUntil.Put(s, e.Subject, e.Time)
		for _, h := range d.Heard {
			p := places.Edit(s, e.Subject+"/"+h.Track)
			p.PositionMS, p.ListenedAt, p.PlayedOn = h.PositionMS, h.ListenedAt, max(p.PlayedOn, h.Day)
			if h.Finish {
				p.FinishedOn = h.Day
			}
		}
	})
}

// Flush sends signals to the writer, and returns the log's position after them.
func Flush(ctx context.Context, w *commands.Writer, signals []progress.Signal) (position uint64, err error) {
	for len(signals) > 0 && err == nil {
		n := 0
		for heard := 0; n < len(signals) && heard < heardPerMessage; n++ {
			heard += len(signals[n].Heard)
		}
		position, err = saveProgress.Send(ctx, w, signals[:n])
		signals = signals[n:]
	}
	return position, err
}

// SaveProgress records one event for each listener whose signal has news. A repeated signal has none.
func SaveProgress(tx *commands.Tx, signals []progress.Signal) error {
	for _, s := range signals {
		if !identity.Users.Has(tx, s.User) {
			continue
		}
		if heard := news(tx, s); len(heard) > 0 {
			tx.Emit(s.User, events.ListeningProgressed{Heard: boundByClock(tx, s, heard)})
		}
	}
	return nil
}

// news returns the reports that are later than what the log has, and says which of them count.
func news(tx *commands.Tx, s progress.Signal) (heard []events.Heard) {
	for _, h := range s.Heard {
		saved, found := places.Find(tx, s.User+"/"+h.Track)
		since := h.ListenedAt.Sub(saved.ListenedAt)
		if found && (since < 0 || since == 0 && h.PositionMS == saved.PositionMS) {
			continue
		}
		h.HeardMS = min(h.HeardMS, since.Milliseconds())
		h.Play, h.Finish = h.Day > saved.PlayedOn, h.Finish && h.Day > saved.FinishedOn
		heard = append(heard, h)
	}
	return heard
}

// boundByClock lets a listener hear no more than the time that has passed, however many devices and nodes report.
func boundByClock(tx *commands.Tx, s progress.Signal, heard []events.Heard) []events.Heard {
	since, found := heardUntil.Find(tx, s.User)
	if !found {
		since = s.Since
	}
	left := max(0, tx.Now.Sub(since).Milliseconds())
	for i := range slices.Backward(heard) {
		heard[i].HeardMS = min(heard[i].HeardMS, left)
		left -= heard[i].HeardMS
	}
	return heard
}

// InHistory names an album in the caller's history, or all of it.
type InHistory struct {
	Album string `path:"album_id" json:"-"`
}

// ClearHistory decides InHistory. The listener's places in tracks stay.
func ClearHistory(tx *commands.Tx, c InHistory) error {
	if c.Album != "" {
		if err := known(tx, c.Album); err != nil {
			return err
		}
	}
	tx.Emit(tx.Actor.ID, events.HistoryCleared(c))
	return nil
}
