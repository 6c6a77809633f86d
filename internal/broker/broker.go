// Package broker provides NATS JetStream, which holds the log and the keys.
package broker

import (
	"context"
	"errors"
	"fmt"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"
)

// Broker is a connection to servers that sync every write before they acknowledge it.
type Broker struct {
	Conn      *nats.Conn
	JetStream jetstream.JetStream
	Replicas  int
	stop      func()
}

// Stream opens a stream that is kept on disk for good, creating it if need be.
func (b *Broker) Stream(ctx context.Context, config jetstream.StreamConfig) (jetstream.Stream, error) {
	config.Storage, config.Replicas, config.DenyPurge = jetstream.FileStorage, b.Replicas, true
	stream, err := b.JetStream.Stream(ctx, config.Name)
	if errors.Is(err, jetstream.ErrStreamNotFound) {
		stream, err = b.JetStream.CreateStream(ctx, config)
	}
	if err != nil {
		return nil, fmt.Errorf("open stream %s: %w", config.Name, err)
	}
	return stream, nil
}

// Close ends the connection, and the server if it is ours.
func (b *Broker) Close() {
	b.Conn.Close()
	if b.stop != nil {
		b.stop()
	}
}

// WrongSequence reports whether a publish was refused because the stream or subject had moved on.
func WrongSequence(err error) bool {
	const inFlight = 10164 // a replicated stream's code while the rival write is not yet applied
	refusal, ok := errors.AsType[*jetstream.APIError](err)
	return ok && (refusal.ErrorCode == jetstream.JSErrCodeStreamWrongLastSequence || refusal.ErrorCode == inFlight)
}
