package commands_test

import (
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"storyhall/commands"
	"storyhall/commands/commandstest"
	"storyhall/commands/wallet"
	"storyhall/events"
	"storyhall/events/log"
	"storyhall/events/log/logtest"
	"storyhall/internal/ledger"
	"storyhall/internal/problem"
	"storyhall/internal/store/storetest"
	"storyhall/internal/vault"
)

// credit is a command that adds one to ann's wallet, with a reason of that many bytes, and then does what follows.
func credit(reasonBytes int, follows func() error) func(*commands.Tx) error {
	return func(tx *commands.Tx) error {
		tx.Emit("ann", events.WalletCredited{Transfer: ledger.Move(1, ledger.Credits, ledger.Wallet.Of("ann")), Reason: vault.Sealed[string](strings.Repeat("x", reasonBytes))})
		return follows()
	}
}

func accept() error { return nil }

var creditOne = credit(1, accept)

func balance(t *testing.T, s *commandstest.Story) int64 {
	amount, err := commands.Ask(s.Writer, func(tx *commands.Tx) (int64, error) { return wallet.Balances.Get(tx, ledger.Wallet.Of("ann")), nil })
	require.NoError(t, err)
	return amount
}

// together queues commands while the writer is held, and returns their outcomes and how many commits they made.
func together(t *testing.T, s *commandstest.Story, decisions ...func(*commands.Tx) error) (outcomes []error, commits uint64) {
	before, err := s.Log.Last(t.Context())
	require.NoError(t, err)
	held, release := make(chan struct{}), make(chan struct{})
	s.Writer.Submit(func(*commands.Tx) error { close(held); <-release; return nil })
	<-held
	var waits []func() (uint64, error)
	for _, decide := range decisions {
		waits = append(waits, s.Writer.Submit(decide))
	}
	close(release)
	for _, wait := range waits {
		_, err := wait()
		outcomes = append(outcomes, err)
	}
	after, err := s.Log.Last(t.Context())
	require.NoError(t, err)
	return outcomes, after.Commit - before.Commit
}

func TestARefusalOrAPanicUndoesOnlyItsOwnCommand(t *testing.T) {
	s := commandstest.Given(t)
	outcomes, commits := together(t, s,
		creditOne, credit(1, func() error { return problem.ErrInvalid }), creditOne, credit(1, func() error { panic("a bug") }), creditOne)
	require.Equal(t, []error{nil, problem.ErrInvalid, nil}, outcomes[:3])
	require.ErrorContains(t, outcomes[3], "a bug")
	require.NoError(t, outcomes[4])
	require.EqualValues(t, 1, commits)
	require.EqualValues(t, 3, balance(t, s))
	require.EqualValues(t, 3, balance(t, s.Restart(new(storetest.Map))))
}

func TestACommitNeverSplitsACommand(t *testing.T) {
	s := commandstest.Given(t)
	outcomes, commits := together(t, s, credit(200<<10, accept), credit(400<<10, accept), credit(600<<10, accept), creditOne)
	require.NoError(t, outcomes[0])
	require.NoError(t, outcomes[1])
	require.ErrorIs(t, outcomes[2], problem.ErrTooLarge)
	require.EqualValues(t, 3, commits)
	require.EqualValues(t, 3, balance(t, s))
}

func TestAFullQueueRefusesAtOnce(t *testing.T) {
	s := commandstest.Given(t)
	flood := make([]func(*commands.Tx) error, 5000)
	for i := range flood {
		flood[i] = creditOne
	}
	outcomes, _ := together(t, s, flood...)
	require.NoError(t, outcomes[4095])
	require.ErrorIs(t, outcomes[4096], problem.ErrBusy)
	require.EqualValues(t, 4096, balance(t, s))
}

func TestAnAppendWithAnUnknownOutcomeIsStoredOnce(t *testing.T) {
	for _, fault := range []logtest.Fault{logtest.Dropped, logtest.Unacked} {
		s := commandstest.Given(t)
		var mended atomic.Bool
		s.Log.Inject(func() logtest.Fault {
			if mended.Load() {
				return logtest.NoFault
			}
			return fault
		})
		_, err := s.Writer.Do(creditOne)
		require.ErrorIs(t, err, commands.ErrOutcomeUnknown)
		mended.Store(true)
		require.NoError(t, s.Writer.Insist(t.Context(), func(*commands.Tx) error { return nil }))
		require.EqualValues(t, 1, balance(t, s))
		require.EqualValues(t, 1, balance(t, s.Restart(new(storetest.Map))))
	}
}

func TestTheLogFencesADeposedWriter(t *testing.T) {
	s := commandstest.Given(t)
	last, err := s.Log.Last(t.Context())
	require.NoError(t, err)
	require.NoError(t, s.Log.Append(t.Context(), last.Next([]byte(`{"position":3,"type":"epoch.started","version":1,"data":{}}`+"\n"))))

	_, err = s.Writer.Do(creditOne)
	require.ErrorIs(t, err, problem.ErrUnavailable)
	require.ErrorIs(t, s.Stop(), log.ErrConflict)
	require.Zero(t, balance(t, s.Restart(s.State)))
}

func TestAStopFinishesWhatWasAccepted(t *testing.T) {
	s := commandstest.Given(t)
	var accepted atomic.Int64
	var callers sync.WaitGroup
	for range 8 {
		callers.Go(func() {
			for {
				if _, err := s.Writer.Do(creditOne); err != nil {
					return
				}
				accepted.Add(1)
			}
		})
	}
	require.NoError(t, s.Writer.Feed.Head.Wait(t.Context(), 100))
	require.NoError(t, s.Stop())
	callers.Wait()
	require.Equal(t, accepted.Load(), balance(t, s.Restart(s.State)))
}

const alarm commands.Timer = "test.alarm"

func withAlarm(t *testing.T, ring func(*commands.Tx) error) *commandstest.Story {
	timers := map[commands.Timer]func(*commands.Tx, string) error{alarm: func(tx *commands.Tx, _ string) error { return ring(tx) }}
	return commandstest.With(t, &commands.Sagas{Timers: timers})
}

func set(subject string, in time.Duration) func(*commands.Tx) error {
	return func(tx *commands.Tx) error { alarm.Set(tx, subject, tx.Now.Add(in)); return nil }
}

func TestATimerSurvivesARestartAndFiresOnce(t *testing.T) {
	s := withAlarm(t, creditOne).When(set("moved", time.Minute)).When(set("moved", time.Hour)).When(set("stopped", time.Minute))
	s.When(func(tx *commands.Tx) error { alarm.Cancel(tx, "stopped"); return nil })
	s.Restart(new(storetest.Map)).After(59 * time.Minute).Then()
	fired, _ := s.After(time.Minute).Then("timer.fired", "wallet.credited").Outcome()
	require.Equal(t, fired[0].Position, fired[1].Causation)
	require.Equal(t, fired[0].Causation, fired[1].Correlation, "the story began when the timer was set")
	s.Restart(new(storetest.Map)).After(time.Hour).Then()
}

func TestManyTimersAllFire(t *testing.T) {
	s := withAlarm(t, creditOne).When(func(tx *commands.Tx) error {
		for range 1000 {
			alarm.Set(tx, tx.NewID(), tx.Now.Add(time.Second))
		}
		return nil
	})
	require.EqualValues(t, 1000, balance(t, s.After(time.Second)))
}

func TestATimerWhoseStepFailsRunsAgainLater(t *testing.T) {
	tries := 0
	s := withAlarm(t, credit(1, func() error {
		if tries++; tries == 1 {
			panic("a bug")
		}
		return nil
	}))
	s.When(set("a", time.Second)).After(time.Second).Then("timer.set")
	s.After(time.Minute).Then("timer.fired", "wallet.credited")
}

func TestARushIsStoredLateAndLosesNothing(t *testing.T) {
	s := commandstest.Given(t)
	// These make several commits, of which the refusal undoes some that are durable and not yet in the store.
	rush := slices.Repeat([]func(*commands.Tx) error{credit(4<<10, accept)}, 300)
	rush[200] = credit(1, func() error { return problem.ErrInvalid })
	outcomes, commits := together(t, s, rush...)
	require.Greater(t, commits, uint64(3))
	require.ErrorIs(t, outcomes[200], problem.ErrInvalid)

	require.NoError(t, s.Stop())
	last, err := s.Log.Last(t.Context())
	require.NoError(t, err)
	require.Equal(t, last, s.Writer.At(), "a stop stores the state")
	require.EqualValues(t, 299, balance(t, s.Restart(s.State)))
}
