package history

import (
	"bytes"
	"context"
	"iter"
	"log/slog"
	"math/rand/v2"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"storyhall/events"
	"storyhall/events/log"
	"storyhall/events/log/logtest"
	"storyhall/internal/ids"
	"storyhall/internal/ledger"
	"storyhall/internal/store/storetest"
)

type countedLog struct {
	logtest.Memory
	commitsRead atomic.Uint64
}

func (l *countedLog) Read(ctx context.Context, after, through log.Checkpoint) iter.Seq2[log.Commit, error] {
	l.commitsRead.Add(through.Commit - after.Commit)
	return l.Memory.Read(ctx, after, through)
}

// shop is a log in which a few users move money for many orders.
type shop struct {
	*Index
	log    *countedLog
	all    []*events.Event
	users  []string
	orders []string
}

var opening = time.Date(2027, 1, 1, 0, 0, 0, 0, time.UTC)

func newShop(t *testing.T, commits int) *shop {
	s, random := &shop{log: new(countedLog)}, rand.New(rand.NewPCG(1, 2))
	s.Index = &Index{Feed: &events.Feed{Log: s.log}, Store: new(storetest.Map), Logger: slog.New(slog.DiscardHandler)}
	for range 40 {
		s.users = append(s.users, ids.New(time.Now()))
	}
	at := log.Checkpoint{Log: "log"}
	for range commits {
		var body bytes.Buffer
		s.orders = append(s.orders, ids.New(time.Now()))
		for range 1 + random.IntN(2) {
			order := s.orders[len(s.orders)-1-random.IntN(min(len(s.orders), 3000))*random.IntN(2)]
			e := events.New(order+[]string{"", "p1"}[random.IntN(2)], events.WalletDebited{
				Transfer: ledger.Move(1, ledger.Wallet.Of(s.users[random.IntN(len(s.users))]), ledger.Clearing),
			})
			e.Position, e.Actor = uint64(len(s.all)+1), s.users[random.IntN(len(s.users))]
			e.Time = opening.Add(time.Duration(len(s.orders)) * time.Hour)
			if len(s.orders) == 4000 { // a clock that was set back
				e.Time = opening
			}
			s.all = append(s.all, e)
			require.NoError(t, events.NewEncoder(&body).Encode(e))
		}
		c := at.Next(body.Bytes())
		require.NoError(t, s.log.Append(t.Context(), c))
		at = c.Checkpoint
	}
	s.Feed.Head.Set(at.Position)
	return s
}

func (s *shop) index(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	var running sync.WaitGroup
	running.Go(func() { _ = s.Run(ctx) })
	t.Cleanup(func() { cancel(); running.Wait() })
	require.NoError(t, s.reached.Wait(ctx, s.Feed.Head.Get()))
}

func (s *shop) finds(t *testing.T, f Filter, chosen func(*events.Event) bool) {
	t.Helper()
	var want, forwards, backwards []uint64
	for _, e := range s.all {
		if chosen(e) {
			want = append(want, e.Position)
		}
	}
	end, err := s.All(t.Context(), f, func(line []byte) error {
		e, err := events.Decode(line)
		forwards = append(forwards, e.Position)
		return err
	})
	require.NoError(t, err)
	require.EqualValues(t, len(s.all), end.Position)
	require.Equal(t, want, forwards)
	for before, limit := uint64(0), 1+len(want)/3; ; before = backwards[len(backwards)-1] {
		page, err := s.Latest(t.Context(), f, before, limit)
		require.NoError(t, err)
		for _, e := range page {
			backwards = append(backwards, e.Position)
		}
		if len(page) < limit {
			break
		}
	}
	slices.Reverse(backwards)
	require.Equal(t, want, backwards)
}

func TestTheIndexFindsWhatAScanFinds(t *testing.T) {
	s := newShop(t, 4500)
	user := s.users[0]
	pays := func(e *events.Event) bool {
		return e.Data.(events.WalletDebited).Legs[0].Account == ledger.Wallet.Of(user)
	}
	check := func() {
		s.finds(t, Filter{ID: user}, func(e *events.Event) bool { return pays(e) || e.Actor == user })
		s.finds(t, Filter{ID: user, Role: Account}, pays)
		s.finds(t, Filter{ID: user, Role: Actor}, func(e *events.Event) bool { return e.Actor == user })
		s.finds(t, Filter{ID: user, Role: Subject}, func(*events.Event) bool { return false })
		for _, n := range []int{0, 2047, 2048, 4095, 4499} {
			for _, id := range []string{s.orders[n], s.orders[n] + "p1"} {
				s.finds(t, Filter{ID: id}, func(e *events.Event) bool { return strings.HasPrefix(e.Subject, id) })
			}
		}
	}
	s.finds(t, Filter{ID: user, Role: Account}, pays) // with nothing indexed
	s.index(t)
	check()
	s.finds(t, Filter{ID: "p1\""}, func(e *events.Event) bool { return len(e.Subject) > ids.Len })

	require.NoError(t, s.Rebuild(t.Context()))
	s.log.commitsRead.Store(0)
	_, err := s.Latest(t.Context(), Filter{ID: s.orders[100]}, 0, 100)
	require.NoError(t, err)
	require.Less(t, s.log.commitsRead.Load(), uint64(4500-2*chapterPages*pageCommits+20*pageCommits))
}

func TestAPeriodIsReadWithoutTheChaptersOutsideIt(t *testing.T) {
	s := newShop(t, 6500)
	commitsRead := func(fromHour, untilHour time.Duration) uint64 {
		from, until := opening.Add(fromHour*time.Hour), opening.Add(untilHour*time.Hour)
		var want, got []uint64
		note := func(positions *[]uint64, e *events.Event) {
			if !e.Time.Before(from) && e.Time.Before(until) {
				*positions = append(*positions, e.Position)
			}
		}
		for _, e := range s.all {
			note(&want, e)
		}
		s.log.commitsRead.Store(0)
		require.NoError(t, s.Around(t.Context(), from, until, func(e *events.Event) { note(&got, e) }))
		require.Equal(t, want, got)
		return s.log.commitsRead.Load()
	}
	require.EqualValues(t, 6500, commitsRead(10, 20))
	s.index(t)
	const chapter = chapterPages * pageCommits
	const open = 6500 % chapter
	require.EqualValues(t, open, commitsRead(-20, -10))
	require.EqualValues(t, open+2*chapter, commitsRead(0, 20))
	require.EqualValues(t, open+2*chapter, commitsRead(4096, 4098))
	require.EqualValues(t, open+chapter, commitsRead(5000, 7000))
}

func TestAnIndexOfAnotherLogIsBuiltAgain(t *testing.T) {
	other, s := newShop(t, 2100), newShop(t, 2100)
	other.index(t)
	s.Store = other.Store
	s.index(t)
	s.finds(t, Filter{ID: s.orders[7]}, func(e *events.Event) bool { return strings.HasPrefix(e.Subject, s.orders[7]) })
}
