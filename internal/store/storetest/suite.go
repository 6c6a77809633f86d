// Package storetest holds the conformance suite for stores.
package storetest

import (
	"testing"

	"github.com/stretchr/testify/require"

	"storyhall/events/log"
	"storyhall/internal/store"
)

// Run checks the contract of store.Store. Each call of open gives an empty store.
func Run(t *testing.T, open func(*testing.T) store.Store) {
	var start log.Checkpoint
	first := log.Checkpoint{Log: "test"}.Next([]byte("{}\n")).Checkpoint
	second := first.Next([]byte("{}\n")).Checkpoint
	filled := func(t *testing.T) store.Store {
		s := open(t)
		for _, space := range []string{"a", "ab"} {
			require.NoError(t, s.Apply(t.Context(), space, start, first, []store.Change{
				{Key: "doc/1", Value: []byte(space)}, {Key: "doc/2", Value: []byte("two")}, {Key: "set/10", Member: "other"},
				{Key: "set/1", Member: "b"}, {Key: "set/1", Member: "a"}, {Key: "set/1", Member: "ba"}, {Key: "set/1", Member: "书"},
			}))
		}
		return s
	}
	expect := func(t *testing.T, s store.Store, space string, at log.Checkpoint, doc string, members ...string) {
		t.Helper()
		gotAt, err := s.Checkpoint(t.Context(), space)
		require.NoError(t, err)
		gotDoc, err := s.Get(t.Context(), space, "doc/1")
		require.NoError(t, err)
		gotMembers, err := s.Members(t.Context(), space, "set/1", store.Range{Limit: 10})
		require.NoError(t, err)
		require.Equal(t, at, gotAt)
		require.Equal(t, doc, string(gotDoc))
		require.Equal(t, members, append([]string(nil), gotMembers...))
	}

	t.Run("changes move with the checkpoint, in their own space", func(t *testing.T) {
		s := filled(t)
		require.NoError(t, s.Apply(t.Context(), "a", first, second, []store.Change{{Key: "doc/1", Delete: true}, {Key: "set/1", Member: "b", Delete: true}}))
		expect(t, s, "a", second, "", "a", "ba", "书")
		expect(t, s, "ab", first, "ab", "a", "b", "ba", "书")
	})
	t.Run("changes from a stale checkpoint are refused whole", func(t *testing.T) {
		s := filled(t)
		require.ErrorIs(t, s.Apply(t.Context(), "a", start, first, []store.Change{{Key: "doc/1", Value: []byte("twice")}}), store.ErrMoved)
		expect(t, s, "a", first, "a", "a", "b", "ba", "书")
	})
	t.Run("a dropped space starts anew and leaves the others", func(t *testing.T) {
		s := filled(t)
		require.NoError(t, s.Drop(t.Context(), "a"))
		expect(t, s, "a", start, "")
		expect(t, s, "ab", first, "ab", "a", "b", "ba", "书")
	})
	t.Run("ranges run both ways from past any member", func(t *testing.T) {
		s := filled(t)
		for r, want := range map[store.Range][]string{
			{Limit: 2}:                                {"a", "b"},
			{Limit: 9, After: "b"}:                    {"ba", "书"},
			{Limit: 9, After: "az"}:                   {"b", "ba", "书"},
			{Limit: 2, Descending: true}:              {"书", "ba"},
			{Limit: 9, Descending: true, After: "ba"}: {"b", "a"},
		} {
			got, err := s.Members(t.Context(), "a", "set/1", r)
			require.NoError(t, err)
			require.Equal(t, want, got, "%+v", r)
		}
	})
}
