package sitetest

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"golang.org/x/sync/errgroup"

	"storyhall/deploy/local"
	"storyhall/internal/broker"
	"storyhall/internal/ids"
	"storyhall/internal/store"
	"storyhall/test/need"
)

// sitesAtOnce is how many sites the servers have room for. Each has a NATS account and a Redis database to itself.
const sitesAtOnce = 32

// servers are what the sites of the cluster set-up share. It is nil on the embedded set-up.
var servers *sharedServers

type sharedServers struct {
	rack    *local.Rack
	engines func() (*local.Engines, error) // starts them at its first call
	free    chan int
}

// Main runs a package's tests on the set-up that STORYHALL_TEST_SETUP names: embedded, which is the default, or
// cluster. There, a site is two nodes on real servers, and its requests go to the one that does not write.
func Main(m *testing.M) {
	switch setUp := os.Getenv("STORYHALL_TEST_SETUP"); setUp {
	case "", "embedded":
	case "cluster":
		dir, err := os.MkdirTemp("", "storyhall-servers-")
		if err != nil {
			panic(err)
		}
		defer os.RemoveAll(dir)
		servers = &sharedServers{rack: local.NewRack(dir), free: make(chan int, sitesAtOnce)}
		servers.engines = sync.OnceValues(func() (*local.Engines, error) { return servers.rack.Stores(sitesAtOnce) })
		for slot := range sitesAtOnce {
			servers.free <- slot
		}
		defer servers.rack.Close()
	default:
		panic("STORYHALL_TEST_SETUP is embedded or cluster, not " + setUp)
	}
	m.Run()
}

// EmbeddedOnly skips a test on the cluster set-up. It is for tests that look inside the data folder, or that rest on
// what only an embedded part does. Call it first.
func EmbeddedOnly(t testing.TB) {
	if servers != nil {
		t.Skip("this test is about the embedded set-up")
	}
}

// setUpFlags returns the flags of the set-up that the suite runs on.
func setUpFlags(t testing.TB) []string {
	flags := []string{"--reserve-mb", "16"}
	if servers == nil {
		return flags
	}
	for _, program := range local.Programs {
		need.Program(t, program)
	}
	engines, err := servers.engines()
	require.NoError(t, err)
	slot := <-servers.free
	user := fmt.Sprint("site", slot)
	t.Cleanup(func() {
		require.NoError(t, errors.Join(emptyNATS(engines.NATS.URLs(user)), emptyRedis(servers.rack.RedisURL(engines.Redis, slot))))
		servers.free <- slot
	})
	// Each site has its own Meilisearch: a shared one stopped answering once it held the indexes of a hundred sites.
	own, rack := *engines, local.NewRack(t.TempDir())
	t.Cleanup(rack.Close)
	own.Meilisearch, err = rack.Meilisearch(servers.rack.Secret)
	require.NoError(t, err)
	// The lease is long, so that a busy machine does not pass for a dead writer.
	return append(append(flags, "--lease", "1m"), own.Flags(user, slot, ids.New(time.Now()))...)
}

// Broker opens the NATS that holds the keys of a site that has stopped.
func (s *Site) Broker() (*broker.Broker, error) {
	quiet := slog.New(slog.DiscardHandler)
	if i := slices.Index(s.flags, "--nats"); i >= 0 {
		return broker.Connect(s.flags[i+1], quiet)
	}
	return broker.Embed(filepath.Join(s.Dir, "log"), quiet)
}

func emptyNATS(urls string) error {
	b, err := broker.Connect(urls, slog.New(slog.DiscardHandler))
	if err != nil {
		return err
	}
	defer b.Close()
	ctx, cancel := context.WithTimeout(context.Background(), time.Minute)
	defer cancel()
	var deletions errgroup.Group
	streams := b.JetStream.StreamNames(ctx)
	for name := range streams.Name() {
		deletions.Go(func() error { return b.JetStream.DeleteStream(ctx, name) })
	}
	return errors.Join(streams.Err(), deletions.Wait())
}

func emptyRedis(url string) error {
	client, err := store.ConnectRedis(context.Background(), url)
	if err != nil {
		return err
	}
	return errors.Join(client.FlushDB(context.Background()).Err(), client.Close())
}
