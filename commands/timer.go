package commands

import (
	"errors"
	"fmt"
	"time"

	"storyhall/events"
	"storyhall/internal/store"
)

const (
	timerResolution = 100 * time.Millisecond
	timersPerCommit = 256
	timerRetry      = time.Minute // after a timer's step has failed
)

// Timer names a kind of timer. A subject has at most one of each kind. It survives restarts and fires once.
type Timer string

// Set sets the subject's timer, or moves it.
func (t Timer) Set(tx *Tx, subject string, due time.Time) {
	tx.Emit(subject, events.TimerSet{Timer: string(t), Due: due.UTC().Truncate(time.Millisecond)})
}

// Cancel stops the subject's timer, if it is set.
func (t Timer) Cancel(tx *Tx, subject string) {
	if _, set := t.Due(tx, subject); set {
		tx.Emit(subject, events.TimerCancelled{Timer: string(t)})
	}
}

// Due returns when the subject's timer fires, if it is set.
func (t Timer) Due(tx *Tx, subject string) (due time.Time, set bool) {
	pending, set := timers.Find(tx, timerID(string(t), subject))
	return pending.Due, set
}

type pendingTimer struct {
	Timer   Timer
	Subject string
	Due     time.Time
	Origin  origin
}

var (
	timers      = store.NewDocs[pendingTimer](Schema, "timer")
	timersByDue = store.NewSets(Schema, "timers-by-due")
)

func timerID(timer, subject string) string { return timer + "/" + subject }

func init() {
	stop := func(s *State, id string) {
		if pending, set := timers.Find(s, id); set {
			timersByDue.Remove(s, "", store.RankTime(pending.Due, id))
			timers.Delete(s, id)
		}
	}
	Fold(func(s *State, e *events.Event, d events.TimerSet) {
		id := timerID(d.Timer, e.Subject)
		stop(s, id)
		timers.Put(s, id, pendingTimer{Timer(d.Timer), e.Subject, d.Due, originOf(e)})
		timersByDue.Add(s, "", store.RankTime(d.Due, id))
	})
	Fold(func(s *State, e *events.Event, d events.TimerCancelled) { stop(s, timerID(d.Timer, e.Subject)) })
	Fold(func(s *State, e *events.Event, d events.TimerFired) { stop(s, timerID(d.Timer, e.Subject)) })
}

func (w *Writer) timersDue() bool {
	return !w.now().Before(w.nextDue) && !w.now().Before(w.timersPaused)
}

// fireTimers fires the timers that are due, the earliest first, as far as the draft has room.
func (w *Writer) fireTimers(noRoom error) {
	if !w.timersDue() {
		return
	}
	err := noRoom
	if err == nil {
		err = safely(w.fireDueTimers)
	}
	if err != nil {
		w.Logger.Error("timers can't fire; trying again", "error", err)
		w.timersPaused = w.now().Add(time.Second)
	}
}

func (w *Writer) fireDueTimers() error {
	// Starting at nextDue spares the store from stepping over all the timers that it has deleted.
	members := timersByDue.Range(w.state, "", store.Range{After: store.RankTime(w.nextDue, ""), Limit: timersPerCommit})
	for _, member := range members {
		pending, set := timers.Find(w.state, store.ID(member))
		if !set || store.RankTime(pending.Due, store.ID(member)) != member {
			continue // the step of an earlier timer has stopped or moved it
		}
		if w.nextDue = pending.Due; !w.timersDue() || w.draft.body.Len() >= gatherBytes {
			return nil
		}
		err := w.decide(pending.fire, nil)
		if errors.Is(err, errNextCommit) {
			return nil
		}
		if err != nil {
			w.Logger.Error("a timer's step failed, and will run again", "timer", pending.Timer, "subject", pending.Subject, "error", err)
			if err := w.decide(pending.postpone, nil); err != nil {
				return err
			}
		}
	}
	if len(members) < timersPerCommit {
		w.nextDue = w.now().AddDate(100, 0, 0)
	}
	return nil
}

func (t pendingTimer) fire(tx *Tx) error {
	step := tx.sagas.Timers[t.Timer]
	if step == nil {
		return fmt.Errorf("no saga answers the timer %s", t.Timer)
	}
	tx.resume(t.Origin)
	tx.Emit(t.Subject, events.TimerFired{Timer: string(t.Timer)})
	tx.causation = tx.draft.position()
	return step(tx, t.Subject)
}

func (t pendingTimer) postpone(tx *Tx) error {
	tx.resume(t.Origin)
	t.Timer.Set(tx, t.Subject, tx.Now.Add(timerRetry))
	return nil
}
