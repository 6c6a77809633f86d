package simulation_test

import (
	"fmt"
	"slices"
	"time"

	"github.com/stretchr/testify/require"

	"storyhall/commands"
	"storyhall/commands/catalog"
	"storyhall/events"
	"storyhall/internal/album"
	"storyhall/internal/store"
	"storyhall/projections"
	catalogviews "storyhall/projections/catalog"
)

func init() {
	often(2, withAlbum(func(w *world, tx *commands.Tx, id string) error {
		if w.IntN(2) == 0 {
			as(tx, w.user()) // whose words wait for a moderator
		}
		_, err := catalog.Edit(tx, catalog.EditAlbum{OneAlbum: catalog.OneAlbum{ID: id}, AlbumEdit: events.AlbumEdit{
			Title: new(fmt.Sprint("故事 ", w.IntN(3))), Private: new(w.IntN(8) == 0), Category: new([]string{"", "mystery", "news"}[w.IntN(3)]),
		}})
		return err
	}))
	often(1, func(w *world, tx *commands.Tx) error {
		draft, err := catalog.Create(asAdmin(tx), catalog.CreateAlbum{AlbumDetails: events.AlbumDetails{Title: "草稿"}})
		w.remember("album", draft.ID)
		for i := 0; i < 4 && err == nil; i++ {
			var track catalog.AddedTrack
			track, err = catalog.AddTrack(tx, events.TrackAdded{Album: draft.ID, Title: "回", Audio: events.Audio{URL: "https://example.org/a.mp3", DurationMS: 60_000}})
			w.remember("track", track.ID)
		}
		return err
	})
	often(2, withAlbum(func(w *world, tx *commands.Tx, id string) (err error) {
		switch one := (catalog.OneAlbum{ID: id}); w.IntN(6) {
		case 0:
			return catalog.Delete(tx, one)
		case 1:
			return catalog.DropEdit(tx, one)
		case 2:
			return catalog.Sort(tx, catalog.SortTracks{OneAlbum: one, By: "reverse"})
		case 3:
			invitation, _ := catalog.Invite(tx, one)
			_, err = catalog.Accept(as(tx, w.user()), catalog.AcceptInvitation{Token: commands.Credential(invitation.Token)})
		default:
			_, err = catalog.StartBulkEdit(tx, catalog.EditTracks{OneAlbum: one, BulkEdit: events.BulkEdit{Title: "{n}", ReleaseAt: new(tx.Now.Add(time.Hour)), EveryDays: 1}})
		}
		return err
	}))
	often(3, func(w *world, tx *commands.Tx) (err error) {
		switch one := (catalog.OneTrack{ID: w.pick("track")}); w.IntN(5) {
		case 0:
			return catalog.DeleteTrack(asAdmin(tx), one)
		case 1:
			return catalog.Move(asAdmin(tx), catalog.MoveTrack{OneTrack: one, Number: 1 + w.IntN(5)})
		case 2:
			_, err = catalog.EditTrack(as(tx, w.user()), catalog.ChangeTrack{OneTrack: one, Title: new(fmt.Sprint(w.IntN(3)))})
		default:
			_, err = catalog.EditTrack(asAdmin(tx), catalog.ChangeTrack{
				OneTrack: one, ReleaseAt: new(tx.Now.Add(time.Duration(w.IntN(3)) * time.Hour)), Chapters: new(make([]events.Chapter, w.IntN(2))),
			})
		}
		return err
	})
	often(1, func(w *world, tx *commands.Tx) error {
		if w.IntN(2) == 0 {
			return catalog.Apply(as(tx, w.user()), catalog.Application{Pitch: "故事"})
		}
		return catalog.Approve(asAdmin(tx), catalog.Applicant{ID: w.user()})
	})
	checks = append(checks, albumsAgreeWithTheirTracks)
}

func albumsAgreeWithTheirTracks(w *world, r *projections.Reader) {
	listed := slices.Collect(catalogviews.Listed.All(r, ""))
	for _, id := range w.known["album"] {
		a := catalogviews.Albums.Get(r, id)
		var released []string
		count, unclippable := 0, 0
		for member := range catalogviews.AllTracks.All(r, id) {
			track := catalogviews.Tracks.Get(r, store.ID(member))
			count++
			require.Equal(w.t, count, track.Number)
			if track.Status == album.Published {
				released = append(released, member)
			}
			if !track.Clippable() {
				unclippable++
			}
		}
		require.Equal(w.t, released, slices.Collect(catalogviews.TrackList.All(r, id)))
		require.Equal(w.t, []int{count, len(released), unclippable}, []int{a.AllTracks, a.Tracks, a.Unclippable})
		require.Equal(w.t, a.Listed(), slices.Contains(listed, store.RankTime(a.PublishedAt, id)))
	}
}
