package sagas

import (
	"context"
	"time"

	"go.opentelemetry.io/otel/attribute"
	"go.opentelemetry.io/otel/trace"

	"storyhall/commands"
	"storyhall/internal/tracing"
)

// try runs an effect once and commits its report, in the trace of the command that made it owed.
func (e *Effects) try(ctx context.Context, kind effectKind, owed commands.OwedEffect) (err error) {
	if kind.policy.Removes {
		if err := e.Hold.Wait(ctx); err != nil {
			return err
		}
	}
	if traces := e.Writer.Traces; traces != nil {
		var span trace.Span
		ctx, span = traces.Start(trace.ContextWithSpanContext(ctx, traces.Of(owed.Origin.Position)), "effect "+kind.name, trace.WithAttributes(
			attribute.String("storyhall.effect", owed.Effect), attribute.Int64("storyhall.correlation", int64(owed.Origin.Correlation))))
		defer func() { tracing.End(span, err) }()
	}
	began := time.Now()
	report, err := kind.run(ctx, owed)
	if e.Tried != nil && ctx.Err() == nil {
		e.Tried(kind.name, time.Since(began), err)
	}
	if err != nil {
		return err
	}
	return e.Writer.Insist(ctx, func(tx *commands.Tx) error { return owed.Finish(tx, report) })
}
