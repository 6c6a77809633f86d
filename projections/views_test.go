package projections_test

import (
	"context"
	"fmt"
	"log/slog"
	"slices"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"storyhall/commands/commandstest"
	"storyhall/events"
	"storyhall/events/log"
	"storyhall/internal/store"
	"storyhall/internal/store/storetest"
	"storyhall/projections"
)

// The projection under test counts the wallets that each subject has opened.
var (
	counting = projections.New("counting", 1)
	counts   = store.NewDocs[int](counting.Schema, "count")
	counted  = projections.NewChanges(counting, "counted")
	step     atomic.Int64 // what each event adds; below zero, the handler fails
)

func init() {
	projections.On(counting, func(v *projections.View, e *events.Event, _ events.WalletOpened) {
		*counts.Edit(v, e.Subject) += int(step.Load())
		counted.Touch(v, e, e.Subject)
		if step.Load() < 0 {
			panic("a bug")
		}
	})
}

type rig struct {
	*commandstest.Story
	t     *testing.T
	store *storetest.Map
	views *projections.Views
	stop  func()
}

func newRig(t *testing.T) *rig {
	step.Store(1)
	r := &rig{Story: commandstest.Given(t), t: t, store: new(storetest.Map)}
	require.NoError(t, r.run(time.Minute))
	t.Cleanup(func() { r.stop() })
	return r
}

func (r *rig) run(patience time.Duration) error {
	views, err := projections.Open(r.t.Context(), projections.Config{
		Feed: r.Writer.Feed, Store: r.store, Vault: r.Writer.Vault, Logger: slog.New(slog.DiscardHandler), Patience: patience, CacheBytes: 1 << 20,
	})
	if err != nil {
		return err
	}
	ctx, cancel := context.WithCancel(context.Background())
	var running sync.WaitGroup
	running.Go(func() { _ = views.Run(ctx) })
	r.views, r.stop = views, func() { cancel(); running.Wait() }
	return nil
}

func (r *rig) open(subjects ...string) {
	var opened []*events.Event
	for _, subject := range subjects {
		opened = append(opened, commandstest.On(subject, events.WalletOpened{}))
	}
	r.Given(opened...)
}

func (r *rig) reader() *projections.Reader { return r.views.Reader(r.t.Context(), 0) }

func (r *rig) count(subject string) int {
	reader := r.reader()
	count := counts.Get(reader, subject)
	require.NoError(r.t, reader.Err())
	return count
}

func (r *rig) eventually(holds func() bool) {
	require.Eventually(r.t, holds, time.Minute, time.Millisecond)
}

func TestAReadSeesEveryCommandBeforeItEvenDuringRebuilds(t *testing.T) {
	r := newRig(t)
	cache := projections.NewCache(func(r *projections.Reader, id string) (int, error) { return counts.Get(r, id), nil })
	rebuilt := make(chan error, 1)
	go func() {
		var err error
		for i := 0; i < 20 && err == nil; i++ {
			err = r.views.Rebuild(t.Context(), "counting")
		}
		rebuilt <- err
	}()
	for want := 1; want <= 100 || len(rebuilt) == 0; want++ {
		r.open("ann")
		require.Equal(t, want, r.count("ann"))
		cached, err := cache.Get(r.reader(), "ann")
		require.NoError(t, err)
		require.Equal(t, want, cached)
	}
	require.NoError(t, <-rebuilt)
	require.Contains(t, r.store.Contents(), "counting.20")
	require.NotContains(t, r.store.Contents(), "counting.19")
}

func TestAFailingProjectionStopsSaysSoAndSkipsNothing(t *testing.T) {
	r := newRig(t)
	r.stop()
	require.NoError(t, r.run(10*time.Millisecond))
	step.Store(-1)
	r.open("ann")
	r.eventually(func() bool { return r.views.Statuses()[0].Failure != "" })
	require.ErrorContains(t, r.views.Ready(t.Context()), "counting is failing")
	reader := r.reader()
	counts.Get(reader, "ann")
	require.ErrorIs(t, reader.Err(), projections.ErrBehind)

	step.Store(1)
	r.eventually(func() bool { return r.views.Ready(t.Context()) == nil })
	require.Equal(t, 1, r.count("ann"))
}

func TestANewVersionIsBuiltBesideTheOld(t *testing.T) {
	r := newRig(t)
	r.open("ann")
	require.Equal(t, 1, r.count("ann"))
	r.stop()

	step.Store(10)
	counting.Schema.Version++
	require.NoError(t, r.run(time.Minute))
	r.eventually(func() bool {
		count := r.count("ann")
		require.Contains(t, []int{1, 10}, count)
		return count == 10
	})
}

func TestViewsThatAreAheadOfTheLogAreRefused(t *testing.T) {
	r := newRig(t)
	r.open("ann")
	r.count("ann")
	r.stop()
	r.Log.Tamper(func(commits []log.Commit) []log.Commit { return commits[:len(commits)-1] })
	require.ErrorIs(t, r.run(time.Minute), log.ErrLost)
}

func TestAnAnswerIsFilledOnceUntilWhatItReadChanges(t *testing.T) {
	r := newRig(t)
	r.open("ann")
	r.count("ann")
	var fills atomic.Int64
	cache := projections.NewCache(func(r *projections.Reader, id string) (int, error) {
		fills.Add(1)
		return counts.Get(r, id), nil
	})
	ask := func(want int) {
		var askers sync.WaitGroup
		answers := make([]int, 20)
		for i := range answers {
			askers.Go(func() { answers[i], _ = cache.Get(r.reader(), "ann") })
		}
		askers.Wait()
		for _, answer := range answers {
			require.Equal(t, want, answer)
		}
	}
	ask(1)
	r.open("bo")
	ask(1)
	require.EqualValues(t, 1, fills.Load())
	r.open("ann")
	ask(2)
}

func TestAFillThatOverlapsAChangeIsNotKept(t *testing.T) {
	r := newRig(t)
	overlap := sync.OnceFunc(func() { r.open("ann"); r.count("ann") })
	cache := projections.NewCache(func(reader *projections.Reader, id string) (int, error) {
		defer overlap()
		return counts.Get(reader, id), nil
	})
	for _, want := range []int{0, 1} {
		got, err := cache.Get(r.reader(), "ann")
		require.NoError(t, err)
		require.Equal(t, want, got)
	}
}

func TestTheBloomFilterRegrowsAndNeverTurnsAwayWhatExists(t *testing.T) {
	r := newRig(t)
	known := projections.NewBloom(counted)
	require.True(t, known.Admits(r.reader(), "unknown"), "it has not loaded")
	ctx, cancel := context.WithCancel(t.Context())
	var running sync.WaitGroup
	running.Go(func() { known.Run(ctx, r.views) })
	defer running.Wait()
	defer cancel()

	var all []string
	for batch := range 10 {
		for i := range 2000 {
			all = append(all, fmt.Sprint(batch, "-", i))
		}
		r.open(all[2000*batch:]...)
		require.True(t, known.Admits(r.reader(), all[len(all)-1]))
	}
	r.eventually(func() bool { return !known.Admits(r.reader(), "unknown") })
	admitted, reader := 0, r.reader()
	for _, id := range all {
		require.True(t, known.Admits(reader, id))
		if known.Admits(reader, "no "+id) {
			admitted++
		}
	}
	require.Less(t, admitted, len(all)/500)
}

func TestAReadSeesAllOfARush(t *testing.T) {
	r := newRig(t)
	for want := 300; want <= 1500; want += 300 {
		for range 3 {
			r.open(slices.Repeat([]string{"ann"}, 100)...)
		}
		require.Equal(t, want, r.count("ann"))
	}
}
