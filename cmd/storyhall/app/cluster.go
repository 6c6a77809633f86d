package app

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net"
	"net/url"
	"strings"
	"time"

	"storyhall/commands/cluster"
	"storyhall/internal/broker"
	"storyhall/internal/ids"
	"storyhall/internal/lease"
	"storyhall/internal/problem"
	"storyhall/internal/vault"
)

// ClusterFlags are the settings of one node among several.
type ClusterFlags struct {
	Advertise string        `placeholder:"URL" help:"Where other nodes reach this one. By default, the address that it listens on."`
	ReadsOnly bool          `help:"Never become the writer: answer reads, and pass commands on."`
	Lease     time.Duration `default:"2500ms" help:"How long a writer may be silent before another node takes over."`
}

const (
	// serverPatience is how long a start waits for NATS to elect its leaders.
	serverPatience = time.Minute
	recheckEvery   = time.Minute
)

// patiently repeats a step of the start that an election, or another node's first start, has got in the way of.
func (s *site) patiently(ctx context.Context, step func(context.Context) error) error {
	for began := time.Now(); ; time.Sleep(100 * time.Millisecond) {
		err := step(ctx)
		passing := broker.Passing(err) || errors.Is(err, vault.ErrMissing) && time.Since(began) < time.Second
		if !passing || s.NATS == "" || ctx.Err() != nil || time.Since(began) > serverPatience {
			return err
		}
	}
}

// checkSync refuses servers that could lose what they have acknowledged.
func (s *site) checkSync(ctx context.Context) error {
	err := s.broker.CheckSync(ctx)
	if !errors.Is(err, broker.ErrUnchecked) {
		return err
	} else if s.NATSSyncs {
		return nil
	}
	return fmt.Errorf("%w. If you can't, and know that they sync, start with --nats-syncs", err)
}

// newNode makes this node's part in a cluster, if it is in one.
func (s *site) newNode() error {
	if s.NATS == "" {
		if s.ReadsOnly {
			return errors.New("--reads-only needs --nats, where another node writes")
		}
		return nil
	}
	if s.Lease < time.Second {
		return errors.New("--lease must be at least 1s")
	}
	at, err := url.Parse(cmp.Or(s.Advertise, s.url))
	if err != nil || at.Host == "" || strings.Trim(at.Path, "/") != "" {
		return errors.New("--advertise must be a URL such as http://10.0.0.5:8080")
	}
	if ip := net.ParseIP(at.Hostname()); ip.IsUnspecified() {
		host, _, _ := net.SplitHostPort(s.broker.Conn.LocalAddr()) // what reaches NATS is the likeliest to reach the others
		at.Host = net.JoinHostPort(host, at.Port())
	}
	me := lease.Holder{ID: ids.New(time.Now()), URL: at.Scheme + "://" + at.Host}
	s.node = &cluster.Node{Conn: s.broker.Conn, Lease: &lease.Lease{Me: me, Term: s.Lease, Abstains: s.ReadsOnly}}
	return nil
}

// defers reports whether another node writes.
func (s *site) defers() bool {
	if s.node == nil {
		return false
	}
	holder, _ := s.node.Lease.Holder()
	return holder != s.node.Lease.Me && holder != lease.Holder{}
}

// joinCluster starts this node, and returns once it leads or knows that it is to follow.
func (s *site) joinCluster(ctx context.Context) error {
	n, forwarder := s.node, cluster.NewForwarder(s.node, s.commands.API)
	n.Writer, n.Duties = s.writer, s.effects.Run
	s.writer.Relay, s.writer.Confirm, s.commands.Forward = n.Relay, n.Confirm, forwarder.Forward
	s.atEnd(func() error { forwarder.Close(); return nil })

	err := s.patiently(ctx, func(ctx context.Context) error {
		watch, err := s.keyStream.WatchErasures(ctx, s.vault.Forget)
		if err == nil {
			s.start(watch)
		}
		return err
	})
	if err == nil {
		err = s.patiently(ctx, func(ctx context.Context) error { return n.Lease.Open(ctx, s.broker) })
	}
	if err != nil {
		return err
	}
	s.atEnd(func() error { n.Lease.Release(); return nil })
	for _, part := range []func(context.Context) error{n.Lease.Run, s.views.Run, n.Watch, s.recheckSync, n.Run} {
		s.start(part)
	}
	return until(ctx, func() bool { return n.Leading() || s.defers() || s.ReadsOnly })
}

// recheckSync finds a server that was down at the start, or has been set up anew since.
func (s *site) recheckSync(ctx context.Context) error {
	for tick := time.Tick(recheckEvery); ; {
		select {
		case <-ctx.Done():
			return nil
		case <-tick:
		}
		if err := s.broker.CheckSync(ctx); err != nil && !errors.Is(err, broker.ErrUnchecked) && !broker.Passing(err) {
			s.logger.Error("a power cut could lose acknowledged commands", "error", err)
		}
	}
}

// onceLeading runs a step that only the writer may: now or, on a follower, when it first leads.
func (s *site) onceLeading(ctx context.Context, step func(context.Context) error) error {
	if s.node == nil || s.node.Leading() {
		return step(ctx)
	}
	s.start(func(ctx context.Context) error {
		if until(ctx, s.node.Leading) == nil {
			if err := step(ctx); err != nil && ctx.Err() == nil {
				s.logger.Error("the site's first run failed", "error", err)
			}
		}
		return nil
	})
	return nil
}

func until(ctx context.Context, holds func() bool) error {
	for tick := time.Tick(20 * time.Millisecond); !holds(); {
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-tick:
		}
	}
	return nil
}

// remoteKeys has a request that needs a key hear "try again" while NATS can't be reached.
type remoteKeys struct{ vault.Keys }

func (k remoteKeys) Create(ctx context.Context, name string, key []byte) error {
	return tryAgain(k.Keys.Create(ctx, name, key))
}

func (k remoteKeys) Get(ctx context.Context, name string) ([]byte, error) {
	key, err := k.Keys.Get(ctx, name)
	return key, tryAgain(err)
}

func tryAgain(err error) error {
	if broker.Passing(err) {
		return fmt.Errorf("%w (%w)", err, problem.ErrUnavailable)
	}
	return err
}
