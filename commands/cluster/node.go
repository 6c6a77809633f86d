// Package cluster runs the writer on several nodes. The one that holds the lease leads. The others follow the log, so
// that their state is warm, and pass commands on to it.
package cluster

import (
	"context"
	"errors"
	"sync"
	"sync/atomic"
	"time"

	"github.com/nats-io/nats.go"

	"storyhall/commands"
	"storyhall/events/log"
	"storyhall/internal/lease"
)

const (
	// retryEvery is the pause between tries at something that an election or a handover has put off.
	retryEvery = 25 * time.Millisecond
	// adriftAfter is how long a node trusts its views without word from NATS, whose elections take up to nine seconds.
	adriftAfter = 12 * time.Second
)

// Node is one of the nodes of a site.
type Node struct {
	Writer *commands.Writer
	Lease  *lease.Lease
	Conn   *nats.Conn
	// Duties runs while this node leads.
	Duties func(context.Context) error

	leading atomic.Bool
}

// Leading reports whether this node takes commands.
func (n *Node) Leading() bool { return n.leading.Load() }

// Ready returns why this node should get no requests, or nil.
func (n *Node) Ready() error {
	switch {
	case !n.Conn.IsConnected() || n.Lease.Silence() > adriftAfter:
		return errors.New("this node has lost touch with NATS")
	case n.Lease.Unfit.Load():
		return errors.New("this node can't follow the log")
	}
	return nil
}

// Run leads and follows, as the lease has it, until ctx ends.
func (n *Node) Run(ctx context.Context) error {
	for ctx.Err() == nil {
		holder, tenure := n.Lease.Holder()
		turn, cancel := within(ctx, tenure)
		play := n.follow
		if holder == n.Lease.Me {
			play = n.lead
		}
		err := play(turn)
		over := turn.Err() != nil
		if cancel(); errors.Is(err, log.ErrConflict) || over && err != nil {
			n.Writer.Logger.Warn("this node has stopped writing", "cause", err)
		} else if err != nil {
			return err
		}
	}
	return nil
}

// Watch keeps the feed told whether this node is adrift, until ctx ends.
func (n *Node) Watch(ctx context.Context) error {
	for pause(ctx, 250*time.Millisecond) {
		n.Writer.Feed.Adrift.Store(n.Lease.Unfit.Load() || n.Lease.Silence() > adriftAfter)
	}
	return nil
}

// lead writes until ctx ends or another node has appended.
func (n *Node) lead(ctx context.Context) error {
	if !n.catchUp(ctx) {
		return nil
	}
	// The duties need the writer, so they stop first.
	writing, stopWriting := context.WithCancel(context.WithoutCancel(ctx))
	defer stopWriting()
	ctx, stopDuties := context.WithCancel(ctx)
	var running sync.WaitGroup
	var failure error
	ready, from := make(chan struct{}), n.Writer.At()
	running.Go(func() { n.announce(ctx, from) })
	running.Go(func() {
		defer stopWriting()
		select {
		case <-ready:
			failure = n.serve(ctx)
		case <-ctx.Done():
		}
	})
	err := n.Writer.Lead(writing, func() { close(ready) })
	stopDuties()
	running.Wait()
	return errors.Join(err, failure)
}

func (n *Node) serve(ctx context.Context) error {
	messages, err := n.Conn.Subscribe(messageSubject, n.receive)
	if err != nil {
		return err
	}
	defer messages.Unsubscribe() //nolint:errcheck // it fails only once the connection has closed
	n.Writer.Logger.Info("this node is the writer")
	n.leading.Store(true)
	defer n.leading.Store(false)
	if err := n.Duties(ctx); err != nil {
		return err
	}
	<-ctx.Done()
	return nil
}

// Confirm is the writer's Confirm. It asks the lease as well as the log, because a NATS server that has been cut off
// goes on answering reads for some seconds.
func (n *Node) Confirm(ctx context.Context, at log.Checkpoint) error {
	for {
		beyond, err := n.beyond(ctx, at)
		if holder, _ := n.Lease.Holder(); beyond || holder != n.Lease.Me {
			return log.ErrConflict
		} else if err == nil && n.Lease.Fresh() {
			return nil
		} else if !pause(ctx, retryEvery) {
			return ctx.Err()
		}
	}
}

func (n *Node) beyond(ctx context.Context, at log.Checkpoint) (bool, error) {
	ctx, cancel := context.WithTimeout(ctx, 2*time.Second) // a question asked during an election gets no answer
	defer cancel()
	return n.Writer.Feed.Log.Beyond(ctx, at)
}

// within returns a context that ends with either.
func within(ctx, other context.Context) (context.Context, context.CancelFunc) {
	ctx, cancel := context.WithCancel(ctx)
	stop := context.AfterFunc(other, cancel)
	return ctx, func() { stop(); cancel() }
}

// pause waits, and reports whether ctx has yet to end.
func pause(ctx context.Context, d time.Duration) bool {
	select {
	case <-ctx.Done():
	case <-time.After(d):
	}
	return ctx.Err() == nil
}
