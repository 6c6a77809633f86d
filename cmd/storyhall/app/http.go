package app

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"strings"
	"sync"
	"time"

	"github.com/go-chi/chi/v5"
	"github.com/go-chi/chi/v5/middleware"

	"storyhall/commands"
	"storyhall/internal/httpapi"
	"storyhall/internal/media"
	"storyhall/internal/problem"
	"storyhall/readapi"
	"storyhall/web"
)

// drainTime is how long a stop waits for requests, such as long downloads, before it cuts them off.
const drainTime = 5 * time.Second

func (s *site) wireHTTP(context.Context) (err error) {
	s.router = chi.NewRouter()
	s.router.Use(middleware.GetHead)
	if s.S3 != "" {
		s.router.Use(media.NoteHeads)
	}
	api := httpapi.New(s.router, s.logger)
	api.Proxies = httpapi.Proxies{Nodes: s.vault.Signer("client address")}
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
	requests, cutOff := context.WithCancel(context.WithoutCancel(ctx))
	defer cutOff()
	var handling inFlight
	server := &http.Server{
		Handler:           handling.count(s.router),
		BaseContext:       func(net.Listener) context.Context { return requests },
		ErrorLog:          slog.NewLogLogger(s.logger.Handler(), slog.LevelWarn),
		ReadHeaderTimeout: 10 * time.Second,
		IdleTimeout:       2 * time.Minute,
		MaxHeaderBytes:    32 << 10,
	}
	failed := make(chan error, 1)
	go func() { failed <- server.Serve(listener) }()
	select {
	case err := <-failed:
		return err
	case <-ctx.Done():
	}

	draining, cancel := context.WithTimeout(requests, drainTime)
	defer cancel()
	err := server.Shutdown(draining)
	if cutOff(); errors.Is(err, context.DeadlineExceeded) {
		err = server.Close()
	}
	handling.wait()
	return err
}

// inFlight lets a stop wait for the last handler, so that none finds the stores closed.
type inFlight struct{ sync.RWMutex }

func (f *inFlight) count(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		f.RLock()
		defer f.RUnlock()
		if r.Context().Err() != nil {
			panic(http.ErrAbortHandler)
		}
		next.ServeHTTP(w, r)
	})
}

func (f *inFlight) wait() {
	f.Lock()
	defer f.Unlock()
}
