package sitetest

import (
	"context"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"storyhall/cmd/storyhall/app"
	"storyhall/deploy/local"
	"storyhall/internal/ids"
	"storyhall/test/need"
)

// BackUp has the administrator back the site up, and returns the file.
func (s *Site) BackUp() string {
	s.T.Helper()
	file := filepath.Join(s.T.TempDir(), "site.backup")
	output, err := s.Admin.Run("backup", file)
	require.NoError(s.T, err, output)
	return file
}

// Restore restores a backup to the place of a site that is not running.
func (s *Site) Restore(backup string, flags ...string) error {
	args := append([]string{"restore", backup, "--data", s.Dir}, flags...)
	for _, flag := range []string{"--nats", "--s3"} {
		if i := slices.Index(s.flags, flag); i >= 0 {
			args = append(args, s.flags[i:i+2]...)
		}
	}
	return app.Main(context.Background(), args, app.Env{Stdout: &s.Output, Stderr: &s.Output, Now: s.Now})
}

// Open serves a site that has its data already, and logs its administrator in.
func (s *Site) Open(flags ...string) *Site {
	s.T.Helper()
	require.NoError(s.T, s.Serve(flags...))
	s.Admin = s.LogIn("admin")
	return s
}

// Shelf returns a new place for scheduled backups: a folder or, on the cluster set-up, a bucket.
func Shelf(t testing.TB) string {
	if servers == nil {
		return t.TempDir()
	}
	for _, program := range local.Programs {
		need.Program(t, program)
	}
	engines, err := servers.engines()
	require.NoError(t, err)
	return servers.rack.S3URL(engines.S3, ids.New(time.Now()))
}
