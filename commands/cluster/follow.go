package cluster

import (
	"context"
	"time"

	"github.com/nats-io/nats.go"

	"storyhall/events"
	"storyhall/events/log"
)

const (
	// commitSubject is where the writer repeats each commit once it is durable. That is only a short cut, for any kind
	// of log: a follower that misses one reads the log.
	commitSubject = "storyhall.commits"
	// pollEvery is how soon a follower finds a commit that it missed, when no later one shows the gap.
	pollEvery   = 500 * time.Millisecond
	heardAtOnce = 256
)

func (n *Node) announce(ctx context.Context, from log.Checkpoint) {
	// It ends with ctx, or leaves the followers to their polls.
	_ = n.Writer.Feed.Follow(ctx, from, func(commits []events.Commit) error {
		for _, c := range commits {
			if message, err := c.Marshal(); err == nil {
				_ = n.Conn.Publish(commitSubject, message)
			}
		}
		return nil
	})
}

// follow keeps the state and the feed current until ctx ends.
func (n *Node) follow(ctx context.Context) error {
	heard := make(chan *nats.Msg, heardAtOnce)
	announcements, err := n.Conn.ChanSubscribe(commitSubject, heard)
	if err != nil {
		return err
	}
	defer announcements.Unsubscribe() //nolint:errcheck // it fails only once the connection has closed
	for poll, current := time.Tick(pollEvery), false; current || n.catchUp(ctx); {
		select {
		case <-ctx.Done():
			return nil
		case <-poll:
			beyond, err := n.beyond(ctx, n.Writer.At())
			current = err == nil && !beyond
		case first := <-heard:
			current = n.absorb(first, heard)
		}
	}
	return nil
}

// absorb applies the commits that have been announced, and reports whether they all continued the state.
func (n *Node) absorb(message *nats.Msg, more chan *nats.Msg) bool {
	var commits []events.Commit
	for at, left := n.Writer.At(), len(more); ; message, left = <-more, left-1 {
		c, err := log.Unmarshal(message.Data)
		if err == nil && c.Commit > at.Commit {
			var decoded events.Commit
			if err = c.Verify(at); err == nil {
				decoded, err = events.DecodeCommit(c)
			}
			commits, at = append(commits, decoded), c.Checkpoint
		}
		if err != nil || left == 0 {
			return err == nil && (len(commits) == 0 || n.Writer.Absorb(commits) == nil)
		}
	}
}

// catchUp reads the log to its end, however many tries that takes. It reports false if ctx ends first.
// A node that keeps failing is unfit for the lease.
func (n *Node) catchUp(ctx context.Context) bool {
	for began := time.Now(); ; {
		err := n.Writer.CatchUp(ctx)
		if err == nil {
			n.Lease.Unfit.Store(false)
			return ctx.Err() == nil
		}
		if !pause(ctx, 4*retryEvery) {
			return false
		}
		if time.Since(began) > adriftAfter && !n.Lease.Unfit.Swap(true) {
			n.Writer.Logger.Error("this node can't follow the log; trying again", "error", err)
		}
	}
}
