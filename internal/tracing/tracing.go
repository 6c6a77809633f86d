// Package tracing lets a trace follow its request past the answer. It remembers in which span each recent event was
// made, so that whatever the event leads to joins that trace. The log itself holds no trace ids.
package tracing

import (
	"context"
	"errors"
	"sync"
	"time"

	"go.opentelemetry.io/otel/attribute"
	"go.opentelemetry.io/otel/codes"
	"go.opentelemetry.io/otel/trace"

	"storyhall/events"
	"storyhall/internal/problem"
)

// remembered is how many of the latest events keep their span.
const remembered = 1 << 16

// Traces makes spans. It is nil while tracing is off, and its users look first.
type Traces struct {
	trace.Tracer
	mu    sync.RWMutex
	spans [remembered]origin
}

type origin struct {
	position uint64
	span     trace.SpanContext
}

// Note says in which span an event was made, if in any.
func (t *Traces) Note(position uint64, span trace.SpanContext) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.spans[position%remembered] = origin{position, span}
}

// Of returns the span in which an event was made. If that is not known, it is not valid.
func (t *Traces) Of(position uint64) trace.SpanContext {
	t.mu.RLock()
	defer t.mu.RUnlock()
	if o := t.spans[position%remembered]; o.position == position {
		return o.span
	}
	return trace.SpanContext{}
}

// Record adds a span that ends now under another, if that is sampled.
func (t *Traces) Record(parent trace.SpanContext, name string, began time.Time, attributes ...attribute.KeyValue) {
	if parent.IsSampled() {
		_, span := t.Start(trace.ContextWithSpanContext(context.Background(), parent), name, trace.WithTimestamp(began), trace.WithAttributes(attributes...))
		span.End()
	}
}

// Shared records work that was done for many commands at once, in the trace of each one that it concerned.
func (t *Traces) Shared(name string, began time.Time, commits []events.Commit, concerns func(*events.Event) bool) {
	for _, c := range commits {
		var last trace.TraceID // the events of one command lie together
		for _, e := range c.Events {
			if span := t.Of(e.Position); span.IsSampled() && span.TraceID() != last && concerns(e) {
				last = span.TraceID()
				t.Record(span, name, began, attribute.Int64("storyhall.commit", int64(c.Commit.Commit)), attribute.Int("storyhall.commit.events", len(c.Events)))
			}
		}
	}
}

// End ends a span with the outcome of its work. Of an error it keeps only the code, as the text may quote a person.
func End(span trace.Span, err error) {
	p := problem.From(err)
	if p != nil {
		span.SetAttributes(attribute.String("storyhall.problem", p.Code))
	}
	if err != nil && !errors.Is(err, context.Canceled) && (p == nil || p.Status >= problem.ErrInternal.Status) {
		span.SetStatus(codes.Error, "")
	}
	span.End()
}
