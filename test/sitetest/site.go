// Package sitetest runs the real program's Main for a test, and talks to it as its users do.
package sitetest

import (
	"bytes"
	"context"
	"errors"
	"net/http"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"storyhall/cmd/storyhall/app"
	"storyhall/internal/client"
)

// Password is everybody's password.
const Password = "correct horse battery"

// Site is a running site.
type Site struct {
	T        testing.TB
	URL      string
	Dir      string
	Admin    *User
	Stranger *User
	// Nodes has the URL of each node. The last is URL.
	Nodes []string
	// Output is all that the server has printed and logged.
	Output Buffer

	flags  []string
	offset atomic.Int64
	stop   func() error
	http   *http.Client
}

// At returns a site that something else runs.
func At(t testing.TB, url string) *Site {
	s := &Site{T: t, URL: url, stop: func() error { return nil }}
	s.http = &http.Client{
		Transport:     &http.Transport{MaxIdleConnsPerHost: 64},
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}
	s.Stranger = &User{Site: s}
	return s
}

// New returns a site that has not started, with a new data folder and no administrator.
func New(t testing.TB, flags ...string) *Site {
	s := At(t, "")
	s.Dir, s.flags = t.TempDir(), append(setUpFlags(t), flags...)
	t.Cleanup(func() {
		s.Stop()
		if t.Failed() {
			t.Logf("the server's output:\n%s", s.Output.String())
		}
	})
	return s
}

// Start runs a new site with its administrator logged in. At the test's end the site must pass its audit.
func Start(t testing.TB, flags ...string) *Site {
	s := New(t, append([]string{"--admin-password", Password}, flags...)...)
	require.NoError(t, s.Serve())
	s.Admin = s.LogIn("admin")
	t.Cleanup(func() {
		if s.URL != "" && !t.Failed() {
			s.Audit()
		}
	})
	return s
}

var readyLine = regexp.MustCompile(`ready at (\S+)\n`)

// Serve starts the server with more flags for this run, and returns once it is ready or has failed.
func (s *Site) Serve(flags ...string) error {
	args := append(append([]string{"serve", "--data", s.Dir, "--listen", "127.0.0.1:0", "--first-retry", "5ms", "--rate-limits", "off"}, s.flags...), flags...)
	if s.Nodes = nil; servers == nil {
		return s.serveNode(args)
	}
	if err := s.serveNode(append(slices.Clip(args), "--listen", "127.0.0.1:0")); err != nil {
		return err
	}
	return s.serveNode(append(args, "--data", filepath.Join(s.Dir, "forwarder"), "--reads-only"))
}

// serveNode starts a node, which gets the requests and stops before those that are running.
func (s *Site) serveNode(args []string) error {
	ctx, cancel := context.WithCancel(context.Background())
	earlier, done := len(s.Output.String()), make(chan error, 1)
	go func() { done <- app.Main(ctx, args, app.Env{Stdout: &s.Output, Stderr: &s.Output, Now: s.Now}) }()
	for tick := time.Tick(2 * time.Millisecond); ; {
		select {
		case err := <-done:
			cancel()
			return err
		case <-tick:
		}
		if ready := readyLine.FindStringSubmatch(s.Output.String()[earlier:]); ready != nil {
			stopOthers := s.stop
			s.Nodes = append(s.Nodes, ready[1])
			s.URL, s.stop = ready[1], sync.OnceValue(func() error { cancel(); return errors.Join(<-done, stopOthers()) })
			return nil
		}
	}
}

// Stop stops the server cleanly.
func (s *Site) Stop() {
	s.http.CloseIdleConnections()
	require.NoError(s.T, s.stop())
	s.URL = ""
}

// Restart stops the server and starts it again, on another port.
func (s *Site) Restart(flags ...string) {
	s.Stop()
	require.NoError(s.T, s.Serve(flags...))
}

// Now is the site's time.
func (s *Site) Now() time.Time { return time.Now().Add(time.Duration(s.offset.Load())) }

// Advance moves the site's clock on. Timers that come due fire soon after.
func (s *Site) Advance(d time.Duration) { s.offset.Add(int64(d)) }

// Audit checks that the site passes its audit.
func (s *Site) Audit() {
	s.T.Helper()
	admin := s.Admin
	if admin.Call("GET /me", nil).Status == http.StatusUnauthorized {
		admin = s.LogIn("admin")
	}
	output, err := admin.Run("audit")
	require.NoError(s.T, err, output)
}

// Run runs a command of the program as this user, and returns what it printed.
func (u *User) Run(args ...string) (string, error) {
	var output Buffer
	args = append(args, "--server", u.Site.URL, "--token", u.Token)
	err := app.Main(context.Background(), args, app.Env{Stdout: &output, Stderr: &output, Now: u.Site.Now})
	return output.String(), err
}

// EventTypes returns the types of the events that name an entity.
func (s *Site) EventTypes(entity string) (types []string) {
	for line := range strings.Lines(string(s.Admin.OK("GET /admin/events?entity="+entity, nil).Body)) {
		types = append(types, (&Answer{Body: []byte(line)}).Str("type"))
	}
	return types
}

// Eventually waits until a condition holds.
func (s *Site) Eventually(what string, holds func() bool) {
	s.T.Helper()
	deadline := time.Now().Add(time.Minute)
	for tick := time.Tick(10 * time.Millisecond); !holds(); <-tick {
		require.True(s.T, time.Now().Before(deadline), "still waiting until %s", what)
	}
}

func (s *Site) client(token string) client.Client {
	return client.Client{Server: s.URL, Token: token, HTTP: s.http}
}

// Buffer is output that one goroutine may read while others write it.
type Buffer struct {
	mu   sync.Mutex
	text bytes.Buffer
}

func (b *Buffer) Write(p []byte) (int, error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.text.Write(p)
}

func (b *Buffer) String() string {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.text.String()
}
