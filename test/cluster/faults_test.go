package cluster_test

import (
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"storyhall/test/sitetest"
)

var faults = []struct {
	name  string
	cause func(t *testing.T, l *load)
}{
	{"the writer is killed", func(t *testing.T, l *load) {
		writer, follower := l.roles()
		writer.Kill()
		l.resumesAt(t, follower)
		l.nginx.Stranger.OK("GET /albums", nil)
		l.goesOn()
		require.NoError(t, writer.Start())
	}},
	{"the writer is frozen past its lease, and woken", func(t *testing.T, l *load) {
		writer, follower := l.roles()
		writer.Signal(syscall.SIGSTOP)
		defer writer.Signal(syscall.SIGCONT)
		l.resumesAt(t, follower)
		l.credit(follower, 0) // the frozen node's state lacks this
	}},
	{"the writer is stopped cleanly", func(t *testing.T, l *load) {
		writer, follower := l.roles()
		writer.End(syscall.SIGTERM)
		follower.Admin.OK("POST /albums", M{"title": "no request fails"})
		require.NoError(t, writer.Start())
	}},
	{"the writer is cut off", func(t *testing.T, l *load) {
		writer, follower := l.roles()
		writer.cable.Lock()
		defer writer.cable.Unlock()
		l.resumesAt(t, follower)
		album := follower.Admin.OK("POST /albums", M{"title": "new"}).ID()
		writer.Admin.Call("POST /albums/"+album+"/publish", nil).Is(503) // not that there is no such album
		writer.Eventually("the node says that it is not ready", func() bool { return !writer.ready() })
		writer.Admin.Call("GET /me", nil).Is(503)
	}},
	{"the NATS leader is killed", func(t *testing.T, l *load) {
		leader := l.natsLeader()
		leader.Kill()
		l.goesOn()
		require.NoError(t, leader.Start())
	}},
	{"Redis is flushed", func(t *testing.T, l *load) {
		for range 2 {
			require.NoError(t, l.redis.FlushAll(t.Context()).Err())
			l.goesOn()
		}
	}},
	{"Meilisearch is stopped", func(t *testing.T, l *load) {
		l.search.Kill()
		album, _ := l.nginx.Publish(M{"title": "红楼梦"})
		for range 8 { // enough for nginx to count both nodes as failed
			l.nginx.Stranger.Call("GET /search?q=hongloumeng", nil).Is(503)
		}
		for _, page := range []string{"/readyz", "/", "/albums/" + album, "/api/v1/albums"} {
			l.nginx.Stranger.Fetch("GET " + page).Is(200)
		}
		l.goesOn()
		require.NoError(t, l.search.Start())
		for _, n := range l.nodes {
			n.Eventually("search has caught up", func() bool { return n.Stranger.Call("GET /search?q=hongloumeng", nil).Str("items.0.id") == album })
		}
	}},
}

// resumesAt checks that a node takes commands within five seconds of the writer's loss.
func (l *load) resumesAt(t *testing.T, n *node) {
	lost := time.Now()
	l.insist(n, true, l.nginx.Admin.Token, "POST /albums", M{"title": "again"})
	t.Logf("writes resumed after %v", time.Since(lost).Round(time.Millisecond))
	require.Less(t, time.Since(lost), 5*time.Second)
}

func TestTwoNodesBehindNginx(t *testing.T) {
	s := startSite(t)
	s.passesUploadsAndRanges()
	for _, fault := range faults {
		passed := t.Run(fault.name, func(t *testing.T) {
			s.reportTo(t)
			l := startLoad(s)
			l.goesOn()
			fault.cause(t, l)
			for _, n := range s.nodes {
				n.Eventually(n.Name+" is ready", n.ready)
			}
			l.goesOn()
			l.verify(t)
		})
		if !passed {
			return
		}
	}
}

func (s *site) reportTo(t *testing.T) {
	s.t, s.nginx.T, s.nodes[0].T, s.nodes[1].T = t, t, t, t
}

func (s *site) passesUploadsAndRanges() {
	_, follower := s.roles()
	tone := sitetest.Tone(3 * time.Minute) // more than nginx takes by default, and than a node holds to send again
	for _, by := range []*sitetest.Site{s.nginx, follower.Site} {
		album, _ := by.Publish(M{"title": "水浒传"})
		track := by.Admin.Upload(album, "one.wav", tone).Is(201).ID()
		url := by.Admin.OK("GET /tracks/"+track+"/playback", nil).Str("url")
		require.True(s.t, strings.HasPrefix(url, s.nginx.URL+"/storyhall-media/"), url)
		require.Equal(s.t, tone[1000:1010], by.Stranger.Fetch("GET "+url, "Range", "bytes=1000-1009").Is(206).Body)
	}
}
