package app

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"net"
	"net/http"
	"strings"
	"time"

	"storyhall/events"
	"storyhall/internal/disk"
	"storyhall/internal/telemetry"
	siteviews "storyhall/projections/site"
)

// TelemetryFlags say what a node tells of itself.
type TelemetryFlags struct {
	Metrics    string  `placeholder:"ADDRESS" help:"Serve /metrics for Prometheus on an address of its own, such as 127.0.0.1:9464. It asks for no login."`
	OTLP       string  `name:"otlp" placeholder:"URL" help:"Send traces to this OpenTelemetry receiver, over HTTP, such as http://127.0.0.1:4318."`
	TraceShare float64 `default:"1" help:"The share of traces that is sent, from 0 to 1."`
	LogFormat  string  `enum:"text,json" default:"text" help:"text or json."`
	LogLevel   string  `enum:"debug,info,warn,error" default:"info" help:"debug, info, warn or error. debug adds a line for each request."`
}

func (f TelemetryFlags) newLogger(to io.Writer) *slog.Logger {
	var level slog.Level
	_ = level.UnmarshalText([]byte(f.LogLevel)) // the flag's enum has checked it
	return telemetry.NewLogger(to, f.LogFormat == "json", level)
}

func (s *site) openTelemetry(ctx context.Context) error {
	if s.Metrics != "" {
		s.metrics = telemetry.NewMetrics()
	}
	if s.OTLP == "" {
		return nil
	}
	const path = "/v1/traces"
	traces, stop, err := telemetry.Export(ctx, strings.TrimSuffix(strings.TrimSuffix(s.OTLP, "/"), path)+path, s.TraceShare, version(), s.logger)
	if err != nil {
		return blame("--otlp", err)
	}
	s.traces = traces
	s.atEnd(func() error { stop(); return nil })
	return nil
}

func (s *site) serveMetrics(ctx context.Context) error {
	if s.metrics == nil {
		return nil
	}
	s.writer.Appended, s.effects.Tried = s.metrics.Appended, s.metrics.Tried
	s.gaugeNode()
	s.gaugeViews(ctx)
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", s.Metrics)
	if err != nil {
		return fmt.Errorf("%w; give --metrics a free address such as 127.0.0.1:9464", err)
	}
	s.atEnd(func() error { _ = listener.Close(); return nil }) // a server that ran has closed it
	s.logger.Info("serving metrics", "url", "http://"+listener.Addr().String()+"/metrics")
	routes := http.NewServeMux()
	routes.Handle("GET /metrics", s.metrics.Handler())
	server := &http.Server{Handler: routes, ReadTimeout: 10 * time.Second, WriteTimeout: 30 * time.Second, IdleTimeout: 5 * time.Minute}
	s.work(func(ctx context.Context) error {
		go func() { _ = server.Serve(listener) }()
		<-ctx.Done()
		ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), streamGrace)
		defer cancel()
		return errors.Join(server.Shutdown(ctx), server.Close())
	})
	return nil
}

func (s *site) gaugeNode() {
	m := s.metrics
	m.Counter("shed_total", "Reads and connections that were turned away.", s.server.Shed.Load)
	m.Gauge("build_info", "The version that runs.", func(set telemetry.Set) { set(1, version()) }, "version")
	m.Gauge("connections", "Open connections of clients.", func(set telemetry.Set) { set(float64(s.server.Connections())) })
	m.Gauge("log_position", "The last event that this node knows of.", func(set telemetry.Set) { set(float64(s.feed.Head.Get())) })
	m.Gauge("writer", "Whether this node takes commands.", func(set telemetry.Set) {
		_, leading := s.writer.Waiting()
		set.Flag(leading)
	})
	m.Gauge("commands_waiting", "Commands in the writer's queue, which holds 4,096.", func(set telemetry.Set) {
		waiting, _ := s.writer.Waiting()
		set(float64(waiting))
	})
	m.Gauge("disk_free_bytes", "Free space in the data folder.", func(set telemetry.Set) {
		if free, err := disk.Free(s.Data); err == nil {
			set(float64(free))
		}
	})
}

func (s *site) gaugeViews(ctx context.Context) {
	m := s.metrics
	m.Gauge("projection_lag_events", "Events that a projection has yet to apply.", func(set telemetry.Set) {
		for _, p := range s.views.Statuses() {
			set(float64(p.Lag), p.Name)
		}
	}, "projection")
	m.Gauge("projection_failing", "Whether a projection or a search index has stopped.", func(set telemetry.Set) {
		ctx, cancel := context.WithTimeout(ctx, viewPatience)
		defer cancel()
		for _, p := range s.views.Report(ctx) {
			set.Flag(p.Failure != "", p.Name)
		}
	}, "projection")
	m.Gauge("alert", "Whether an alert of the console stands.", func(set telemetry.Set) {
		if alerts, err := s.standingAlerts(ctx); err == nil {
			for name, standing := range alerts {
				set.Flag(standing, name)
			}
		}
	}, "name")
	m.Gauge("last_backup_timestamp_seconds", "When the last backup was stored.", func(set telemetry.Set) {
		if last := siteviews.Backups.Get(s.views.Reader(ctx, 0), events.Site).Last; !last.IsZero() {
			set(float64(last.Unix()))
		}
	})
}
