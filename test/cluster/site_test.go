// Package cluster_test runs sites on real servers, and breaks them.
package cluster_test

import (
	"context"
	"io"
	"log/slog"
	"net"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/redis/go-redis/v9"
	"github.com/stretchr/testify/require"

	"storyhall/deploy/local"
	"storyhall/internal/broker"
	"storyhall/internal/lease"
	"storyhall/internal/store"
	"storyhall/test/racktest"
	"storyhall/test/sitetest"
)

type M = sitetest.M

// site is the topology of compose.yaml, each part a process.
type site struct {
	t      *testing.T
	nats   *local.NATS
	search *local.Meilisearch
	broker *broker.Broker
	redis  *redis.Client
	nodes  [2]*node
	nginx  *sitetest.Site
}

type node struct {
	*local.Process
	*sitetest.Site
	cable *cable
}

func startSite(t *testing.T) *site {
	rack := racktest.New(t, append(local.Programs, "nginx")...)
	engines := racktest.Started(rack.Engines(0))(t)
	s, views := &site{t: t, nats: engines.NATS, search: engines.Meilisearch}, engines.Redis
	binary := racktest.Started(rack.Build("storyhall", "storyhall/cmd/storyhall"))(t)
	balancer := local.FreeAddress()
	for i, name := range []string{"storyhall-1", "storyhall-2"} {
		c := new(cable)
		urls := c.carry(t, s.nats.URLs("storyhall"), s.nats.Servers[:]...)
		p := racktest.Started(rack.Storyhall(name, binary, nil, append(engines.Flags("storyhall", 0, ""),
			"--nats", urls, "--redis", c.carry(t, rack.RedisURL(views, 0), views), "--s3-public", "http://"+balancer,
			"--admin-password", sitetest.Password, "--rate-limits", "off", "--reserve-mb", "16")...))(t)
		s.nodes[i] = &node{p, sitetest.At(t, "http://"+p.Address), c}
		t.Cleanup(func() {
			if t.Failed() {
				t.Logf("%s printed:\n%s", name, p.Output())
			}
		})
	}
	racktest.Started(rack.Nginx(balancer, [2]*local.Process{s.nodes[0].Process, s.nodes[1].Process}, engines.S3))(t)
	s.nginx = sitetest.At(t, "http://"+balancer)
	s.nginx.Admin = s.nginx.LogIn("admin")
	for _, n := range s.nodes {
		n.Admin = n.LogIn("admin")
	}
	s.broker = racktest.Started(broker.Connect(s.nats.URLs("storyhall"), slog.New(slog.DiscardHandler)))(t)
	s.redis = racktest.Started(store.ConnectRedis(t.Context(), rack.RedisURL(views, 0)))(t)
	t.Cleanup(func() { s.broker.Close(); s.redis.Close() })
	return s
}

// roles returns the node that holds the lease, and the other.
func (s *site) roles() (writer, follower *node) {
	s.nginx.Eventually("a node holds the lease", func() bool {
		ctx, cancel := context.WithTimeout(context.Background(), 2*time.Second)
		defer cancel()
		register, err := broker.OpenRegister[lease.Holder](ctx, s.broker, "lease")
		if err != nil {
			return false
		}
		holder, _, _ := register.Get(ctx)
		for i, n := range s.nodes {
			if holder.URL == n.URL {
				writer, follower = n, s.nodes[1-i]
			}
		}
		return writer != nil
	})
	return writer, follower
}

// natsLeader returns the server that leads the log's stream.
func (s *site) natsLeader() *local.Process {
	stream, err := s.broker.JetStream.Stream(context.Background(), "STORYHALL_LOG")
	require.NoError(s.t, err)
	for _, server := range s.nats.Servers {
		if server.Name == stream.CachedInfo().Cluster.Leader {
			return server
		}
	}
	s.t.Fatal("the log has no leader")
	return nil
}

func (n *node) ready() bool { return n.Stranger.Fetch("GET /readyz").Status == 200 }

// cable joins a node to its servers. While it is locked, nothing passes, and neither end is told.
type cable struct{ sync.RWMutex }

// carry returns urls with each server's address replaced by one that leads there through the cable.
func (c *cable) carry(t *testing.T, urls string, servers ...*local.Process) string {
	for _, server := range servers {
		listener, err := net.Listen("tcp", "127.0.0.1:0")
		require.NoError(t, err)
		t.Cleanup(func() { listener.Close() })
		urls = strings.Replace(urls, server.Address, listener.Addr().String(), 1)
		go func() {
			for near, err := listener.Accept(); err == nil; near, err = listener.Accept() {
				far, err := net.Dial("tcp", server.Address)
				if err != nil {
					near.Close()
					continue
				}
				go c.pass(near, far)
				go c.pass(far, near)
			}
		}()
	}
	return urls
}

func (c *cable) pass(to, from net.Conn) {
	defer to.Close()
	_, _ = io.Copy(through{c, to}, from)
}

type through struct {
	cable *cable
	to    io.Writer
}

func (t through) Write(data []byte) (int, error) {
	t.cable.RLock()
	t.cable.RUnlock() //nolint:staticcheck // it only waits for the cable to be joined
	return t.to.Write(data)
}
