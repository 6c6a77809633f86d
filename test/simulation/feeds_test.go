package simulation_test

import (
	"fmt"

	"github.com/stretchr/testify/require"

	"storyhall/commands"
	"storyhall/commands/feeds"
	"storyhall/commands/imports"
	"storyhall/events"
	"storyhall/internal/source"
	"storyhall/internal/store"
	"storyhall/internal/tally"
	"storyhall/projections"
	"storyhall/projections/catalog"
	feedviews "storyhall/projections/feeds"
)

func init() {
	often(1, func(w *world, tx *commands.Tx) error {
		a := source.Album{Title: fmt.Sprint("Podcast ", w.IntN(2)), Podcast: &events.Podcast{Episodic: true}}
		for n := range 5 {
			if key := fmt.Sprint(n); w.IntN(2) == 0 {
				a.Tracks = append(a.Tracks, source.Track{Key: key, GUID: key, Audio: "https://old.example/" + key + ".mp3"})
			}
		}
		_, err := imports.Import(asAdmin(tx), source.Batch{Albums: []source.Album{a}, Link: true, Publish: w.IntN(2) == 0})
		return err
	})
	often(1, func(w *world, tx *commands.Tx) (err error) {
		switch as(tx, fmt.Sprint("subscriber", w.IntN(2))); w.IntN(3) {
		case 0:
			_, err = feeds.Open(tx, struct{}{})
		case 1:
			err = feeds.Revoke(tx, struct{}{})
		default:
			total := events.Downloads{Album: "counted", Track: fmt.Sprint("track", w.IntN(2)), Count: w.IntN(20)}
			err = feeds.Count(tx, []tally.Totals{{Tally: fmt.Sprint("tally", w.IntN(2)), Day: "2027-01-02", Tracks: []events.Downloads{total}}})
		}
		return err
	})
	checks = append(checks, func(w *world, r *projections.Reader) {
		seen := map[string]bool{}
		for id := range catalog.Studio.All(r, "admin") {
			if a := catalog.Albums.Get(r, id); a.Source != "" {
				require.False(w.t, seen[a.Source], "an album was imported twice")
				seen[a.Source] = true
				for member := range catalog.AllTracks.All(r, id) {
					key := id + catalog.Tracks.Get(r, store.ID(member)).Source
					require.False(w.t, key != id && seen[key], "a track was imported twice")
					seen[key] = true
				}
			}
		}
		downloads := func(id string) int { return feedviews.Downloads.Get(r, id) }
		require.Equal(w.t, downloads("counted"), downloads("track0")+downloads("track1"))
	})
}
