package vault

import (
	"context"
	"errors"

	"github.com/nats-io/nats.go/jetstream"

	"storyhall/internal/broker"
)

const keySubject = "storyhall.keys."

// JetStream keeps each key as a message on a subject of its own; an empty message after it marks an erasure.
// It is a plain stream because a key-value bucket forbids secure deletion.
type JetStream struct {
	js     jetstream.JetStream
	stream jetstream.Stream
}

// OpenJetStream opens the keys' stream, creating it on a new site.
func OpenJetStream(ctx context.Context, b *broker.Broker) (*JetStream, error) {
	stream, err := b.Stream(ctx, jetstream.StreamConfig{Name: "STORYHALL_KEYS", Subjects: []string{keySubject + "*"}})
	return &JetStream{b.JetStream, stream}, err
}

// Create implements Keys.
func (k *JetStream) Create(ctx context.Context, name string, key []byte) error {
	_, err := k.js.Publish(ctx, keySubject+name, key, jetstream.WithExpectLastSequencePerSubject(0))
	if broker.WrongSequence(err) {
		return nil
	}
	return err
}

// Get implements Keys.
func (k *JetStream) Get(ctx context.Context, name string) ([]byte, error) {
	m, err := k.stream.GetLastMsgForSubject(ctx, keySubject+name)
	switch {
	case errors.Is(err, jetstream.ErrMsgNotFound):
		return nil, ErrMissing
	case err != nil:
		return nil, err
	case len(m.Data) == 0:
		return nil, ErrErased
	}
	return m.Data, nil
}

// Erase implements Keys. The mark comes first, so that a crash never leaves a key that is merely missing.
func (k *JetStream) Erase(ctx context.Context, name string) error {
	if _, err := k.js.Publish(ctx, keySubject+name, nil); err != nil {
		return err
	}
	first, err := k.stream.GetMsg(ctx, 1, jetstream.WithGetMsgSubject(keySubject+name))
	if err != nil || len(first.Data) == 0 {
		return err
	}
	return k.stream.SecureDeleteMsg(ctx, first.Sequence)
}
