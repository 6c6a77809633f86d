// Package logtest holds the conformance suite for logs, and a log in memory that fails on request.
package logtest

import (
	"context"
	"errors"
	"iter"
	"sync"

	"storyhall/events/log"
)

// Fault is what goes wrong with one append.
type Fault int

// The faults of an append.
const (
	NoFault Fault = iota
	Dropped       // nothing is stored, and the caller gets an error
	Unacked       // the commit is stored, and the caller gets an error
)

var errInjected = errors.New("injected fault")

// Memory is a log for tests. Its zero value is empty and never fails.
type Memory struct {
	mu      sync.Mutex
	commits []log.Commit
	fault   func() Fault
}

// Inject has each later append ask fault what goes wrong.
func (l *Memory) Inject(fault func() Fault) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.fault = fault
}

// Tamper replaces the stored commits with what change makes of them.
func (l *Memory) Tamper(change func([]log.Commit) []log.Commit) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.commits = change(l.commits)
}

// Append implements log.Log.
func (l *Memory) Append(_ context.Context, c log.Commit) error {
	l.mu.Lock()
	defer l.mu.Unlock()
	fault := NoFault
	if l.fault != nil {
		fault = l.fault()
	}
	switch stored := uint64(len(l.commits)); {
	case fault == Dropped:
	case c.Commit == stored+1:
		l.commits = append(l.commits, c)
	case c.Commit > stored:
		return log.ErrDamaged
	case l.commits[c.Commit-1].Checkpoint != c.Checkpoint:
		return log.ErrConflict
	}
	if fault != NoFault {
		return errInjected
	}
	return nil
}

// Last implements log.Log.
func (l *Memory) Last(context.Context) (log.Checkpoint, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if len(l.commits) == 0 {
		return log.Checkpoint{}, nil
	}
	return l.commits[len(l.commits)-1].Checkpoint, nil
}

// Beyond implements log.Log.
func (l *Memory) Beyond(ctx context.Context, at log.Checkpoint) (bool, error) {
	last, err := l.Last(ctx)
	return last.Commit > at.Commit, err
}

// Read implements log.Log.
func (l *Memory) Read(_ context.Context, after, through log.Checkpoint) iter.Seq2[log.Commit, error] {
	l.mu.Lock()
	commits := l.commits
	l.mu.Unlock()
	return func(yield func(log.Commit, error) bool) {
		for _, c := range commits {
			if c.Commit > after.Commit && c.Commit <= through.Commit && !yield(c, nil) {
				return
			}
		}
	}
}
