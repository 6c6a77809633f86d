package commands

import (
	"context"
	"time"

	"go.opentelemetry.io/otel/attribute"
	"go.opentelemetry.io/otel/trace"

	"storyhall/events"
	"storyhall/internal/tracing"
)

// DoFor is Do within the trace that ctx is in. Its span lasts from the queue to the sync.
func (w *Writer) DoFor(ctx context.Context, decide func(*Tx) error) (position uint64, err error) {
	if w.Traces == nil || !trace.SpanContextFromContext(ctx).IsValid() {
		return w.Do(decide)
	}
	_, span := w.Traces.Start(ctx, "command")
	defer func() { tracing.End(span, err) }()
	return w.Do(func(tx *Tx) error {
		tx.span = span.SpanContext()
		span.AddEvent("left the queue")
		return decide(tx)
	})
}

// step runs a saga step. A step that does something has a span, which names the events that it made.
func (tx *Tx) step(step func(*Tx, *events.Event) error, e *events.Event) error {
	if !tx.span.IsSampled() {
		return step(tx, e)
	}
	began, before := time.Now(), len(tx.draft.events)
	err := step(tx, e)
	var made []string
	for _, e := range tx.draft.events[before:] {
		made = append(made, e.Type)
	}
	if made != nil {
		tx.traces.Record(tx.span, "saga after "+e.Type, began,
			attribute.StringSlice("storyhall.events", made), attribute.Int64("storyhall.correlation", int64(e.Correlation)))
	}
	return err
}

// observe tells telemetry of a commit that has become durable.
func (w *Writer) observe(c events.Commit, began time.Time) {
	if w.Appended != nil {
		w.Appended(c, time.Since(began))
	}
	if w.Traces != nil {
		w.Traces.Shared("commit", began, []events.Commit{c}, func(*events.Event) bool { return true })
	}
}

// Waiting returns how many commands are in the queue, and whether this node takes any.
func (w *Writer) Waiting() (commands int, leading bool) {
	w.gate.RLock()
	defer w.gate.RUnlock()
	return len(w.queue), w.queue != nil
}
