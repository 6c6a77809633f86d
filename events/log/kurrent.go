package log

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"iter"
	"sync/atomic"

	"github.com/EventStore/EventStore-Client-Go/v4/esdb"
	"github.com/goccy/go-json"
	"github.com/google/uuid"
	"google.golang.org/grpc/status"
)

// kurrentPage is how many events one read asks for.
const kurrentPage = 2048

// Kurrent keeps the log as one stream of KurrentDB or EventStoreDB. Each of our events is one of its, whose revision
// is our position less one; the last of a commit has the commit's header as its metadata.
type Kurrent struct {
	stream string
	config *esdb.Configuration
	client atomic.Pointer[esdb.Client]
}

// OpenKurrent opens a stream at an address such as esdb://user:password@host:2113.
func OpenKurrent(address, stream string) (*Kurrent, error) {
	config, err := esdb.ParseConnectionString(address)
	if err != nil {
		return nil, errors.New("the address of KurrentDB is not a URL such as esdb://user:password@host:2113") // the cause may show the password
	}
	config.Logger, config.NodePreference = esdb.NoopLogging(), esdb.NodePreferenceLeader
	client, err := esdb.NewClient(config)
	l := &Kurrent{stream: stream, config: config}
	l.client.Store(client)
	return l, err
}

// Close ends the connection.
func (l *Kurrent) Close() error { return l.client.Load().Close() }

// Append implements Log.
func (l *Kurrent) Append(ctx context.Context, c Commit) error {
	proposed, err := propose(c)
	if err != nil {
		return err
	}
	options, start := esdb.AppendToStreamOptions{ExpectedRevision: esdb.NoStream{}, RequiresLeader: true}, c.Start().Position
	if start > 0 {
		options.ExpectedRevision = esdb.Revision(start - 1)
	}
	_, err = call(ctx, l, func(client *esdb.Client) (*esdb.WriteResult, error) {
		return client.AppendToStream(ctx, l.stream, options, proposed...)
	})
	if codeOf(err) != esdb.ErrorCodeWrongExpectedVersion {
		return err
	}
	// The slot is taken, perhaps by an earlier try of this very commit.
	switch held, err := l.read(ctx, esdb.Forwards, esdb.Revision(start), 1); {
	case err != nil:
		return err
	case len(held) == 0:
		return fmt.Errorf("%w: it ends before event %d", ErrLost, start)
	case held[0].EventID != proposed[0].EventID:
		return ErrConflict
	}
	return nil
}

// propose returns a commit's events. Their ids derive from its hash, which is how the server knows a repeat.
func propose(c Commit) (proposed []esdb.EventData, err error) {
	for line := range bytes.Lines(c.Body) {
		var event struct {
			Type string `json:"type"`
		}
		if err := json.UnmarshalWithOption(line, &event, json.DecodeFieldPriorityFirstWin()); err != nil {
			return nil, err
		}
		proposed = append(proposed, esdb.EventData{
			EventID:   uuid.NewSHA1(uuid.Nil, fmt.Appendf(nil, "%s/%d", c.Hash, len(proposed))),
			EventType: event.Type, ContentType: esdb.ContentTypeJson, Data: line[:len(line)-1],
		})
	}
	proposed[len(proposed)-1].Metadata, err = json.Marshal(c)
	return proposed, err
}

// Last implements Log. It passes over the events of a commit whose last is not yet there to read.
func (l *Kurrent) Last(ctx context.Context) (Checkpoint, error) {
	var from esdb.StreamPosition = esdb.End{}
	for count := uint64(1); ; count = kurrentPage {
		events, err := l.read(ctx, esdb.Backwards, from, count)
		for _, e := range events {
			if len(e.UserMetadata) > 0 {
				c, err := Unmarshal(e.UserMetadata)
				return c.Checkpoint, err
			}
		}
		if len(events) == 0 || events[len(events)-1].EventNumber == 0 {
			return Checkpoint{}, err
		}
		from = esdb.Revision(events[len(events)-1].EventNumber - 1)
	}
}

// Beyond implements Log.
func (l *Kurrent) Beyond(ctx context.Context, at Checkpoint) (bool, error) {
	next, err := l.read(ctx, esdb.Forwards, esdb.Revision(at.Position), 1)
	return len(next) > 0, err
}

// Read implements Log.
func (l *Kurrent) Read(ctx context.Context, after, through Checkpoint) iter.Seq2[Commit, error] {
	return func(yield func(Commit, error) bool) {
		var body []byte
		for position := after.Position; position < through.Position; {
			events, err := l.read(ctx, esdb.Forwards, esdb.Revision(position), min(kurrentPage, through.Position-position))
			if err != nil {
				yield(Commit{}, err)
			}
			if len(events) == 0 {
				return
			}
			for _, e := range events {
				if position, body = e.EventNumber+1, append(append(body, e.Data...), '\n'); len(e.UserMetadata) == 0 {
					continue
				}
				c, err := Unmarshal(e.UserMetadata)
				if c.Body, body = body, nil; !yield(c, err) || err != nil {
					return
				}
			}
		}
	}
}

func (l *Kurrent) read(ctx context.Context, direction esdb.Direction, from esdb.StreamPosition, count uint64) ([]*esdb.RecordedEvent, error) {
	return call(ctx, l, func(client *esdb.Client) (events []*esdb.RecordedEvent, _ error) {
		stream, err := client.ReadStream(ctx, l.stream, esdb.ReadStreamOptions{Direction: direction, From: from, RequiresLeader: true}, count)
		if err != nil {
			return nil, err
		}
		defer stream.Close()
		for {
			e, err := stream.Recv()
			if errors.Is(err, io.EOF) || codeOf(err) == esdb.ErrorCodeResourceNotFound && !fromGRPC(err) {
				return events, nil
			} else if err != nil {
				return nil, err
			}
			events = append(events, e.OriginalEvent())
		}
	})
}

// call runs f, and makes up for the client: it ignores ctx while it looks for a server, closes for good if it finds
// none, and then leaves its other callers waiting until Close makes them panic.
func call[T any](ctx context.Context, l *Kurrent, f func(*esdb.Client) (T, error)) (none T, _ error) {
	var value T
	client, done := l.client.Load(), make(chan error, 1)
	go func() {
		err := errors.New("the client has closed")
		defer func() { _ = recover(); done <- err }()
		if value, err = f(client); err != nil && lostForGood(err) {
			if fresh, err := esdb.NewClient(l.config); err == nil && l.client.CompareAndSwap(client, fresh) {
				_ = client.Close() // it never fails
			} else if err == nil {
				_ = fresh.Close()
			}
		}
	}()
	select {
	case <-ctx.Done():
		return none, ctx.Err()
	case err := <-done:
		if err != nil {
			return none, fmt.Errorf("KurrentDB: %w", err)
		}
		return value, nil
	}
}

// lostForGood reports whether the client has given up, rather than one call.
func lostForGood(err error) bool {
	_, answered := errors.AsType[*esdb.Error](err)
	return !answered || codeOf(err) == esdb.ErrorCodeConnectionClosed
}

// fromGRPC tells a failed call from the answer that there is no stream, to which the client gives the same code.
func fromGRPC(err error) bool {
	_, ok := status.FromError(err)
	return ok
}

func codeOf(err error) esdb.ErrorCode {
	if failure, ok := errors.AsType[*esdb.Error](err); ok {
		return failure.Code()
	}
	return esdb.ErrorCodeUnknown
}
