package commands

import (
	"bytes"
	"fmt"
	"time"

	"github.com/goccy/go-json"
	"go.opentelemetry.io/otel/trace"

	"storyhall/events"
	"storyhall/events/log"
	"storyhall/internal/access"
	"storyhall/internal/ids"
	"storyhall/internal/store"
	"storyhall/internal/tracing"
	"storyhall/internal/vault"
)

// Tx is one command's turn in the writer. The command and its saga steps read the state through it and emit events;
// if any of them refuses or panics, none of it happened. A decision may run more than once, so it must do nothing else.
type Tx struct {
	vault.Keyring
	Now   time.Time
	Actor access.Actor

	state       *State
	sagas       *Sagas
	draft       *draft
	settled     int // how many of the draft's events the sagas have seen
	correlation uint64
	causation   uint64
	traces      *tracing.Traces
	span        trace.SpanContext
}

// Sagas are the steps that answer events. The writer runs them in the commit of the event that they answer.
type Sagas struct {
	Steps  events.Handlers[func(*Tx, *events.Event) error]
	Timers map[Timer]func(tx *Tx, subject string) error
}

// Source implements store.Reader.
func (tx *Tx) Source(schema *store.Schema) store.Source { return tx.state.Source(schema) }

// NewID returns the id for a new entity.
func (tx *Tx) NewID() string { return ids.New(tx.Now) }

// Emit records that something happened to subject. The state shows it at once.
func (tx *Tx) Emit(subject string, data any) {
	e := events.New(subject, data)
	e.Position = tx.draft.position() + 1
	if tx.correlation == 0 {
		tx.correlation = e.Position
	}
	e.Time, e.Actor, e.Correlation, e.Causation = tx.Now, tx.Actor.ID, tx.correlation, tx.causation
	if tx.traces != nil {
		tx.traces.Note(e.Position, tx.span)
	}
	tx.draft.add(e)
	tx.state.apply(e)
}

// Settle runs the saga steps that answer the events so far, and those that answer theirs. The writer does so after
// every command; a command calls it to answer with the outcome.
func (tx *Tx) Settle() error {
	defer func(cause uint64) { tx.causation = cause }(tx.causation)
	for tx.settled < len(tx.draft.events) {
		e := tx.draft.events[tx.settled]
		tx.settled, tx.causation = tx.settled+1, e.Position
		for _, step := range tx.sagas.Steps.Of(e) {
			if err := tx.step(step, e); err != nil {
				return err
			}
		}
	}
	return nil
}

// origin is the event that left something owed, and the story that it belongs to.
type origin struct{ Position, Correlation uint64 }

func originOf(e *events.Event) origin { return origin{e.Position, e.Correlation} }

func (tx *Tx) resume(o origin) {
	tx.correlation, tx.causation = o.Correlation, o.Position
	if tx.traces != nil && !tx.span.IsValid() {
		tx.span = tx.traces.Of(o.Position)
	}
}

// draft is the commit that is gathering.
type draft struct {
	after   log.Checkpoint
	events  []*events.Event
	body    bytes.Buffer
	encoder *json.Encoder
}

// overflow is the panic that stops a command whose events don't fit in the commit.
type overflow struct{}

func newDraft() *draft {
	d := new(draft)
	d.encoder = events.NewEncoder(&d.body)
	return d
}

func (d *draft) reset(after log.Checkpoint) {
	d.after, d.events = after, nil
	d.body.Reset()
}

func (d *draft) position() uint64 { return d.after.Position + uint64(len(d.events)) }

func (d *draft) add(e *events.Event) {
	d.events = append(d.events, e)
	if err := d.encoder.Encode(e); err != nil {
		panic(fmt.Errorf("encode %s: %w", e.Type, err))
	}
	if d.body.Len() > log.MaxBodyBytes {
		panic(overflow{})
	}
}

func (d *draft) commit() events.Commit {
	after := d.after
	if founded, ok := d.events[0].Data.(events.SiteFounded); ok {
		after.Log = founded.Log
	}
	return events.Commit{Commit: after.Next(bytes.Clone(d.body.Bytes())), Events: d.events}
}
