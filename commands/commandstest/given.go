// Package commandstest tests decisions as given, when, then, on a real writer with its log and state in memory.
package commandstest

import (
	"context"
	"log/slog"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"storyhall/commands"
	"storyhall/events"
	"storyhall/events/log"
	"storyhall/events/log/logtest"
	"storyhall/internal/access"
	"storyhall/internal/store/storetest"
	"storyhall/internal/vault/vaulttest"
)

// Start is the time at which every story begins.
var Start = time.Date(2027, 1, 31, 8, 0, 0, 0, time.UTC)

// Story is a site, and what a test has done to it.
type Story struct {
	Writer *commands.Writer
	Log    *logtest.Memory
	State  *storetest.Map

	t       testing.TB
	config  commands.Config
	elapsed atomic.Int64
	stop    func() error
	actor   access.Actor
	emitted []*events.Event
	refusal error
}

// On returns an event about subject, for Given.
func On(subject string, data any) *events.Event { return events.New(subject, data) }

// Given starts a story with no sagas, in which the events have happened.
func Given(t testing.TB, happened ...*events.Event) *Story {
	return With(t, new(commands.Sagas)).Given(happened...)
}

// With starts a story on a new site with sagas.
func With(t testing.TB, sagas *commands.Sagas) *Story {
	s := &Story{t: t, Log: new(logtest.Memory), State: new(storetest.Map)}
	s.config = commands.Config{
		Vault: vaulttest.New(t), Sagas: sagas, Logger: slog.New(slog.DiscardHandler),
		Now: s.Now, Patience: 100 * time.Millisecond,
	}
	s.start()
	t.Cleanup(func() { _ = s.stop() }) // a test that cares has called Stop
	return s
}

func (s *Story) start() {
	s.config.Feed, s.config.Store = &events.Feed{Log: s.Log}, s.State
	writer, err := commands.Open(s.t.Context(), s.config)
	require.NoError(s.t, err)
	ctx, cancel := context.WithCancel(context.Background())
	ready, stopped := make(chan struct{}), make(chan struct{})
	go func() {
		defer close(stopped)
		err = writer.Lead(ctx, func() { close(ready) })
	}()
	select {
	case <-ready:
	case <-stopped:
		require.NoError(s.t, err)
	}
	s.Writer, s.stop = writer, func() error { cancel(); <-stopped; return err }
}

// Stop stops the writer, and returns what ended its lead.
func (s *Story) Stop() error { return s.stop() }

// Restart starts a new writer on the same log, with a state that may be older or empty.
func (s *Story) Restart(state *storetest.Map) *Story {
	_ = s.stop()
	s.State = state
	s.start()
	return s
}

// Now is the story's time.
func (s *Story) Now() time.Time { return Start.Add(time.Duration(s.elapsed.Load())) }

// Given lets events happen. Sagas answer them.
func (s *Story) Given(happened ...*events.Event) *Story {
	s.t.Helper()
	s.When(func(tx *commands.Tx) error {
		for _, e := range happened {
			tx.Emit(e.Subject, e.Data)
		}
		return nil
	})
	require.NoError(s.t, s.refusal)
	return s
}

// As sets who sends the next commands, and gives them a key.
func (s *Story) As(user string, roles ...access.Role) *Story {
	require.NoError(s.t, s.config.Vault.Enrol(s.t.Context(), user))
	s.actor = access.Actor{ID: user, Roles: roles}
	return s
}

// After lets time pass. Then sees the events of the timers that came due.
func (s *Story) After(d time.Duration) *Story {
	return s.record(func() error {
		s.elapsed.Add(int64(d))
		for before, after := uint64(0), uint64(1); before != after; {
			var err error
			before = after
			if after, err = s.Writer.Do(func(*commands.Tx) error { return nil }); err != nil {
				return err
			}
		}
		return nil
	})
}

// When sends a command.
func (s *Story) When(decide func(*commands.Tx) error) *Story {
	return s.record(func() error {
		_, err := s.Writer.Do(func(tx *commands.Tx) error {
			tx.Actor = s.actor
			return decide(tx)
		})
		return err
	})
}

// Sending adapts a decision that has an answer to When.
func Sending[C, A any](decide func(*commands.Tx, C) (A, error), c C) func(*commands.Tx) error {
	return func(tx *commands.Tx) error {
		_, err := decide(tx, c)
		return err
	}
}

// Performing adapts a decision that has no answer to When.
func Performing[C any](decide func(*commands.Tx, C) error, c C) func(*commands.Tx) error {
	return func(tx *commands.Tx) error { return decide(tx, c) }
}

func (s *Story) record(act func() error) *Story {
	before, err := s.Log.Last(s.t.Context())
	require.NoError(s.t, err)
	s.refusal = act()
	s.emitted = s.Since(before)
	return s
}

// Since returns the events in the log after a checkpoint.
func (s *Story) Since(at log.Checkpoint) (happened []*events.Event) {
	require.NoError(s.t, events.Read(s.t.Context(), s.Log, at, func(commits []events.Commit) error {
		for _, c := range commits {
			happened = append(happened, c.Events...)
		}
		return nil
	}))
	return happened
}

// Then checks that the last command was accepted and emitted just these events. Each is an event's data, or its name.
func (s *Story) Then(expected ...any) *Story {
	s.t.Helper()
	require.NoError(s.t, s.refusal)
	var got []any
	for i, e := range s.emitted {
		got = append(got, e.Type)
		if i < len(expected) {
			if _, byName := expected[i].(string); !byName {
				got[i] = e.Data
			}
		}
	}
	require.Equal(s.t, expected, got)
	return s
}

// Refused checks that the last command was refused so, and emitted nothing.
func (s *Story) Refused(refusal error) *Story {
	s.t.Helper()
	require.ErrorIs(s.t, s.refusal, refusal)
	require.Empty(s.t, s.emitted)
	return s
}

// Outcome returns the events and the refusal of the last command.
func (s *Story) Outcome() ([]*events.Event, error) { return s.emitted, s.refusal }
