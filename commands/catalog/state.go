// Package catalog decides about albums, their tracks and their categories.
package catalog

import (
	"net/http"

	"storyhall/commands"
	"storyhall/events"
	"storyhall/internal/access"
	"storyhall/internal/album"
	"storyhall/internal/problem"
	"storyhall/internal/store"
)

// The refusals to change an album or its tracks.
var (
	ErrTakenDown = problem.New(http.StatusConflict, "taken_down", "A moderator has taken this album down.")
	ErrBought    = problem.New(http.StatusConflict, "has_buyers", "Buyers keep what they bought, so this track can't be deleted or put off. You can replace its audio.")
)

var tables = album.NewTables(commands.Schema)

// The state.
var (
	Albums     = tables.Albums
	Tracks     = tables.Tracks
	Categories = tables.Categories
	// TrackList holds each album's released tracks, by number.
	TrackList = tables.TrackList
	// AllTracks holds the others too.
	AllTracks = tables.AllTracks

	imported = store.NewDocs[string](commands.Schema, "imported") // an album by owner/source, a track by album/source
)

func init() {
	commands.Fold(func(s *commands.State, e *events.Event, _ events.AlbumChange) { tables.FoldAlbum(s, e) })
	commands.Fold(func(s *commands.State, e *events.Event, _ events.TrackChange) { tables.FoldTrack(s, e) })
	commands.Fold(func(s *commands.State, _ *events.Event, d events.TracksReordered) { tables.Renumber(s, d) })
	commands.Fold(func(s *commands.State, e *events.Event, d events.AlbumCreated) {
		if d.Source != "" {
			imported.Put(s, d.Owner+"/"+d.Source, e.Subject)
		}
	})
	commands.Fold(func(s *commands.State, e *events.Event, d events.TrackAdded) {
		if d.Source != "" {
			imported.Put(s, d.Album+"/"+d.Source, e.Subject)
		}
	})
}

// ImportedAlbum returns the album that an owner has imported from a source, unless it was deleted.
func ImportedAlbum(tx *commands.Tx, owner, source string) (id string, found bool) {
	id, found = imported.Find(tx, owner+"/"+source)
	return id, found && Albums.Has(tx, id)
}

// ImportedTrack returns the track that an album has from a source, unless it was deleted.
func ImportedTrack(tx *commands.Tx, album, source string) (id string, found bool) {
	id, found = imported.Find(tx, album+"/"+source)
	return id, found && Tracks.Has(tx, id)
}

// The rules of who may change the album or the track that a route names. Administrators pass them all.
var (
	AlbumOwner = commands.OwnerOf("album", func(tx *commands.Tx, id string) (string, error) {
		a, found := Albums.Find(tx, id)
		if !found {
			return "", album.ErrNoSuchAlbum
		}
		return a.Owner, nil
	})
	AlbumEditor = commands.Rule{Name: "owner or editor of the album", Least: access.Listener, Check: mayEdit}
	TrackEditor = commands.Rule{Name: "owner or editor of the track's album", Least: access.Listener, Check: func(tx *commands.Tx, id string) error {
		t, found := Tracks.Find(tx, id)
		if !found {
			return album.ErrNoSuchTrack
		}
		return mayEdit(tx, t.Album)
	}}
)

func mayEdit(tx *commands.Tx, id string) error {
	a, found := Albums.Find(tx, id)
	switch {
	case !found:
		return album.ErrNoSuchAlbum
	case !a.EditedBy(tx.Actor):
		return access.ErrForbidden.Withf("That album is not yours.")
	}
	return nil
}

// openAlbum returns an album that may still change.
func openAlbum(tx *commands.Tx, id string) (album.Album, error) {
	a, found := Albums.Find(tx, id)
	switch {
	case !found:
		return a, album.ErrNoSuchAlbum
	case a.Status == album.Removed:
		return a, ErrTakenDown
	}
	return a, nil
}

// openTrack returns a track that may still change, and its album.
func openTrack(tx *commands.Tx, id string) (album.Track, album.Album, error) {
	t, found := Tracks.Find(tx, id)
	if !found {
		return t, album.Album{}, album.ErrNoSuchTrack
	}
	a, err := openAlbum(tx, t.Album)
	return t, a, err
}
