package vault

import (
	"context"
	"errors"
	"iter"
	"strings"
	"time"

	"github.com/nats-io/nats.go/jetstream"
)

// erasuresEvery is how soon a node hears of another's erasure.
const erasuresEvery = 200 * time.Millisecond

// WatchErasures returns what calls erased for every key that any node erases from now on, until its context ends.
func (k *JetStream) WatchErasures(ctx context.Context, erased func(name string)) (run func(context.Context) error, _ error) {
	last, err := k.stream.GetLastMsgForSubject(ctx, keySubject+"*")
	if err != nil {
		return nil, err
	}
	look := func(ctx context.Context) {
		ctx, cancel := context.WithTimeout(ctx, 2*time.Second)
		defer cancel()
		for m, err := range k.after(ctx, last.Sequence) {
			if err != nil {
				return // the next look goes on from here
			} else if last = m; len(m.Data) == 0 {
				erased(strings.TrimPrefix(m.Subject, keySubject))
			}
		}
	}
	return func(ctx context.Context) error {
		for tick := time.Tick(erasuresEvery); ; look(ctx) {
			select {
			case <-ctx.Done():
				return nil
			case <-tick:
			}
		}
	}, nil
}

// Mark is a place among the keys. The zero value is before them all.
type Mark struct {
	Sequence uint64 `json:"sequence"`
	Stored   int64  `json:"stored"` // tells this stream from one to which the keys were copied
}

func markOf(m *jetstream.RawStreamMsg) Mark { return Mark{m.Sequence, m.Time.UnixNano()} }

// End returns the mark after the last key or erasure.
func (k *JetStream) End(ctx context.Context) (Mark, error) {
	last, err := k.stream.GetLastMsgForSubject(ctx, keySubject+"*")
	if errors.Is(err, jetstream.ErrMsgNotFound) {
		return Mark{}, nil
	} else if err != nil {
		return Mark{}, err
	}
	return markOf(last), nil
}

// Names yields the name of every key that was made or erased after a mark, or of all if the mark is not one of this
// stream's. It may yield one twice.
func (k *JetStream) Names(ctx context.Context, mark Mark) iter.Seq2[string, error] {
	return func(yield func(string, error) bool) {
		if m, err := k.stream.GetMsg(ctx, max(mark.Sequence, 1)); err != nil || markOf(m) != mark {
			mark = Mark{}
		}
		for m, err := range k.after(ctx, mark.Sequence) {
			if !yield(strings.TrimPrefix(m.Subject, keySubject), err) {
				return
			}
		}
	}
}

func (k *JetStream) after(ctx context.Context, sequence uint64) iter.Seq2[*jetstream.RawStreamMsg, error] {
	return func(yield func(*jetstream.RawStreamMsg, error) bool) {
		for {
			m, err := k.stream.GetMsg(ctx, sequence+1, jetstream.WithGetMsgSubject(keySubject+"*"))
			if err != nil {
				if !errors.Is(err, jetstream.ErrMsgNotFound) {
					yield(new(jetstream.RawStreamMsg), err)
				}
				return
			}
			if sequence = m.Sequence; !yield(m, nil) {
				return
			}
		}
	}
}
