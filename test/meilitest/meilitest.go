// Package meilitest runs a real Meilisearch for a test.
//
// The only server that can be installed for the tests is 1.5.1. It refuses three fields that today's client always
// sends, so a proxy in front of it drops them. The product has no such proxy.
package meilitest

import (
	"bytes"
	"io"
	"log"
	"net"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os/exec"
	"regexp"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"storyhall/test/need"
)

// Server is a Meilisearch with a folder of its own.
type Server struct {
	// URL is what to give to --meilisearch. While the server is stopped, it answers 502.
	URL string

	t                     testing.TB
	program, dir, address string
	process               *exec.Cmd
}

var newerFields = regexp.MustCompile(`,"hybrid":null|,"rename":false|,"disableOnNumbers":(true|false)`)

// Start runs a server until the test ends. Without the program, it skips the test.
func Start(t testing.TB) *Server {
	s := &Server{t: t, program: need.Program(t, "meilisearch"), dir: t.TempDir()}
	listener, err := new(net.ListenConfig).Listen(t.Context(), "tcp", "127.0.0.1:0")
	require.NoError(t, err)
	s.address = listener.Addr().String()

	forward := httputil.NewSingleHostReverseProxy(&url.URL{Scheme: "http", Host: s.address})
	forward.ErrorLog = log.New(io.Discard, "", 0)
	proxy := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body) // the server refuses a body that was cut short
		body = newerFields.ReplaceAll(body, nil)
		r.Body, r.ContentLength = io.NopCloser(bytes.NewReader(body)), int64(len(body))
		forward.ServeHTTP(w, r)
	}))
	s.URL = proxy.URL
	t.Cleanup(func() { s.Stop(); proxy.Close() })
	require.NoError(t, listener.Close())
	s.Resume()
	return s
}

// Stop kills the server.
func (s *Server) Stop() {
	if s.process != nil {
		_ = s.process.Process.Kill() // it may have ended already
		_ = s.process.Wait()
		s.process = nil
	}
}

// Resume starts the server again with what it had stored.
func (s *Server) Resume() {
	s.process = exec.Command(s.program, "--no-analytics", "--http-addr", s.address, "--log-level", "ERROR")
	s.process.Dir = s.dir
	require.NoError(s.t, s.process.Start())
	require.Eventually(s.t, func() bool {
		answer, err := http.Get(s.URL + "/health")
		return err == nil && answer.Body.Close() == nil && answer.StatusCode == http.StatusOK
	}, time.Minute, 10*time.Millisecond, "Meilisearch did not start")
}

// Wipe replaces the server with one that has nothing stored.
func (s *Server) Wipe() {
	s.Stop()
	s.dir = s.t.TempDir()
	s.Resume()
}
