// Package telemetry is what a node tells of itself: logs, metrics and traces. None of them holds a secret or anything
// personal, so requests are named by their route, never by their path or client.
package telemetry

import (
	"context"
	"io"
	"log/slog"
	"regexp"

	"go.opentelemetry.io/otel/trace"
)

var userInURL = regexp.MustCompile(`://[^/\s"]*@`)

// Scrub takes the logins out of the URLs in a text, such as a library's error about a server.
func Scrub(text string) string { return userInURL.ReplaceAllLiteralString(text, "://…@") }

// NewLogger returns a logger whose lines name the trace of their context.
func NewLogger(to io.Writer, asJSON bool, level slog.Level) *slog.Logger {
	options := &slog.HandlerOptions{Level: level, ReplaceAttr: func(_ []string, a slog.Attr) slog.Attr {
		if _, isError := a.Value.Any().(error); isError || a.Value.Kind() == slog.KindString {
			a.Value = slog.StringValue(Scrub(a.Value.String()))
		}
		return a
	}}
	if asJSON {
		return slog.New(traced{slog.NewJSONHandler(to, options)})
	}
	return slog.New(traced{slog.NewTextHandler(to, options)})
}

type traced struct{ slog.Handler }

func (h traced) Handle(ctx context.Context, r slog.Record) error {
	if span := trace.SpanContextFromContext(ctx); span.IsValid() {
		r.AddAttrs(slog.String("trace_id", span.TraceID().String()))
	}
	return h.Handler.Handle(ctx, r)
}

func (h traced) WithAttrs(attrs []slog.Attr) slog.Handler { return traced{h.Handler.WithAttrs(attrs)} }
func (h traced) WithGroup(name string) slog.Handler       { return traced{h.Handler.WithGroup(name)} }
