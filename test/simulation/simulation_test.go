// Package simulation_test plays random histories from seeds: commands of every area, in shared commits, among failed and
// ambiguous appends, crashes and jumps of the clock. Each area adds its moves and its checks in a file of its own.
package simulation_test

import (
	"context"
	"flag"
	"fmt"
	"log/slog"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"storyhall/commands"
	"storyhall/commands/commandstest"
	"storyhall/events/log/logtest"
	"storyhall/internal/access"
	"storyhall/internal/problem"
	"storyhall/internal/store/storetest"
	"storyhall/projections"
	"storyhall/projections/audit"
	_ "storyhall/readapi" // every projection
	"storyhall/sagas"
)

var seeds = flag.Uint64("seeds", 40, "how many histories to play")

const turns = 60

// A move is a decision that picks its own actor and input. Any refusal is fine; any other error fails the test.
type move func(w *world, tx *commands.Tx) error

var (
	moves []move
	// interludes run between commits, as the outside world does.
	interludes []func(w *world)
	// endings run at the end, to let what is under way settle.
	endings []func(w *world)
	// checks run after the endings, on the views.
	checks []func(w *world, r *projections.Reader)
)

func often(weight int, m move) { moves = append(moves, slices.Repeat([]move{m}, weight)...) }

type world struct {
	*commandstest.Story
	*rand.Rand
	t *testing.T
	// known holds the ids, and other strings, that moves have left for later moves, by kind.
	known map[string][]string

	views                  *projections.Views
	viewStore              *storetest.Map
	stopViews              func()
	olderState, olderViews *storetest.Map
}

func (w *world) remember(kind, id string) { w.known[kind] = append(w.known[kind], id) }

// pick returns something that was remembered, mostly of late, or nothing.
func (w *world) pick(kind string) string {
	all := w.known[kind]
	if len(all) == 0 {
		return ""
	}
	return all[len(all)-1-w.IntN(1+w.IntN(len(all)))]
}

// as has the command come from a user.
func as(tx *commands.Tx, user string, roles ...access.Role) *commands.Tx {
	tx.Actor = access.Actor{ID: user, Roles: roles}
	return tx
}

func TestRandomHistories(t *testing.T) {
	const batch = 50 // a test keeps its parallel subtests, and so their worlds, in memory until it ends
	for first := uint64(0); first < *seeds; first += batch {
		t.Run(fmt.Sprint("from ", first), func(t *testing.T) {
			for seed := first; seed < min(first+batch, *seeds); seed++ {
				t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
					t.Parallel()
					w := newWorld(t, seed)
					for range turns {
						w.turn()
					}
					w.finish()
				})
			}
		})
	}
}

func newWorld(t *testing.T, seed uint64) *world {
	w := &world{
		Story: commandstest.With(t, sagas.All), Rand: rand.New(rand.NewPCG(seed, 0)), t: t, known: map[string][]string{},
		olderState: new(storetest.Map), olderViews: new(storetest.Map),
	}
	faults := rand.New(rand.NewPCG(seed, 1))
	inARow := 0
	w.Log.Inject(func() logtest.Fault {
		if inARow++; inARow > 2 || faults.IntN(8) > 0 {
			inARow = 0
			return logtest.NoFault
		}
		return logtest.Dropped + logtest.Fault(faults.IntN(2))
	})
	w.startViews(new(storetest.Map))
	t.Cleanup(func() { w.stopViews() })
	signUpEveryone(w)
	return w
}

func (w *world) turn() {
	switch w.IntN(16) {
	case 0:
		w.olderState, w.olderViews = w.State.Clone(), w.viewStore.Clone()
	case 1: // a power cut takes the derived stores back
		w.stopViews()
		w.Restart(w.olderState.Clone())
		w.startViews(w.olderViews.Clone())
	case 2, 3:
		w.After([]time.Duration{time.Second, time.Minute, 20 * time.Minute, 2 * time.Hour, 40 * 24 * time.Hour, -time.Minute}[w.IntN(6)])
	default:
		w.commitSome()
	}
	for _, interlude := range interludes {
		interlude(w)
	}
}

// commitSome has several moves share one commit, by holding the writer until all are queued.
func (w *world) commitSome() {
	queued := make(chan struct{})
	waits := []func() (uint64, error){w.Writer.Submit(func(*commands.Tx) error { <-queued; return nil })}
	for range 1 + w.IntN(6) {
		m := moves[w.IntN(len(moves))]
		waits = append(waits, w.Writer.Submit(func(tx *commands.Tx) error { return m(w, tx) }))
	}
	close(queued)
	for _, wait := range waits {
		if _, err := wait(); problem.From(err) == nil {
			require.NoError(w.t, err)
		}
	}
}

func (w *world) startViews(s *storetest.Map) {
	views, err := projections.Open(w.t.Context(), projections.Config{
		Feed: w.Writer.Feed, Store: s, Vault: w.Writer.Vault, Logger: slog.New(slog.NewTextHandler(w.t.Output(), nil)),
		Patience: time.Minute, CacheBytes: 1 << 20,
	})
	require.NoError(w.t, err)
	ctx, cancel := context.WithCancel(context.Background())
	stopped := make(chan error, 1)
	go func() { stopped <- views.Run(ctx); close(stopped) }()
	w.views, w.viewStore, w.stopViews = views, s, func() { cancel(); require.NoError(w.t, <-stopped) }
}

func (w *world) finish() {
	t := w.t
	for _, end := range endings {
		end(w)
	}
	report, err := audit.Run(t.Context(), w.Log, w.Now())
	require.NoError(t, err)
	require.Empty(t, report.Findings)

	require.NoError(t, w.views.Ready(t.Context()))
	r := w.views.Reader(t.Context(), 0)
	for _, check := range checks {
		check(w, r)
	}
	require.NoError(t, r.Err())

	w.stopViews()
	require.NoError(t, w.Stop())
	liveState, liveViews := w.State.Contents(), w.viewStore.Contents()
	config := w.Writer.Config
	replayedState := new(storetest.Map)
	config.Store = replayedState
	_, err = commands.Open(t.Context(), config)
	require.NoError(t, err)
	same(t, liveState, replayedState.Contents())

	w.startViews(new(storetest.Map))
	require.NoError(t, w.views.Ready(t.Context()))
	same(t, liveViews, w.viewStore.Contents())
}

func same(t *testing.T, live, replayed map[string]map[string]string) {
	t.Helper()
	require.Len(t, replayed, len(live))
	for space, entries := range live {
		for key, value := range entries {
			again, found := replayed[space][key]
			require.True(t, found, "the replay of %s lacks %q", space, key)
			require.Equal(t, value, again, "%s %q", space, key)
		}
		require.Equal(t, len(entries), len(replayed[space]), "the replay of %s has more", space)
	}
}
