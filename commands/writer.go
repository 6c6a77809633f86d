package commands

import (
	"context"
	"errors"
	"log/slog"
	"sync"
	"time"

	"storyhall/events"
	"storyhall/events/log"
	"storyhall/internal/access"
	"storyhall/internal/problem"
	"storyhall/internal/store"
	"storyhall/internal/tracing"
	"storyhall/internal/vault"
	"storyhall/internal/watermark"
)

const queueLen = 4096

// Config is what a writer works with.
type Config struct {
	Feed   *events.Feed
	Store  store.Store
	Vault  *vault.Vault
	Sagas  *Sagas
	Logger *slog.Logger
	Demo   bool
	Now    func() time.Time
	// Authenticate finds who a caller is.
	Authenticate func(*Tx, access.Caller) (access.Actor, error)
	// Room, if set, refuses new events while the disk is nearly full.
	Room func() error
	// Relay, if set, takes a message to the Receive of the node that leads.
	Relay func(ctx context.Context, name string, data []byte) (uint64, error)
	// Confirm, if set, returns nil once it is sure that no other writer has appended after the checkpoint, and
	// log.ErrConflict if one has.
	Confirm func(context.Context, log.Checkpoint) error
	// Patience is how long callers wait on an append before they hear that its outcome is unknown.
	Patience time.Duration
	// Traces and Appended, if set, are for telemetry.
	Traces   *tracing.Traces
	Appended func(c events.Commit, took time.Duration)
}

// Writer is the one place where events are made.
type Writer struct {
	Config
	// Owed is the position of the last event that made an effect owed.
	Owed watermark.Mark

	gate  sync.RWMutex
	queue chan *job // nil unless leading

	// The rest belongs to the goroutine that leads or catches up.
	state        *State
	unsaved      unsaved
	draft        *draft
	held         *job      // a command that has left the queue and is not yet decided
	nextDue      time.Time // no timer is due before this
	timersPaused time.Time // until then, after a failure
}

type job struct {
	decide   func(*Tx) error
	large    bool // it did not fit beside other commands, so it goes first in the next commit
	position uint64
	done     chan error
}

// Open loads the state and brings it up to the end of the log.
func Open(ctx context.Context, config Config) (*Writer, error) {
	lasting := context.WithoutCancel(ctx)
	batch, err := store.Open(lasting, config.Store, Schema, stateSpace(Schema.Version))
	if err != nil {
		return nil, err
	}
	w := &Writer{Config: config, draft: newDraft(), state: &State{batch, config.Vault.Keyring(lasting, batch.Fail)}}
	w.Feed.Head.Set(batch.At().Position)
	if err := w.CatchUp(ctx); err != nil {
		return nil, err
	}
	for version := range Schema.Version {
		if err := config.Store.Drop(ctx, stateSpace(version)); err != nil {
			return nil, err
		}
	}
	return w, safely(w.checkDemo)
}

func (w *Writer) checkDemo() error {
	switch founding, founded := Founding.Find(w.state, events.Site); {
	case founded && founding.Demo && !w.Demo:
		return errors.New("this data belongs to a demo: start with --demo, or give a real site its own --data")
	case founded && !founding.Demo && w.Demo:
		return errors.New("this data belongs to a real site: start without --demo, or give the demo its own --data")
	}
	return nil
}

// CatchUp applies the commits that the state lacks. It must not run beside Lead.
func (w *Writer) CatchUp(ctx context.Context) error {
	return events.Read(ctx, w.Feed.Log, w.state.At(), w.Absorb)
}

// At returns how far the state has come. It must not run beside Lead.
func (w *Writer) At() log.Checkpoint { return w.state.At() }

// Absorb applies durable commits that continue the state. It must not run beside Lead.
func (w *Writer) Absorb(commits []events.Commit) error {
	err := safely(func() error {
		for _, c := range commits {
			w.state.apply(c.Events...)
		}
		return nil
	})
	if err == nil {
		_, err = w.state.Commit(commits[len(commits)-1].Checkpoint)
	}
	if err != nil {
		w.state.Discard()
		return err
	}
	for _, c := range commits {
		w.Feed.Publish(c)
	}
	return nil
}

// Lead starts an epoch, calls ready, and takes commands until ctx ends; it finishes those that it has accepted.
// It returns log.ErrConflict if another writer has taken over.
func (w *Writer) Lead(ctx context.Context, ready func()) error {
	w.draft.reset(w.state.At())
	w.nextDue = time.Time{}
	if err := w.decide(w.startEpoch, nil); err != nil {
		return err
	}
	if err := w.commit(ctx, nil); err != nil {
		return err
	}

	queue := make(chan *job, queueLen)
	w.setQueue(queue)
	ready()
	err := w.serve(ctx, queue)
	w.setQueue(nil)
	for err == nil && (len(queue) > 0 || w.held != nil) {
		err = w.commit(ctx, w.gather(queue))
	}
	w.turnAway(queue)
	return errors.Join(err, w.save())
}

func (w *Writer) startEpoch(tx *Tx) error {
	if err := w.checkDemo(); err != nil { // another node may have founded the site since this one opened
		return err
	}
	if !Founding.Has(tx, events.Site) {
		tx.Emit(events.Site, events.SiteFounded{Log: tx.NewID(), Demo: w.Demo})
	}
	tx.Emit(events.Site, events.EpochStarted{})
	return nil
}

func (w *Writer) setQueue(queue chan *job) {
	w.gate.Lock()
	defer w.gate.Unlock()
	w.queue = queue
}

func (w *Writer) serve(ctx context.Context, queue chan *job) error {
	tick := time.Tick(timerResolution)
	for ctx.Err() == nil {
		if w.held == nil && !w.timersDue() {
			select {
			case w.held = <-queue:
			case <-tick:
			case <-ctx.Done():
			}
		}
		if err := w.commit(ctx, w.gather(queue)); err != nil {
			return err
		}
	}
	return nil
}

// turnAway refuses the commands that are waiting.
func (w *Writer) turnAway(queue chan *job) {
	for j := w.next(queue); j != nil; j = w.next(queue) {
		j.done <- problem.ErrUnavailable
	}
}

func (w *Writer) next(queue chan *job) (j *job) {
	if j, w.held = w.held, nil; j == nil {
		select {
		case j = <-queue:
		default:
		}
	}
	return j
}

// Do runs a decision in its turn, and returns the log's position once all that it saw and did is durable.
// A decision that emits nothing is how the state is read.
func (w *Writer) Do(decide func(*Tx) error) (position uint64, err error) {
	return w.Submit(decide)()
}

// Submit queues a decision, and returns what waits for its outcome.
func (w *Writer) Submit(decide func(*Tx) error) (wait func() (position uint64, err error)) {
	j := &job{decide: decide, done: make(chan error, 1)}
	if err := w.enqueue(j); err != nil {
		j.done <- err
	}
	return func() (uint64, error) {
		err := <-j.done
		return j.position, err
	}
}

// Ask is Do for a decision that has an answer.
func Ask[A any](w *Writer, decide func(*Tx) (A, error)) (answer A, err error) {
	_, err = w.Do(func(tx *Tx) (err error) {
		answer, err = decide(tx)
		return err
	})
	return answer, err
}

func (w *Writer) enqueue(j *job) error {
	w.gate.RLock()
	defer w.gate.RUnlock()
	if w.queue == nil {
		return problem.ErrUnavailable
	}
	select {
	case w.queue <- j:
		return nil
	default:
		return problem.ErrBusy
	}
}

// Insist is Do for the site's own commands: it waits out a full queue and an outage. As it also repeats a
// command whose outcome is unknown, the decision must be safe to repeat.
func (w *Writer) Insist(ctx context.Context, decide func(*Tx) error) error {
	for {
		_, err := w.DoFor(ctx, decide)
		if p := problem.From(err); p == nil || p.Status < problem.ErrUnavailable.Status {
			return err
		}
		select {
		case <-ctx.Done():
			return err
		case <-time.After(100 * time.Millisecond):
		}
	}
}
