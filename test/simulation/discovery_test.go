package simulation_test

import (
	"context"
	"slices"
	"time"

	"github.com/stretchr/testify/require"

	"storyhall/commands"
	"storyhall/commands/discovery"
	"storyhall/internal/searches"
	"storyhall/internal/store"
	"storyhall/projections"
	catalogviews "storyhall/projections/catalog"
	discoveryviews "storyhall/projections/discovery"
	"storyhall/projections/search"
)

func init() {
	often(1, func(w *world, tx *commands.Tx) error {
		promoted, err := discovery.Promote(asAdmin(tx), discovery.NewPromotion{Album: w.pick("album"), Ends: tx.Now.Add(time.Hour)})
		if err == nil && w.IntN(3) == 0 {
			err = discovery.Cancel(tx, discovery.OnePromotion{ID: promoted.ID})
		}
		return err
	})
	often(1, func(w *world, tx *commands.Tx) error {
		user := w.user()
		if w.IntN(4) == 0 {
			return discovery.Clear(as(tx, user), struct{}{})
		}
		return discovery.Note(tx, []searches.Signal{{User: user, Searches: []searches.Search{{Text: "故事", At: tx.Now}}}})
	})

	checks = append(checks, func(w *world, r *projections.Reader) {
		index := new(search.Memory)
		require.NoError(w.t, search.Follow(w.views, discoveryviews.Albums("search", true), index).Rebuild(context.Background()))
		found, err := index.Find(context.Background(), search.Request{Limit: 1000})
		require.NoError(w.t, err)
		require.Len(w.t, found.Hits, len(slices.Collect(catalogviews.Listed.All(r, ""))))
		for member := range catalogviews.Listed.All(r, "") {
			require.True(w.t, slices.ContainsFunc(found.Hits, func(h search.Hit) bool { return h.ID == store.ID(member) }), "the index lacks a listed album")
		}
	})
}
