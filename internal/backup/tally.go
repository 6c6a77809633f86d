package backup

import (
	"context"
	"fmt"
	"io"

	"storyhall/events/log"
)

// Tally is a sink that counts, and passes all on to another if there is one.
type Tally struct {
	Next                 Sink
	Keys, Files, Commits int64
	// Counted, if set, is called after each file and commit.
	Counted func()
}

func (t *Tally) String() string {
	return fmt.Sprintf("%d keys, %d media files and %d commits", t.Keys, t.Files, t.Commits)
}

// Key implements Sink.
func (t *Tally) Key(ctx context.Context, name string, key []byte) error {
	if t.Keys++; t.Next == nil {
		return nil
	}
	return t.Next.Key(ctx, name, key)
}

// File implements Sink. With nothing next, it reads the file, so that its source can check it.
func (t *Tally) File(ctx context.Context, key string, content Content) error {
	defer t.count(&t.Files)
	if t.Next != nil {
		return t.Next.File(ctx, key, content)
	}
	file, _, err := content()
	if err != nil {
		return err
	}
	defer file.Close()
	_, err = io.Copy(io.Discard, file)
	return err
}

// Commit implements Sink.
func (t *Tally) Commit(ctx context.Context, c log.Commit) error {
	if t.count(&t.Commits); t.Next == nil {
		return nil
	}
	return t.Next.Commit(ctx, c)
}

func (t *Tally) count(n *int64) {
	if *n++; t.Counted != nil {
		t.Counted()
	}
}
