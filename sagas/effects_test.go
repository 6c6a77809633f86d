package sagas_test

import (
	"context"
	"errors"
	"fmt"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"storyhall/commands"
	"storyhall/commands/commandstest"
	"storyhall/commands/site"
	"storyhall/events"
	"storyhall/events/log"
	"storyhall/internal/store/storetest"
	"storyhall/sagas"
)

const greet commands.Effect[string] = "test.greet"

func askToGreet(tx *commands.Tx) error { greet.Request(tx, "ann", "hello"); return nil }

func opensWallet(tx *commands.Tx) error { tx.Emit("ann", events.WalletOpened{}); return nil }

// runEffects runs the effect until the result is called.
func runEffects(t *testing.T, s *commandstest.Story, run func(context.Context, sagas.Job[string]) (sagas.Report, error)) (stop func()) {
	effects := &sagas.Effects{Writer: s.Writer, FirstPause: time.Millisecond}
	sagas.Handle(effects, greet, sagas.Policy{Tries: 3}, run)
	return running(t, effects)
}

func running(t *testing.T, effects *sagas.Effects) (stop func()) {
	ctx, cancel := context.WithCancel(t.Context())
	stopped := make(chan error)
	go func() { stopped <- effects.Run(ctx) }()
	return func() { cancel(); require.NoError(t, <-stopped) }
}

// story waits until n events are about ann, and returns them.
func story(t *testing.T, s *commandstest.Story, n int) (types []string, last any) {
	require.Eventually(t, func() bool {
		types = nil
		for _, e := range s.Since(log.Checkpoint{}) {
			if e.Subject == "ann" {
				types, last = append(types, e.Type), e.Data
			}
		}
		return len(types) >= n
	}, time.Minute, time.Millisecond)
	return types, last
}

func TestAnEffectIsTriedAgainUnderOneKeyAndReportsOnce(t *testing.T) {
	s := commandstest.Given(t)
	var jobs []sagas.Job[string]
	stop := runEffects(t, s, func(_ context.Context, job sagas.Job[string]) (sagas.Report, error) {
		switch jobs = append(jobs, job); len(jobs) {
		case 1:
			return nil, context.DeadlineExceeded
		case 2:
			panic("a bug")
		}
		return opensWallet, nil
	})
	types, _ := story(t, s.When(askToGreet), 3)
	stop()
	require.Equal(t, []string{"effect.requested", "effect.finished", "wallet.opened"}, types)
	require.Equal(t, []sagas.Job[string]{jobs[0], jobs[0], jobs[0]}, jobs)
	require.Equal(t, "hello", jobs[0].Payload)
}

func TestAnEffectThatKeepsFailingWaitsForAPerson(t *testing.T) {
	s := commandstest.Given(t)
	var tries atomic.Int64
	defer runEffects(t, s, func(context.Context, sagas.Job[string]) (sagas.Report, error) {
		if tries.Add(1) <= 3 {
			return nil, errors.New("the provider is down")
		}
		return nil, fmt.Errorf("no such account: %w", sagas.ErrHopeless)
	})()
	_, last := story(t, s.When(askToGreet), 2)
	letter := last.(events.EffectFailed)
	require.Equal(t, "the provider is down", letter.Cause)

	types, _ := story(t, s.When(commandstest.Performing(site.Retry, site.RetryDeadLetter{ID: letter.Effect})), 4)
	require.Equal(t, []string{"effect.requested", "effect.failed", "effect.retried", "effect.failed"}, types)
	require.EqualValues(t, 4, tries.Load())

	dismiss := commandstest.Performing(site.Dismiss, site.DismissDeadLetter{ID: letter.Effect, Reason: "done by hand"})
	s.When(dismiss).Then("effect.dismissed").When(dismiss).Refused(commands.ErrNoSuchDeadLetter)
}

func TestAfterARestartOnlyWhatIsStillOwedRuns(t *testing.T) {
	s := commandstest.Given(t)
	var runs atomic.Int64
	count := func(context.Context, sagas.Job[string]) (sagas.Report, error) { runs.Add(1); return nil, nil }
	stop := runEffects(t, s, count)
	story(t, s.When(askToGreet), 2)
	stop()

	stop = runEffects(t, s.When(askToGreet).Restart(new(storetest.Map)), count)
	story(t, s, 4)
	stop()
	require.EqualValues(t, 2, runs.Load())
}

func TestAnEffectThatWaitsToBeTriedAgainHoldsUpNoOther(t *testing.T) {
	s := commandstest.Given(t)
	effects := &sagas.Effects{Writer: s.Writer, FirstPause: time.Hour}
	sagas.Handle(effects, greet, sagas.Policy{Parallel: 1}, func(_ context.Context, job sagas.Job[string]) (sagas.Report, error) {
		if job.Subject != "ann" {
			return nil, errors.New("that mailbox is full")
		}
		return nil, nil
	})
	defer running(t, effects)()
	for range 4 {
		s.When(func(tx *commands.Tx) error { greet.Request(tx, "bob", "hello"); return nil })
	}
	types, _ := story(t, s.When(askToGreet), 2)
	require.Equal(t, []string{"effect.requested", "effect.finished"}, types)
}
