// Package intake is the HTTP server: what it takes on, how long it waits for a client, and how it stops.
package intake

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"runtime/debug"
	"sync"
	"sync/atomic"
	"time"
)

// Server serves one listener. Set its fields before Run.
type Server struct {
	Handler http.Handler
	// Busy answers a read that is shed.
	Busy   http.Handler
	Logger *slog.Logger
	// MostReads bounds the requests without a body that have yet to begin their answer. Those that wait for their
	// client don't count, so slow clients can't use it up. Commands are bounded by the writer's queue.
	MostReads int64
	// MostConnections keeps files free for the stores.
	MostConnections int
	// Patience is how long a client may take over each leastBytes of a body or an answer.
	Patience time.Duration
	// At a stop, answers that have begun, such as downloads and streams, get StreamGrace, and other requests Grace.
	StreamGrace, Grace time.Duration

	// Shed counts the requests and connections that were turned away.
	Shed atomic.Uint64

	reads    atomic.Int64
	handling sync.RWMutex // lets a stop wait for the last handler, so that none finds the stores closed
	open     connections
}

type connKey struct{}

// Run serves until ctx ends, and then finishes what it has accepted.
func (s *Server) Run(ctx context.Context, tcp *net.TCPListener) error {
	requests, cutOff := context.WithCancel(context.WithoutCancel(ctx))
	defer cutOff()
	server := &http.Server{
		Handler:           http.HandlerFunc(s.serve),
		BaseContext:       func(net.Listener) context.Context { return requests },
		ConnContext:       func(ctx context.Context, c net.Conn) context.Context { return context.WithValue(ctx, connKey{}, c) },
		ErrorLog:          slog.NewLogLogger(s.Logger.Handler(), slog.LevelWarn),
		ReadHeaderTimeout: min(10*time.Second, s.Patience),
		IdleTimeout:       2 * s.Patience,
		MaxHeaderBytes:    32 << 10,
	}
	failed := make(chan error, 1)
	go func() { failed <- server.Serve(listener{tcp, s}) }()
	select {
	case err := <-failed:
		return err
	case <-ctx.Done():
	}

	draining, cancel := context.WithTimeout(requests, s.Grace)
	defer cancel()
	go s.cutStreams(draining)
	err := server.Shutdown(draining)
	if cutOff(); errors.Is(err, context.DeadlineExceeded) {
		err = server.Close()
	}
	s.handling.Lock()
	defer s.handling.Unlock()
	return err
}

func (s *Server) cutStreams(ctx context.Context) {
	for wait := s.StreamGrace; ; wait = 100 * time.Millisecond {
		select {
		case <-ctx.Done():
			return
		case <-time.After(wait):
			s.open.cut(idle, answering)
		}
	}
}

func (s *Server) serve(w http.ResponseWriter, r *http.Request) {
	s.handling.RLock()
	defer s.handling.RUnlock()
	if r.Context().Err() != nil {
		panic(http.ErrAbortHandler)
	}
	c := r.Context().Value(connKey{}).(*conn)
	defer s.finish(c)
	switch {
	case r.ContentLength > 0 && r.ContentLength <= leastBytes:
		c.enter(taking)
		_ = c.SetReadDeadline(time.Now().Add(s.Patience)) // the server clears it at the body's end
	case r.ContentLength != 0:
		c.enter(taking)
		body := watch(r.Body, c)
		defer body.leave()
		r = r.WithContext(r.Context()) // the server must keep its own body
		r.Body = body
	default:
		if c.enter(reading); s.reads.Add(1) > s.MostReads && r.URL.Path != "/healthz" {
			s.Shed.Add(1)
			s.Busy.ServeHTTP(w, r)
			return
		}
	}
	s.Handler.ServeHTTP(w, r)
}

// finish logs a panic itself, as the server would name the client's address.
func (s *Server) finish(c *conn) {
	if c.enter(idle) == reading {
		s.reads.Add(-1)
	}
	if cause := recover(); cause != nil {
		if cause != http.ErrAbortHandler { //nolint:errorlint // it is this very value
			s.Logger.Error("a request panicked", "error", fmt.Sprint(cause), "stack", string(debug.Stack()))
		}
		panic(http.ErrAbortHandler)
	}
}

// Connections returns how many are open.
func (s *Server) Connections() int { return s.open.count() }
