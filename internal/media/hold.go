package media

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"maps"
	"time"

	"storyhall/internal/broker"
)

const (
	// holdTerm is how long a hold outlives a node that has crashed. It is far above any difference between nodes' clocks.
	holdTerm  = 2 * time.Minute
	holdRenew = holdTerm / 8
	holdLook  = 200 * time.Millisecond
)

// Hold pauses the removal of files on every node, while a backup copies them. A nil Hold never does.
//
// A removal that has looked just before a hold begins may still go ahead. That is safe: the event that let its file
// go is then already in the log, and so in the backup.
type Hold struct {
	holders broker.Register[map[string]time.Time] // until when each one holds
}

// OpenHold opens the hold that a site's nodes share.
func OpenHold(ctx context.Context, b *broker.Broker) (*Hold, error) {
	holders, err := broker.OpenRegister[map[string]time.Time](ctx, b, "hold")
	return &Hold{holders}, err
}

// While runs work with removals paused. If the hold can't be kept up, it ends work's context and fails.
func (h *Hold) While(ctx context.Context, work func(context.Context) error) error {
	me, until := rand.Text(), time.Now().Add(holdTerm)
	if err := h.set(ctx, me, until); err != nil {
		return fmt.Errorf("pause the removal of media: %w", err)
	}
	held, stop := context.WithCancelCause(ctx)
	renewing := make(chan struct{})
	go func() {
		defer close(renewing)
		for pause(held, holdRenew) {
			next := time.Now().Add(holdTerm)
			if err := h.set(held, me, next); err == nil {
				until = next
			} else if time.Until(until) < holdTerm/2 {
				stop(fmt.Errorf("keep the removal of media paused: %w", err))
			}
		}
	}()
	defer func() {
		stop(nil)
		<-renewing
		_ = h.set(context.WithoutCancel(ctx), me, time.Time{}) // or else it lapses
	}()
	return errors.Join(work(held), context.Cause(held))
}

func (h *Hold) set(ctx context.Context, holder string, until time.Time) error {
	for {
		holders, revision, err := h.current(ctx)
		if err != nil {
			return err
		}
		next := map[string]time.Time{}
		maps.Copy(next, holders)
		next[holder] = until
		if _, err := h.holders.Swap(ctx, revision, next); !broker.WrongSequence(err) {
			return err
		}
	}
}

func (h *Hold) current(ctx context.Context) (holders map[string]time.Time, revision uint64, err error) {
	holders, revision, err = h.holders.Get(ctx)
	maps.DeleteFunc(holders, func(_ string, until time.Time) bool { return time.Now().After(until) })
	return holders, revision, err
}

// Held reports whether removals are paused.
func (h *Hold) Held(ctx context.Context) (bool, error) {
	if h == nil {
		return false, nil
	}
	holders, _, err := h.current(ctx)
	return len(holders) > 0, err
}

// Wait returns once removals may go on.
func (h *Hold) Wait(ctx context.Context) error {
	for {
		if held, err := h.Held(ctx); !held || err != nil {
			return err
		} else if !pause(ctx, holdLook) {
			return ctx.Err()
		}
	}
}

// pause waits, and reports whether ctx has yet to end.
func pause(ctx context.Context, d time.Duration) bool {
	select {
	case <-ctx.Done():
	case <-time.After(d):
	}
	return ctx.Err() == nil
}
