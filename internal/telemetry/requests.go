package telemetry

import (
	"cmp"
	"io"
	"log/slog"
	"net/http"
	"time"

	"github.com/go-chi/chi/v5"
	"go.opentelemetry.io/otel/attribute"
	"go.opentelemetry.io/otel/codes"
	"go.opentelemetry.io/otel/propagation"
	"go.opentelemetry.io/otel/trace"

	"storyhall/internal/tracing"
)

// statusLeft is nginx's status for a client that left before its answer.
const statusLeft = 499

// Requests is the router's first middleware. It times, traces and, at the level debug, logs each request. Metrics
// and traces may each be nil.
func Requests(metrics *Metrics, traces *tracing.Traces, logger *slog.Logger) func(http.Handler) http.Handler {
	return func(next http.Handler) http.Handler {
		return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			var span trace.Span
			if traces != nil {
				r, span = startSpan(traces, r)
			}
			seen, returned := &recorder{ResponseWriter: w, began: time.Now()}, false
			defer func() {
				a := seen.outcome(r, returned)
				if metrics != nil {
					metrics.answered(a, seen.took)
				}
				if span != nil {
					endSpan(span, a)
				}
				if logger.Enabled(r.Context(), slog.LevelDebug) {
					logger.DebugContext(r.Context(), "answered", "method", a.method, "route", a.route, "status", a.status, "took", seen.took)
				}
			}()
			next.ServeHTTP(seen, r)
			returned = true
		})
	}
}

// startSpan also puts the span in the request's headers, with which a command is passed to the writer's node.
func startSpan(traces *tracing.Traces, r *http.Request) (*http.Request, trace.Span) {
	headers := propagation.HeaderCarrier(r.Header)
	r.Header.Del("Tracestate") // a client's own text
	ctx, span := traces.Start(propagation.TraceContext{}.Extract(r.Context(), headers), "request", trace.WithSpanKind(trace.SpanKindServer))
	propagation.TraceContext{}.Inject(ctx, headers)
	return r.WithContext(ctx), span
}

func endSpan(span trace.Span, a answer) {
	span.SetName(a.method + " " + a.route)
	span.SetAttributes(attribute.String("http.request.method", a.method), attribute.String("http.route", a.route), attribute.Int("http.response.status_code", a.status))
	if a.status >= http.StatusInternalServerError {
		span.SetStatus(codes.Error, "")
	}
	span.End()
}

// recorder notes when an answer begins, so that a long download does not pass for a slow site.
type recorder struct {
	http.ResponseWriter
	began  time.Time
	took   time.Duration
	status int
}

func (w *recorder) begin(status int) {
	if w.status == 0 {
		w.status, w.took = status, time.Since(w.began)
	}
}

func (w *recorder) outcome(r *http.Request, returned bool) answer {
	if returned {
		w.begin(http.StatusOK)
	} else {
		w.begin(http.StatusInternalServerError)
	}
	if w.status >= http.StatusInternalServerError && r.Context().Err() != nil {
		w.status = statusLeft
	}
	a := answer{"OTHER", "", w.status}
	switch r.Method {
	case http.MethodGet, http.MethodHead, http.MethodPost, http.MethodPut, http.MethodPatch, http.MethodDelete, http.MethodOptions:
		a.method = r.Method
	}
	if patterns := chi.RouteContext(r.Context()).RoutePatterns; len(patterns) > 0 {
		a.route = patterns[len(patterns)-1]
	}
	a.route = cmp.Or(a.route, "unrouted")
	return a
}

func (w *recorder) WriteHeader(status int) {
	w.begin(status)
	w.ResponseWriter.WriteHeader(status)
}

func (w *recorder) Write(p []byte) (int, error) {
	w.begin(http.StatusOK)
	return w.ResponseWriter.Write(p)
}

// ReadFrom keeps sendfile.
func (w *recorder) ReadFrom(from io.Reader) (int64, error) {
	w.begin(http.StatusOK)
	return io.Copy(w.ResponseWriter, from)
}

func (w *recorder) FlushError() error {
	w.begin(http.StatusOK)
	return http.NewResponseController(w.ResponseWriter).Flush()
}

func (w *recorder) Flush()                      { _ = w.FlushError() }
func (w *recorder) Unwrap() http.ResponseWriter { return w.ResponseWriter }
