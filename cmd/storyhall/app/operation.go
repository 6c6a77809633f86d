package app

import (
	"context"
	"errors"
	"fmt"
	"time"

	"storyhall/internal/fetch"
	"storyhall/internal/intake"
	"storyhall/internal/telemetry"
	"storyhall/internal/tracing"
)

// OperationFlags are the settings of running a site: its clients, its backups and its telemetry.
type OperationFlags struct {
	ClientFlags    `embed:"" group:"Clients"`
	BackupFlags    `embed:"" group:"Backups"`
	TelemetryFlags `embed:"" group:"Telemetry"`
}

// operation is what serves and watches a node.
type operation struct {
	began   time.Time
	server  *intake.Server
	traces  *tracing.Traces    // nil without --otlp
	metrics *telemetry.Metrics // nil without --metrics
}

// check refuses wrong settings that can be told by themselves, before anything is made.
func (c Serve) check() error {
	for _, rule := range []struct {
		holds bool
		mend  string
	}{
		{c.FirstRetry > 0, "--first-retry must be above zero, such as 1s"},
		{c.MaxReads > 0, "--max-reads must be at least 1"},
		{c.ClientTimeout >= time.Second, "--client-timeout must be at least 1s"},
		{c.BackupStale >= 0, "--backup-stale must be a time such as 48h, or 0 for no alert"},
		{c.OTLP == "" || fetch.IsURL(c.OTLP), "--otlp must be a URL such as http://127.0.0.1:4318"},
		{c.TraceShare >= 0 && c.TraceShare <= 1, "--trace-share must be from 0 to 1"},
	} {
		if !rule.holds {
			return errors.New(rule.mend)
		}
	}
	return nil
}

// blame names the flags to look at, if there is an error.
func blame(flags string, err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("%s: %w", flags, err)
}

func (s *site) wireOperation(ctx context.Context) error {
	s.began = s.Now()
	if err := s.wireBackups(ctx); err != nil {
		return err
	}
	return s.serveMetrics(ctx)
}
