package album

import (
	"slices"

	"storyhall/events"
	"storyhall/internal/store"
)

// Tables are the documents and sets that the state and the views both keep.
type Tables struct {
	Albums store.Docs[Album]
	Tracks store.Docs[Track]
	// AllTracks and TrackList hold each album's tracks by number: all of them, and those that are released.
	AllTracks, TrackList store.Sets
	// Filed holds the albums, listed or not, that are directly in each category.
	Filed store.Sets
	// Studio holds the albums that each user owns or edits.
	Studio store.Sets
	Categories
}

// NewTables declares the tables in a schema.
func NewTables(s *store.Schema) Tables {
	return Tables{
		store.NewDocs[Album](s, "album"), store.NewDocs[Track](s, "track"),
		store.NewSets(s, "all-tracks"), store.NewSets(s, "track-list"), store.NewSets(s, "filed"), store.NewSets(s, "studio"),
		Categories{store.NewDocs[events.Category](s, "category"), store.NewSets(s, "subcategories")},
	}
}

// Folder is the state or a view, while an event is applied to it.
type Folder interface {
	store.Reader
	store.Writer
}

// FoldAlbum applies an events.AlbumChange.
func (ts Tables) FoldAlbum(w Folder, e *events.Event) {
	a := ts.Albums.Edit(w, e.Subject)
	ts.file(w, e.Subject, a, store.Sets.Remove)
	if _, deleted := e.Data.(events.AlbumDeleted); deleted {
		for _, member := range slices.Collect(ts.AllTracks.All(w, e.Subject)) {
			ts.list(w, store.ID(member), ts.Tracks.Get(w, store.ID(member)), store.Sets.Remove)
			ts.Tracks.Delete(w, store.ID(member))
		}
		ts.Albums.Delete(w, e.Subject)
		return
	}
	a.Apply(e)
	ts.file(w, e.Subject, a, store.Sets.Add)
}

// SetChange is store.Sets.Add or store.Sets.Remove.
type SetChange func(s store.Sets, w store.Writer, owner, member string)

func (ts Tables) file(w Folder, id string, a *Album, change SetChange) {
	if a.Category != "" {
		change(ts.Filed, w, a.Category, id)
	}
	if a.Owner != "" {
		change(ts.Studio, w, a.Owner, id)
	}
	for _, editor := range a.Editors {
		change(ts.Studio, w, editor, id)
	}
}

// FoldTrack applies an events.TrackChange. Only a deletion touches other tracks.
func (ts Tables) FoldTrack(w Folder, e *events.Event) {
	t := ts.Tracks.Edit(w, e.Subject)
	wasReleased, wasUnclippable := t.Status == Published, t.Status != "" && !t.Clippable()
	t.apply(e)
	switch e.Data.(type) {
	case events.TrackAdded:
		a := ts.Albums.Edit(w, t.Album)
		a.AllTracks++
		t.Number = a.AllTracks
		ts.list(w, e.Subject, *t, store.Sets.Add)
	case events.TrackDeleted:
		a := ts.Albums.Edit(w, t.Album)
		later := ts.Span(w, t.Album, t.Number+1, a.AllTracks)
		ts.list(w, e.Subject, *t, store.Sets.Remove)
		ts.Renumber(w, events.TracksReordered{From: t.Number, Tracks: later})
		ts.Tracks.Delete(w, e.Subject)
		a.AllTracks--
		t.Status = Removed
	}
	switch unclippable := t.Status != Removed && !t.Clippable(); {
	case unclippable && !wasUnclippable:
		ts.Albums.Edit(w, t.Album).Unclippable++
	case !unclippable && wasUnclippable:
		ts.Albums.Edit(w, t.Album).Unclippable--
	}
	switch member := store.Rank(t.Number, e.Subject); {
	case !wasReleased && t.Status == Published:
		a := ts.Albums.Edit(w, t.Album)
		a.Tracks, a.ReleasedAt = a.Tracks+1, e.Time
		ts.TrackList.Add(w, t.Album, member)
	case wasReleased && t.Status != Published:
		ts.Albums.Edit(w, t.Album).Tracks--
		ts.TrackList.Remove(w, t.Album, member)
	}
}

// Renumber applies a new order.
func (ts Tables) Renumber(w Folder, d events.TracksReordered) {
	for i, id := range d.Tracks {
		if ts.Tracks.Get(w, id).Number != d.From+i {
			t := ts.Tracks.Edit(w, id)
			ts.list(w, id, *t, store.Sets.Remove)
			t.Number = d.From + i
			ts.list(w, id, *t, store.Sets.Add)
		}
	}
}

func (ts Tables) list(w Folder, id string, t Track, change SetChange) {
	change(ts.AllTracks, w, t.Album, store.Rank(t.Number, id))
	if t.Status == Published {
		change(ts.TrackList, w, t.Album, store.Rank(t.Number, id))
	}
}

// Span returns the ids of an album's tracks with the numbers from first to last.
func (ts Tables) Span(r store.Reader, album string, first, last int) []string {
	if last < first {
		return nil
	}
	members := ts.AllTracks.Range(r, album, store.Range{After: store.Rank(first, ""), Limit: last - first + 1})
	ids := make([]string, len(members))
	for i, member := range members {
		ids[i] = store.ID(member)
	}
	return ids
}
