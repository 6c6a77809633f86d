package simulation_test

import (
	"storyhall/commands"
	"storyhall/commands/catalog"
	"storyhall/events"
	"storyhall/internal/access"
	"storyhall/internal/terms"
)

func asAdmin(tx *commands.Tx) *commands.Tx { return as(tx, "admin", access.Administrator) }

// withAlbum makes a move of what an administrator does to an album that exists.
func withAlbum(do func(w *world, tx *commands.Tx, id string) error) move {
	return func(w *world, tx *commands.Tx) error {
		if id := w.pick("album"); catalog.Albums.Has(tx, id) {
			return do(w, asAdmin(tx), id)
		}
		return nil
	}
}

func init() {
	often(3, func(w *world, tx *commands.Tx) error {
		album, err := catalog.Create(asAdmin(tx), catalog.CreateAlbum{
			AlbumDetails: events.AlbumDetails{Title: "故事"},
			Terms:        terms.Terms{Access: terms.Paid, Price: 1 + w.Int64N(2000), DiscountPercent: w.IntN(101)},
		})
		if err == nil {
			w.remember("album", album.ID)
			_, err = catalog.Publish(tx, catalog.OneAlbum{ID: album.ID})
		}
		return err
	})
	often(2, withAlbum(func(w *world, tx *commands.Tx, id string) error {
		track, err := catalog.AddTrack(tx, events.TrackAdded{Album: id, Title: "一", Audio: events.Audio{Key: "k/audio.mp3", DurationMS: 60_000}})
		w.remember("track", track.ID)
		return err
	}))
	often(2, withAlbum(func(w *world, tx *commands.Tx, id string) (err error) {
		switch album := (catalog.OneAlbum{ID: id}); w.IntN(4) {
		case 0:
			_, err = catalog.TakeDown(tx, catalog.TakeDownAlbum{OneAlbum: album, Reason: "pirated"})
		case 1:
			_, err = catalog.Unpublish(tx, album)
		default:
			_, err = catalog.Publish(tx, album)
		}
		return err
	}))
}
