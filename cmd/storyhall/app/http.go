package app

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"strings"
	"time"

	"github.com/go-chi/chi/v5"
	"github.com/go-chi/chi/v5/middleware"

	"storyhall/commands"
	"storyhall/internal/httpapi"
	"storyhall/internal/intake"
	"storyhall/internal/media"
	"storyhall/internal/problem"
	"storyhall/internal/telemetry"
	"storyhall/readapi"
	"storyhall/web"
)

// ClientFlags bound what clients can ask of a node.
type ClientFlags struct {
	MaxReads      int64         `default:"4096" help:"How many reads may be under way. Beyond that, a read is answered with 503."`
	ClientTimeout time.Duration `default:"60s" help:"How long a client may take to send or take 16 KiB. An idle one gets twice that."`
}

// How long a stop waits for downloads and streams, and for other requests, before it cuts them off.
const streamGrace, requestGrace = 5 * time.Second, 20 * time.Second

func (s *site) wireHTTP(context.Context) (err error) {
	s.router = chi.NewRouter()
	if s.metrics != nil || s.traces != nil || s.LogLevel == "debug" {
		s.router.Use(telemetry.Requests(s.metrics, s.traces, s.logger))
	}
	s.router.Use(middleware.GetHead)
	if s.S3 != "" {
		s.router.Use(media.NoteHeads)
	}
	api := httpapi.New(s.router, s.logger)
	api.Proxies = httpapi.Proxies{Nodes: s.vault.Signer("client address")}
	s.server = &intake.Server{
		Handler: s.router, Busy: http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) { api.Refuse(w, r, problem.ErrBusy) }),
		Logger: s.logger, MostReads: s.MaxReads, MostConnections: intake.RoomForConnections(), Patience: s.ClientTimeout,
		StreamGrace: streamGrace, Grace: requestGrace,
	}
	s.commands = &commands.API{API: api, Writer: s.writer}
	s.queries = &readapi.API{API: api, Views: s.views, Now: s.Now}
	if s.pages, err = web.New(s.router, s.queries); err != nil {
		return err
	}

	s.router.Get("/healthz", func(w http.ResponseWriter, _ *http.Request) { fmt.Fprintln(w, "ok") })
	s.router.Get("/readyz", s.ready)
	s.router.Get(media.Path+"*", readapi.Media(s.queries, s.media, s.mediaLinks()))
	s.router.NotFound(func(w http.ResponseWriter, r *http.Request) {
		if strings.HasPrefix(r.URL.Path, httpapi.Prefix+"/") {
			api.Refuse(w, r, problem.ErrNotFound)
		} else {
			s.pages.NotFound(w, r)
		}
	})
	return nil
}

func (s *site) ready(w http.ResponseWriter, r *http.Request) {
	err := s.views.Ready(r.Context())
	if err == nil {
		err = s.stocked(r.Context())
	}
	if s.node != nil {
		err = errors.Join(s.node.Ready(), err)
	}
	if err != nil {
		http.Error(w, err.Error(), http.StatusServiceUnavailable)
		return
	}
	fmt.Fprintln(w, "ready")
}

// stocked returns why a node that has just started can't show all its albums yet, or nil.
func (s *site) stocked(ctx context.Context) error {
	if s.filling.Load() {
		return errors.New("the demo is getting its samples")
	}
	ctx, cancel := context.WithTimeout(ctx, viewPatience)
	defer cancel()
	if s.Meilisearch == "" && until(ctx, s.views.Loaded) != nil { // an outage of Meilisearch must fail search alone
		return errors.New("the search index is loading")
	}
	return nil
}

func (s *site) serveHTTP(ctx context.Context, listener net.Listener) error {
	return s.server.Run(ctx, listener.(*net.TCPListener))
}
