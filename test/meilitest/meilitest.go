// Package meilitest runs a real Meilisearch for a test.
package meilitest

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"

	"storyhall/deploy/local"
	"storyhall/test/racktest"
)

// Server is a Meilisearch with a folder of its own.
type Server struct {
	*local.Meilisearch
	t    testing.TB
	rack *local.Rack
}

// Start runs a server until the test ends. Without the program, it skips the test.
func Start(t testing.TB) *Server {
	rack := racktest.New(t, "meilisearch")
	return &Server{racktest.Started(rack.Meilisearch(""))(t), t, rack}
}

// Stop kills the server.
func (s *Server) Stop() { s.Kill() }

// Resume starts the server again with what it had stored.
func (s *Server) Resume() { require.NoError(s.t, s.Process.Start()) }

// Wipe replaces the server with one that has nothing stored.
func (s *Server) Wipe() {
	s.Stop()
	require.NoError(s.t, os.RemoveAll(filepath.Join(s.rack.Dir, s.Name, "data.ms")))
	s.Resume()
}
