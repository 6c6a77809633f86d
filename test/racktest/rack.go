// Package racktest starts real servers for a test.
package racktest

import (
	"testing"

	"github.com/stretchr/testify/require"

	"storyhall/deploy/local"
	"storyhall/test/need"
)

// New returns a rack that lasts as long as the test, which needs those programs.
func New(t testing.TB, programs ...string) *local.Rack {
	t.Helper()
	for _, program := range programs {
		need.Program(t, program)
	}
	rack := local.NewRack(t.TempDir())
	t.Cleanup(rack.Close)
	return rack
}

// Started returns what checks that a server has started: racktest.Started(rack.S3())(t).
func Started[S any](server S, err error) func(testing.TB) S {
	return func(t testing.TB) S {
		t.Helper()
		require.NoError(t, err)
		return server
	}
}
