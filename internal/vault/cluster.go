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

// Names yields the name of every key, erased ones too. It may yield one twice.
func (k *JetStream) Names(ctx context.Context) iter.Seq2[string, error] {
	return func(yield func(string, error) bool) {
		for m, err := range k.after(ctx, 0) {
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
