// Package log is the record: a hash chain of commits that only grows.
package log

import (
	"context"
	"errors"
	"fmt"
	"iter"
)

var (
	// ErrConflict says that another commit holds the slot.
	ErrConflict = errors.New("another writer has appended to the log")
	// ErrDamaged says that the chain is broken.
	ErrDamaged = errors.New("the event log is damaged")
	// ErrLost says that the log lacks commits that were once read from it.
	ErrLost = errors.New("the event log has lost commits")
)

// Log is an engine that stores commits. Every one passes logtest.Run.
type Log interface {
	// Append stores c durably if the log ends at c.Start(). It also succeeds if c is already there, so after any
	// error but ErrConflict, which leaves the outcome unknown, the caller sends c again.
	Append(ctx context.Context, c Commit) error
	// Last returns the end of the log.
	Last(ctx context.Context) (Checkpoint, error)
	// Beyond reports whether the log holds a commit after the checkpoint. It is cheaper than Last.
	Beyond(ctx context.Context, at Checkpoint) (bool, error)
	// Read yields the commits after one checkpoint up to another that Last returned. It verifies nothing: use After.
	Read(ctx context.Context, after, through Checkpoint) iter.Seq2[Commit, error]
}

// After yields the commits from a checkpoint to the log's present end, and verifies the chain as it goes.
func After(ctx context.Context, l Log, at Checkpoint) iter.Seq2[Commit, error] {
	return func(yield func(Commit, error) bool) {
		last, err := reach(ctx, l, at)
		if err != nil {
			yield(Commit{}, err)
			return
		}
		for c, err := range l.Read(ctx, at, last) {
			if err == nil {
				err = c.Verify(at)
			}
			if !yield(c, err) || err != nil {
				return
			}
			at = c.Checkpoint
		}
		if at != last {
			yield(Commit{}, fmt.Errorf("%w: nothing can be read after commit %d of %d", ErrDamaged, at.Commit, last.Commit))
		}
	}
}

// Holds checks that the checkpoint is a part of this log.
func Holds(ctx context.Context, l Log, at Checkpoint) error {
	for _, err := range After(ctx, l, at) {
		return err
	}
	return nil
}

// reach returns the end of the log, unless that shows that the log can't hold the checkpoint.
func reach(ctx context.Context, l Log, at Checkpoint) (Checkpoint, error) {
	last, err := l.Last(ctx)
	switch {
	case err != nil:
		return last, err
	case last.Commit < at.Commit:
		return last, fmt.Errorf("%w: it ends at event %d, but once reached event %d", ErrLost, last.Position, at.Position)
	case at.Commit > 0 && last.Log != at.Log:
		return last, fmt.Errorf("%w: it is log %s, not log %s", ErrLost, last.Log, at.Log)
	case last.Commit == at.Commit && last != at:
		return last, fmt.Errorf("%w: commit %d is not what it was", ErrLost, at.Commit)
	}
	return last, nil
}
