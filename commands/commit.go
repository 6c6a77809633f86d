package commands

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"runtime/debug"
	"time"

	"storyhall/events"
	"storyhall/events/log"
	"storyhall/internal/problem"
)

// ErrOutcomeUnknown says that the log did not confirm a commit in time. It may yet be stored.
var ErrOutcomeUnknown = problem.New(http.StatusServiceUnavailable, "outcome_unknown",
	"The site could not confirm whether this was done. Check, or repeat the request with the same Idempotency-Key.")

var (
	errTooManyEvents = problem.ErrTooLarge.Withf("That changes too much at once. Do it in parts.")
	errNextCommit    = errors.New("the command must wait for the next commit")
)

// gatherBytes is the size at which a commit takes no more commands. The rest of it is room for a large last one.
const gatherBytes = log.MaxBodyBytes / 2

// decided is a command that waits for its commit. A refusal waits too, as it may rest on the commands before it.
type decided struct {
	*job
	refusal error
}

// gather fires the timers that are due and decides the commands that are waiting, into a new draft.
func (w *Writer) gather(queue chan *job) (batch []decided) {
	w.draft.reset(w.durable())
	if w.held == nil && len(queue) == 0 && !w.timersDue() {
		return nil
	}
	var noRoom error
	if w.Room != nil {
		noRoom = w.Room()
	}
	if w.held == nil || !w.held.large {
		w.fireTimers(noRoom)
	}
	for len(batch) < queueLen && w.draft.body.Len() < gatherBytes {
		j := w.next(queue)
		if j == nil {
			break
		}
		refusal := w.decide(j.decide, noRoom)
		if errors.Is(refusal, errNextCommit) {
			w.held, j.large = j, true
			break
		}
		batch = append(batch, decided{j, refusal})
	}
	return batch
}

// decide runs one command and its saga steps. If they refuse, it leaves the draft and the state as it found them.
func (w *Writer) decide(decide func(*Tx) error, noRoom error) error {
	d := w.draft
	count, size := len(d.events), d.body.Len()
	tx := &Tx{Keyring: w.state.Keyring, Now: w.now(), state: w.state, sagas: w.Sagas, draft: d, settled: count, traces: w.Traces}
	err := safely(func() error {
		if err := decide(tx); err != nil {
			return err
		}
		return tx.Settle()
	})
	if len(d.events) == count {
		return err
	}
	if err == nil {
		err = noRoom
	}
	if err == nil {
		return nil
	}
	// Nearly every refusal comes before the first event, so undoing may be slow: drop every unsaved
	// change, and fold the accepted events again. In return, folds change entities in place.
	d.events = d.events[:count]
	d.body.Truncate(size)
	w.forget()
	w.state.apply(d.events...)
	if err == errTooManyEvents && count > 0 { //nolint:errorlint // this very value, not any problem with its code
		return errNextCommit
	}
	return err
}

func (w *Writer) now() time.Time { return w.Now().UTC().Truncate(time.Millisecond) }

// safely turns a panic in f into an error.
func safely(f func() error) (err error) {
	defer func() {
		switch cause := recover().(type) {
		case nil:
		case overflow:
			err = errTooManyEvents
		case error:
			err = fmt.Errorf("%w\n%s", cause, debug.Stack())
		default:
			err = fmt.Errorf("%v\n%s", cause, debug.Stack())
		}
	}()
	return f()
}

// commit makes the draft durable, and only then answers its commands. An error ends this writer's lead.
func (w *Writer) commit(ctx context.Context, batch []decided) error {
	answer := func(failure error) {
		for _, d := range batch {
			if failure != nil {
				d.done <- failure
				continue
			}
			d.position = w.draft.position()
			d.done <- d.refusal
		}
		batch = nil
	}
	if len(w.draft.events) == 0 {
		err := w.confirm(ctx, len(batch))
		if err != nil {
			answer(problem.ErrUnavailable)
		}
		if answer(nil); errors.Is(err, log.ErrConflict) {
			return err
		}
		return w.save()
	}

	c, began := w.draft.commit(), time.Now()
	if err := w.append(ctx, c.Commit, func() { answer(ErrOutcomeUnknown) }); err != nil {
		w.forget()
		if errors.Is(err, log.ErrConflict) {
			answer(problem.ErrUnavailable)
		}
		answer(ErrOutcomeUnknown)
		return err
	}
	w.Feed.Publish(c)
	rush := len(batch) >= rushCommands
	answer(nil)
	w.observe(c, began)
	if owed := w.wake(c); w.unsaved.add(c) && rush && !owed { // an effect may work on the store, as erasure does
		return nil
	}
	return w.save()
}

// confirm keeps a deposed writer from saying "sold out" or "done" out of stale state, where no append would fence it.
func (w *Writer) confirm(ctx context.Context, waiting int) error {
	if w.Confirm == nil || waiting == 0 {
		return nil
	}
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), w.Patience)
	defer cancel()
	return w.Confirm(ctx, w.durable())
}

// append sends the same commit until its slot holds it or another. If that takes too long, it calls overdue, and
// turns new commands away meanwhile.
func (w *Writer) append(ctx context.Context, c log.Commit, overdue func()) error {
	began := time.Now()
	for pause := time.Millisecond; ; pause = min(2*pause, 250*time.Millisecond) {
		try, cancel := context.WithTimeout(context.WithoutCancel(ctx), w.Patience)
		err := w.Feed.Log.Append(try, c)
		cancel()
		if err == nil || errors.Is(err, log.ErrConflict) {
			return err
		}
		if time.Since(began) >= w.Patience {
			w.Logger.Error("the event log does not confirm a commit; trying again", "commit", c.Commit, "error", err)
			overdue()
			w.turnAway(w.queue)
			if ctx.Err() != nil {
				return fmt.Errorf("append commit %d: %w", c.Commit, err)
			}
		}
		time.Sleep(pause)
	}
}

// wake tells the timers and the runner of effects what a commit leaves for them, and reports whether that is an effect.
func (w *Writer) wake(c events.Commit) (owed bool) {
	for _, e := range c.Events {
		switch d := e.Data.(type) {
		case events.TimerSet:
			if d.Due.Before(w.nextDue) {
				w.nextDue = d.Due
			}
		case events.EffectRequested, events.EffectRetried:
			w.Owed.Set(e.Position)
			owed = true
		}
	}
	return owed
}
