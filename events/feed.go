package events

import (
	"context"
	"sync"
	"sync/atomic"

	"storyhall/events/log"
	"storyhall/internal/watermark"
)

const (
	recentBytes = 8 << 20 // of encoded events that the feed keeps
	batchBytes  = 2 << 20 // handed to a follower at once
)

// Feed hands commits to the readers on this node: recent ones as the writer decoded them, others from the log.
type Feed struct {
	Log log.Log
	// Head is the position of the last event that this node knows to be durable.
	Head watermark.Mark
	// Adrift says that this node has lost touch with the log, so that its views may be far behind.
	Adrift atomic.Bool

	promised atomic.Uint64

	mu       sync.Mutex
	recent   []Commit
	bytes    int
	boarding map[log.Checkpoint]*convoy
}

// Publish announces the next durable commit.
func (f *Feed) Publish(c Commit) {
	f.mu.Lock()
	if n := len(f.recent); n > 0 && f.recent[n-1].Checkpoint != c.Start() {
		f.recent, f.bytes = nil, 0 // the recent commits must be one unbroken run
	}
	f.recent, f.bytes = append(f.recent, c), f.bytes+len(c.Body)
	for f.bytes > recentBytes {
		f.bytes -= len(f.recent[0].Body)
		f.recent[0], f.recent = Commit{}, f.recent[1:]
	}
	f.mu.Unlock()
	f.Head.Set(c.Position)
}

// Promise notes that this node has answered a command which another node committed at position.
func (f *Feed) Promise(position uint64) {
	for was := f.promised.Load(); was < position && !f.promised.CompareAndSwap(was, position); {
		was = f.promised.Load()
	}
}

// Due returns the position that a read on this node must see.
func (f *Feed) Due() uint64 { return max(f.Head.Get(), f.promised.Load()) }

// Follow passes every commit after the checkpoint to apply, in order and several at a time, until either fails.
func (f *Feed) Follow(ctx context.Context, at log.Checkpoint, apply func([]Commit) error) error {
	advance := func(commits []Commit) error {
		at = commits[len(commits)-1].Checkpoint
		return apply(commits)
	}
	for ctx.Err() == nil {
		err := f.Head.Wait(ctx, at.Position+1)
		if err != nil {
			return err
		}
		if commits := f.after(at); len(commits) > 0 {
			err = advance(commits)
		} else if f.Head.Get()-at.Position > farBehind {
			err = f.ride(ctx, at, advance)
		} else {
			err = Read(ctx, f.Log, at, advance)
		}
		if err != nil {
			return err
		}
	}
	return ctx.Err()
}

// after returns a batch of the recent commits that continue the checkpoint, if the feed still has them.
func (f *Feed) after(at log.Checkpoint) (commits []Commit) {
	f.mu.Lock()
	defer f.mu.Unlock()
	if len(f.recent) == 0 {
		return nil
	}
	i := int(at.Commit+1) - int(f.recent[0].Commit.Commit)
	if i < 0 || i >= len(f.recent) || f.recent[i].Start() != at {
		return nil
	}
	for size := 0; i < len(f.recent) && size < batchBytes; i++ {
		commits, size = append(commits, f.recent[i]), size+len(f.recent[i].Body)
	}
	return commits
}

// Read passes the commits from the checkpoint to the log's present end to apply, several at a time.
func Read(ctx context.Context, l log.Log, at log.Checkpoint, apply func([]Commit) error) error {
	var commits []Commit
	size := 0
	for c, err := range log.After(ctx, l, at) {
		if err != nil {
			return err
		}
		decoded, err := DecodeCommit(c)
		if err != nil {
			return err
		}
		if commits, size = append(commits, decoded), size+len(c.Body); size >= batchBytes {
			if err := apply(commits); err != nil {
				return err
			}
			commits, size = nil, 0
		}
	}
	if len(commits) == 0 {
		return nil
	}
	return apply(commits)
}
