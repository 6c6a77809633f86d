package events_test

import (
	"bytes"
	"context"
	"errors"
	"iter"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"storyhall/events"
	"storyhall/events/log"
	"storyhall/events/log/logtest"
)

type countedLog struct {
	log.Log
	reads atomic.Int64
}

func (l *countedLog) Read(ctx context.Context, after, through log.Checkpoint) iter.Seq2[log.Commit, error] {
	l.reads.Add(1)
	return l.Log.Read(ctx, after, through)
}

const longLog = 60_000

func longFeed(t *testing.T) (*events.Feed, *countedLog) {
	l, at := &countedLog{Log: new(logtest.Memory)}, log.Checkpoint{Log: "log"}
	for at.Position < longLog {
		var body bytes.Buffer
		for i := range uint64(1000) {
			e := events.New("a-subject-that-makes-the-log-several-batches-long", events.WalletOpened{})
			e.Position = at.Position + i + 1
			require.NoError(t, events.NewEncoder(&body).Encode(e))
		}
		c := at.Next(body.Bytes())
		require.NoError(t, l.Append(t.Context(), c))
		at = c.Checkpoint
	}
	feed := &events.Feed{Log: l}
	feed.Head.Set(longLog)
	return feed, l
}

var errEnd = errors.New("the end")

// follow checks that every event comes once and in order, and calls before ahead of each batch.
func follow(t *testing.T, feed *events.Feed, before func() error) error {
	var seen uint64
	return feed.Follow(t.Context(), log.Checkpoint{}, func(commits []events.Commit) error {
		if err := before(); err != nil {
			return err
		}
		for _, c := range commits {
			assert.Equal(t, seen+1, c.Events[0].Position)
			seen += uint64(len(c.Events))
		}
		if seen == longLog {
			return errEnd
		}
		return nil
	})
}

func TestFollowersThatSetOutTogetherShareOneReading(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		feed, l := longFeed(t)
		var followers sync.WaitGroup
		for range 3 {
			followers.Go(func() { assert.ErrorIs(t, follow(t, feed, func() error { return nil }), errEnd) })
		}
		followers.Go(func() { assert.ErrorIs(t, follow(t, feed, func() error { return assert.AnError }), assert.AnError) })
		followers.Wait()
		assert.EqualValues(t, 1, l.reads.Load())
	})
}

func TestAStuckFollowerIsLeftBehindAndMissesNothing(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		feed, _ := longFeed(t)
		began, stuck := time.Now(), make(chan struct{})
		var slow sync.WaitGroup
		slow.Go(func() { assert.ErrorIs(t, follow(t, feed, func() error { <-stuck; return nil }), errEnd) })
		require.ErrorIs(t, follow(t, feed, func() error { return nil }), errEnd)
		assert.Less(t, time.Since(began), 10*time.Second)
		close(stuck)
		slow.Wait()
	})
}
