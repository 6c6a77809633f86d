package log

import (
	"context"
	"errors"
	"fmt"
	"iter"
	"slices"
	"time"

	"github.com/nats-io/nats.go/jetstream"
	"golang.org/x/sync/errgroup"

	"storyhall/internal/broker"
)

const (
	streamName = "STORYHALL_LOG"
	subject    = "storyhall.log"
	// Up to this many commits are cheaper to fetch singly than through a consumer.
	fewCommits   = 16
	readAhead    = 4 << 20
	readPatience = 10 * time.Second
)

// JetStream keeps each commit as one message, whose sequence is the commit's number unless some were spent.
type JetStream struct {
	js         jetstream.JetStream
	stream     jetstream.Stream
	replicated bool
	// spent holds, in order, the sequences of a damaged tail that JetStream cut off. It never gives them out again.
	spent []uint64
}

// OpenJetStream opens the log's stream, creating it on a new site.
func OpenJetStream(ctx context.Context, b *broker.Broker) (*JetStream, error) {
	stream, err := b.Stream(ctx, jetstream.StreamConfig{Name: streamName, Subjects: []string{subject}, DenyDelete: true})
	if err != nil {
		return nil, err
	}
	l := &JetStream{js: b.JetStream, stream: stream, replicated: b.Replicas > 1}
	return l, l.findSpent(ctx)
}

func (l *JetStream) findSpent(ctx context.Context) error {
	info, err := l.stream.Info(ctx, jetstream.WithDeletedDetails(true))
	if err != nil {
		return fmt.Errorf("read the log's state: %w", err)
	}
	last, sequence, err := l.last(ctx)
	if err != nil {
		return err
	}
	l.spent = slices.DeleteFunc(info.State.Deleted, func(deleted uint64) bool { return deleted == 0 || deleted > sequence })
	if slices.Sort(l.spent); l.sequence(last.Commit) != sequence {
		return fmt.Errorf("%w: commits before its last, %d, are missing", ErrDamaged, last.Commit)
	}
	for sequence++; sequence <= info.State.LastSeq; sequence++ {
		l.spent = append(l.spent, sequence)
	}
	return nil
}

// sequence returns where in the stream a commit is, or will be.
func (l *JetStream) sequence(commit uint64) uint64 {
	for _, spent := range l.spent {
		if spent <= commit {
			commit++
		}
	}
	return commit
}

// Append implements Log.
func (l *JetStream) Append(ctx context.Context, c Commit) error {
	message, err := c.Marshal()
	if err != nil {
		return err
	}
	_, err = l.js.Publish(ctx, subject, message, jetstream.WithExpectLastSequence(l.sequence(c.Commit)-1))
	if !broker.WrongSequence(err) {
		return err
	}
	// The slot is taken, perhaps by an earlier try of this very commit.
	held, err := l.get(ctx, c.Commit)
	if err == nil && held.Checkpoint != c.Checkpoint {
		return ErrConflict
	}
	return err
}

// Last implements Log.
func (l *JetStream) Last(ctx context.Context) (Checkpoint, error) {
	last, _, err := l.last(ctx)
	return last, err
}

func (l *JetStream) last(ctx context.Context) (_ Checkpoint, sequence uint64, _ error) {
	m, err := l.stream.GetLastMsgForSubject(ctx, subject)
	if errors.Is(err, jetstream.ErrMsgNotFound) {
		return Checkpoint{}, 0, nil
	} else if err != nil {
		return Checkpoint{}, 0, fmt.Errorf("read the log's last commit: %w", err)
	}
	c, err := Unmarshal(m.Data)
	return c.Checkpoint, m.Sequence, err
}

// Beyond implements Log.
func (l *JetStream) Beyond(ctx context.Context, at Checkpoint) (bool, error) {
	_, err := l.stream.GetMsg(ctx, l.sequence(at.Commit+1))
	if errors.Is(err, jetstream.ErrMsgNotFound) {
		return false, nil
	}
	return err == nil, err
}

// Read implements Log.
func (l *JetStream) Read(ctx context.Context, after, through Checkpoint) iter.Seq2[Commit, error] {
	return func(yield func(Commit, error) bool) {
		next := l.get
		if l.replicated {
			next = l.getAhead(through.Commit)
		} else if through.Commit > after.Commit+fewCommits {
			messages, err := l.consume(ctx, after.Commit+1)
			if err != nil {
				yield(Commit{}, fmt.Errorf("read the log: %w", err))
				return
			}
			defer messages.Stop()
			next = func(ctx context.Context, _ uint64) (Commit, error) { return receive(ctx, messages) }
		}
		for number := after.Commit + 1; number <= through.Commit; number++ {
			c, err := next(ctx, number)
			if !yield(c, err) || err != nil {
				return
			}
		}
	}
}

func (l *JetStream) get(ctx context.Context, number uint64) (Commit, error) {
	m, err := l.stream.GetMsg(ctx, l.sequence(number))
	if errors.Is(err, jetstream.ErrMsgNotFound) {
		return Commit{}, fmt.Errorf("%w: commit %d is missing", ErrDamaged, number)
	} else if err != nil {
		return Commit{}, fmt.Errorf("read commit %d: %w", number, err)
	}
	return Unmarshal(m.Data)
}

// getAhead returns a get that asks for several commits at once. It is for a cluster, where a consumer lives on one
// server, which may be down, and may miss its first request.
func (l *JetStream) getAhead(last uint64) func(context.Context, uint64) (Commit, error) {
	var page []Commit
	size := uint64(1) // it grows, as many readers want only the first
	return func(ctx context.Context, number uint64) (c Commit, _ error) {
		if len(page) == 0 {
			page, size = make([]Commit, min(size, last+1-number)), min(4*size, 2*fewCommits)
			var gets errgroup.Group
			for i := range page {
				gets.Go(func() (err error) { page[i], err = l.get(ctx, number+uint64(i)); return err })
			}
			if err := gets.Wait(); err != nil {
				return c, err
			}
		}
		c, page = page[0], page[1:]
		return c, nil
	}
}

func (l *JetStream) consume(ctx context.Context, from uint64) (jetstream.MessagesContext, error) {
	consumer, err := l.stream.OrderedConsumer(ctx, jetstream.OrderedConsumerConfig{
		DeliverPolicy:     jetstream.DeliverByStartSequencePolicy,
		OptStartSeq:       l.sequence(from),
		InactiveThreshold: time.Minute,
	})
	if err != nil {
		return nil, err
	}
	return consumer.Messages(jetstream.PullMaxBytes(readAhead))
}

func receive(ctx context.Context, messages jetstream.MessagesContext) (Commit, error) {
	ctx, cancel := context.WithTimeout(ctx, readPatience)
	defer cancel()
	m, err := messages.Next(jetstream.NextContext(ctx))
	if err != nil {
		return Commit{}, fmt.Errorf("read the log: %w", err)
	}
	return Unmarshal(m.Data())
}
