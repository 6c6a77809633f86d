package telemetry

import (
	"context"
	"crypto/rand"
	"log/slog"
	"time"

	"go.opentelemetry.io/otel/attribute"
	"go.opentelemetry.io/otel/exporters/otlp/otlptrace/otlptracehttp"
	"go.opentelemetry.io/otel/sdk/resource"
	sdktrace "go.opentelemetry.io/otel/sdk/trace"

	"storyhall/internal/tracing"
)

// flushTime is how long a stop waits for a receiver.
const flushTime = 3 * time.Second

// Export sends a share of all traces to an OTLP receiver over HTTP. Whether one is sent goes by its id alone, so nodes
// agree, and a client's traceparent is no order. Spans that the receiver does not keep up with are dropped.
func Export(ctx context.Context, url string, share float64, version string, logger *slog.Logger) (_ *tracing.Traces, stop func(), _ error) {
	exporter, err := otlptracehttp.New(ctx, otlptracehttp.WithEndpointURL(url), otlptracehttp.WithRetry(otlptracehttp.RetryConfig{}))
	if err != nil {
		return nil, nil, err
	}
	provider := sdktrace.NewTracerProvider(
		sdktrace.WithBatcher(&quiet{SpanExporter: exporter, logger: logger}, sdktrace.WithBatchTimeout(time.Second), sdktrace.WithMaxQueueSize(16_384)),
		sdktrace.WithSampler(sdktrace.TraceIDRatioBased(share)),
		sdktrace.WithResource(resource.NewSchemaless(
			attribute.String("service.name", "storyhall"), attribute.String("service.version", version), attribute.String("service.instance.id", rand.Text()))))
	return &tracing.Traces{Tracer: provider.Tracer("storyhall")}, func() {
		ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), flushTime)
		defer cancel()
		_ = provider.Shutdown(ctx) // only spans are lost
	}, nil
}

// quiet logs an outage of the receiver once.
type quiet struct {
	sdktrace.SpanExporter
	logger  *slog.Logger
	failing bool
}

func (q *quiet) ExportSpans(ctx context.Context, spans []sdktrace.ReadOnlySpan) error {
	err := q.SpanExporter.ExportSpans(ctx, spans)
	if err != nil && !q.failing {
		q.logger.Warn("traces can't be sent, and are dropped", "error", err)
	}
	q.failing = err != nil
	return nil
}
