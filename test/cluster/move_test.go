package cluster_test

import (
	"io"
	"log/slog"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"storyhall/cmd/storyhall/app"
	"storyhall/deploy/local"
	"storyhall/events/log/logtest"
	"storyhall/internal/broker"
	"storyhall/internal/vault"
	"storyhall/test/need"
	"storyhall/test/racktest"
	"storyhall/test/sitetest"
)

// moves takes a site from its folder to NATS and S3, on to KurrentDB, and back to a new folder.
func moves(t *testing.T, rack *local.Rack, nats, anotherSite string) {
	need.Program(t, "weed")
	move := func(args ...string) error {
		return app.Main(t.Context(), append([]string{"move"}, args...), app.Env{Stdout: io.Discard, Stderr: io.Discard, Now: time.Now})
	}
	s3, kurrent, home := rack.S3URL(racktest.Started(rack.S3())(t), "moved"), logtest.StartKurrent(t).URL, t.TempDir()
	s := sitetest.Start(t)
	album, tracks := s.Publish(M{"title": "三国演义", "access": "paid", "price": 400}, "one")
	ann, balance := s.SignUp("ann").Credit(1000), 600
	ann.Buy(album)
	whole := func(flags ...string) {
		require.NoError(t, s.Serve(flags...))
		ann.OK("GET /me", nil).Has(M{"username": "ann"})
		url := ann.OK("GET /tracks/"+tracks[0]+"/playback", nil).Str("url")
		require.Equal(t, sitetest.Tone(2*time.Second), ann.Fetch("GET "+url).Is(200).Body)
		balance++
		require.Equal(t, balance, ann.Credit(1).Balance())
		s.Audit()
		s.Stop()
	}

	toCluster := []string{"--data", s.Dir, "--to-nats", nats, "--to-s3", s3}
	require.ErrorContains(t, move(toCluster...), "another Storyhall is using")
	s.Stop()
	require.ErrorContains(t, s.Serve("--nats", nats), "storyhall move")
	sitetest.Start(t, "--nats", anotherSite).Stop()
	require.ErrorContains(t, move("--data", s.Dir, "--to-nats", anotherSite), "holds another site")
	require.ErrorContains(t, move("--data", t.TempDir(), "--to-nats", nats), "no site to move")
	require.NoError(t, move(toCluster...))
	require.NoError(t, move(toCluster...), "a second time")
	whole("--nats", nats, "--s3", s3)
	require.ErrorContains(t, move(toCluster...), "served since")
	require.ErrorContains(t, move("--data", s.Dir, "--to-data", t.TempDir()), "the log that the site last ran on")

	require.ErrorContains(t, move("--data", s.Dir, "--nats", nats, "--to-data", t.TempDir()), "give --s3")

	b := racktest.Started(broker.Connect(nats, slog.New(slog.DiscardHandler)))(t)
	defer b.Close()
	require.NoError(t, racktest.Started(vault.OpenJetStream(t.Context(), b))(t).Erase(t.Context(), "gone"))
	require.NoError(t, move("--data", s.Dir, "--nats", nats, "--s3", s3, "--to-nats", nats, "--to-s3", s3, "--to-kurrent", kurrent))
	whole("--nats", nats, "--s3", s3, "--kurrent", kurrent)
	require.NoError(t, move("--data", s.Dir, "--nats", nats, "--s3", s3, "--kurrent", kurrent, "--to-data", home))
	whole("--data", home)

	folder := racktest.Started(broker.Embed(home+"/log", slog.New(slog.DiscardHandler)))(t)
	defer folder.Close()
	_, err := racktest.Started(vault.OpenJetStream(t.Context(), folder))(t).Get(t.Context(), "gone")
	require.ErrorIs(t, err, vault.ErrErased)
}
