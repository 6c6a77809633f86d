package broker

import (
	"context"
	"errors"

	"github.com/goccy/go-json"
	"github.com/nats-io/nats.go/jetstream"
)

const registerSubject = "storyhall.registers."

// Register is one value that nodes agree on, such as who holds the lease. It is a subject of a plain stream, since
// a key-value bucket is also read from replicas that may lag.
type Register[T any] struct {
	js      jetstream.JetStream
	stream  jetstream.Stream
	subject string
}

// OpenRegister opens a register, which at first holds T's zero value at revision 0.
func OpenRegister[T any](ctx context.Context, b *Broker, name string) (Register[T], error) {
	stream, err := b.Stream(ctx, jetstream.StreamConfig{Name: "STORYHALL_REGISTERS", Subjects: []string{registerSubject + "*"}, MaxMsgsPerSubject: 1})
	return Register[T]{b.JetStream, stream, registerSubject + name}, err
}

// Get returns the value and its revision.
func (r Register[T]) Get(ctx context.Context) (value T, revision uint64, err error) {
	m, err := r.stream.GetLastMsgForSubject(ctx, r.subject)
	if errors.Is(err, jetstream.ErrMsgNotFound) {
		return value, 0, nil
	} else if err != nil {
		return value, 0, err
	}
	err = json.Unmarshal(m.Data, &value)
	return value, m.Sequence, err
}

// Swap replaces the value if it is still at the revision, and returns the next. If not, the error is a WrongSequence.
func (r Register[T]) Swap(ctx context.Context, revision uint64, value T) (uint64, error) {
	data, err := json.Marshal(value)
	if err != nil {
		return 0, err
	}
	ack, err := r.js.Publish(ctx, r.subject, data, jetstream.WithExpectLastSequencePerSubject(revision))
	if err != nil {
		return 0, err
	}
	return ack.Sequence, nil
}
