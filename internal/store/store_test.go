package store_test

import (
	"log/slog"
	"maps"
	"math/rand/v2"
	"slices"
	"strconv"
	"testing"

	"github.com/stretchr/testify/require"

	"storyhall/internal/store"
	"storyhall/internal/store/storetest"
)

func openPebble(t *testing.T) store.Store {
	s, err := store.OpenPebble(t.TempDir(), slog.New(slog.DiscardHandler))
	require.NoError(t, err)
	t.Cleanup(func() { require.NoError(t, s.Close()) })
	return s
}

func TestPebble(t *testing.T) { storetest.Run(t, openPebble) }

func TestMap(t *testing.T) {
	storetest.Run(t, func(*testing.T) store.Store { return new(storetest.Map) })
}

func TestABatchBehavesLikeAMap(t *testing.T) {
	schema := &store.Schema{Name: "test"}
	counts, ids := store.NewDocs[int](schema, "count"), store.NewSets(schema, "ids")
	b, err := store.Open(t.Context(), openPebble(t), schema, "test")
	require.NoError(t, err)

	random := rand.New(rand.NewPCG(1, 2))
	model, committed := map[string]int{}, map[string]int{}
	for range 3000 {
		switch id := strconv.Itoa(random.IntN(20)); random.IntN(8) {
		case 0:
			_, err := b.Commit(b.At().Next([]byte("{}\n")).Checkpoint)
			require.NoError(t, err)
			committed = maps.Clone(model)
		case 1:
			b.Discard()
			model = maps.Clone(committed)
		case 2, 3:
			counts.Delete(b, id)
			ids.Remove(b, "", id)
			delete(model, id)
		default:
			*counts.Edit(b, id)++
			ids.Add(b, "", id)
			model[id]++
		}
		want := slices.Sorted(maps.Keys(model))
		require.Equal(t, want, slices.Collect(ids.All(b, "")))
		for _, id := range want {
			require.Equal(t, model[id], counts.Get(b, id))
		}
		if len(want) > 3 {
			require.Equal(t, []string{want[2], want[1]}, ids.Range(b, "", store.Range{After: want[3], Descending: true, Limit: 2}))
		}
	}
}

func TestRanksSortAsNumbers(t *testing.T) {
	members := []string{store.Rank(-5, "z"), store.Rank(0, "y"), store.Rank(9, "x"), store.Rank(10, "a:b")}
	require.True(t, slices.IsSorted(members))
	require.Equal(t, "a:b", store.ID(members[3]))
	require.Equal(t, "plain", store.ID("plain"))
}
