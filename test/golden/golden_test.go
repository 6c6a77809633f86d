// Package golden_test opens the data folders of released versions. None is ever edited: it stands for users' sites.
package golden_test

import (
	"archive/zip"
	"crypto/sha256"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/goccy/go-json"
	"github.com/stretchr/testify/require"

	"storyhall/internal/settings"
	"storyhall/test/sitetest"
)

// memory is what a site showed when its folder was written.
type memory struct {
	Time   time.Time
	Events int    // bytes of the whole log
	Digest string // of those
	// Facts holds, by user and route, values that the answer had.
	Facts map[string]map[string][]string
}

func TestEveryReleasedFolderOpensWhole(t *testing.T) {
	folders, _ := filepath.Glob("testdata/*.zip")
	require.NotEmpty(t, folders)
	for _, folder := range folders {
		var m memory
		data, err := os.ReadFile(strings.TrimSuffix(folder, ".zip") + ".json")
		require.NoError(t, err)
		require.NoError(t, json.Unmarshal(data, &m))
		files, err := zip.OpenReader(folder)
		require.NoError(t, err)
		defer files.Close()

		t.Run(filepath.Base(folder)+" as it was left", func(t *testing.T) { m.check(unpack(t, files), files) })
		t.Run(filepath.Base(folder)+" from its log alone", func(t *testing.T) {
			s := unpack(t, files)
			require.NoError(t, os.RemoveAll(filepath.Join(s.Dir, "derived")))
			m.check(s, files)
		})
		t.Run(filepath.Base(folder)+" from its backup", func(t *testing.T) {
			s := sitetest.New(t, "--demo")
			require.NoError(t, s.Restore(filepath.Join(unpack(t, files).Dir, backupFile)))
			m.check(s, files)
		})
	}
}

const backupFile = "site.backup"

func unpack(t *testing.T, files fs.FS) *sitetest.Site {
	s := sitetest.New(t, "--demo")
	require.NoError(t, os.CopyFS(s.Dir, files))
	return s
}

func logIn(s *sitetest.Site, username string) *sitetest.User {
	login := s.Stranger.OK("POST /sessions", sitetest.M{"username": username, "password": settings.DemoPassword})
	return &sitetest.User{Site: s, ID: login.Str("user_id"), Token: login.Str("token")}
}

func digest(data []byte) string { return fmt.Sprintf("%x", sha256.Sum256(data)) }

func (m memory) check(s *sitetest.Site, files fs.FS) {
	t := s.T
	s.Advance(time.Until(m.Time))
	require.NoError(t, s.Serve())
	s.Admin = logIn(s, "admin")
	s.Eventually("the site is ready", func() bool { return s.Stranger.Fetch("GET /readyz").Status == 200 })
	s.Eventually("no view is being built again", func() bool { return s.Admin.OK("GET /admin/projections", nil).Int("items.#.rebuilt|#") == 0 })
	require.Equal(t, m.Digest, digest(s.Admin.OK("GET /admin/events", nil).Body[:m.Events]))

	for username, routes := range m.Facts {
		u := logIn(s, username)
		for route, want := range routes {
			require.Subset(t, facts(u.OK("GET "+route, nil)), want, "%s, as %s", route, username)
		}
	}
	require.NoError(t, fs.WalkDir(files, "media", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			want, _ := fs.ReadFile(files, name)
			got, _ := os.ReadFile(filepath.Join(s.Dir, name))
			require.Equal(t, digest(want), digest(got), name)
		}
		return err
	}))

	// It can go on selling.
	album, _ := s.Publish(sitetest.M{"title": "new", "access": "paid", "price": 100}, "one")
	logIn(s, "listener").Credit(100).Buy(album)
	s.Audit()
}
