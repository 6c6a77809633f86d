package app

import (
	"context"
	"io"
	"log/slog"

	"storyhall/internal/tracing"
)

// OperationFlags are the settings of running a site: its clients, its backups and its telemetry.
type OperationFlags struct{}

// operation is what watches a node and backs it up.
type operation struct {
	traces *tracing.Traces // nil without --otlp
}

func (OperationFlags) newLogger(to io.Writer) *slog.Logger {
	return slog.New(slog.NewTextHandler(to, nil))
}

func (s *site) openTelemetry(context.Context) error { return nil }

func (s *site) wireOperation(context.Context) error { return nil }
