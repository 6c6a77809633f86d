package events

import (
	"context"
	"slices"
	"time"

	"storyhall/events/log"
)

const (
	// farBehind is the number of events from which waiting for company costs less than reading alone.
	farBehind    = 20_000
	boardingTime = 100 * time.Millisecond
	// readAhead is by how many batches a convoy may lead its slowest rider.
	readAhead = 4
	// riderPatience is how long a convoy waits for a rider before it leaves that one to read on by itself.
	riderPatience = 5 * time.Second
)

// convoy reads, verifies and decodes the log once for all the followers that set out from one checkpoint together,
// as the projections do in a replay.
type convoy struct{ riders []*rider }

type rider struct {
	batches chan []Commit
	left    <-chan struct{}
	err     error // why the reading ended; set before batches is closed
}

// ride passes commits from the checkpoint on to apply: as a rule, up to the log's present end.
func (f *Feed) ride(ctx context.Context, at log.Checkpoint, apply func([]Commit) error) error {
	ctx, leave := context.WithCancel(ctx)
	defer leave()
	r := &rider{batches: make(chan []Commit, readAhead), left: ctx.Done()}
	f.board(context.WithoutCancel(ctx), at, r)
	for {
		select {
		case <-ctx.Done():
			return ctx.Err()
		case commits, more := <-r.batches:
			if !more {
				return r.err
			}
			if err := apply(commits); err != nil {
				return err
			}
		}
	}
}

func (f *Feed) board(ctx context.Context, at log.Checkpoint, r *rider) {
	f.mu.Lock()
	defer f.mu.Unlock()
	if c := f.boarding[at]; c != nil {
		c.riders = append(c.riders, r)
		return
	}
	if f.boarding == nil {
		f.boarding = map[log.Checkpoint]*convoy{}
	}
	c := &convoy{[]*rider{r}}
	f.boarding[at] = c
	time.AfterFunc(boardingTime, func() {
		f.mu.Lock()
		delete(f.boarding, at)
		f.mu.Unlock()
		err := Read(ctx, f.Log, at, c.deliver)
		for _, r := range c.riders {
			r.err = err
			close(r.batches)
		}
	})
}

// deliver hands a batch to every rider, and fails once none is left.
func (c *convoy) deliver(commits []Commit) error {
	c.riders = slices.DeleteFunc(c.riders, func(r *rider) bool {
		select {
		case r.batches <- commits:
			return false
		case <-r.left:
		case <-time.After(riderPatience):
		}
		close(r.batches)
		return true
	})
	if len(c.riders) == 0 {
		return context.Canceled
	}
	return nil
}
