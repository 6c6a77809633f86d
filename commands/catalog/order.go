package catalog

import (
	"cmp"
	"slices"

	"storyhall/commands"
	"storyhall/events"
	"storyhall/internal/album"
	"storyhall/internal/natural"
	"storyhall/internal/problem"
)

// MoveTrack gives a track another number. Those between make room.
type MoveTrack struct {
	OneTrack
	Number int `json:"number" minimum:"1" maximum:"100000" doc:"Past the end means the end"`
}

// Move decides MoveTrack. It costs the distance of the move, whatever the album's length.
func Move(tx *commands.Tx, c MoveTrack) error {
	t, a, err := openTrack(tx, c.ID)
	switch to := min(c.Number, a.AllTracks); {
	case err != nil:
	case to < t.Number:
		renumber(tx, t.Album, to, append([]string{c.ID}, tables.Span(tx, t.Album, to, t.Number-1)...))
	case to > t.Number:
		renumber(tx, t.Album, t.Number, append(tables.Span(tx, t.Album, t.Number+1, to), c.ID))
	}
	return err
}

// OrderTracks puts a run of an album's tracks in a new order.
type OrderTracks struct {
	OneAlbum
	From   int      `json:"from,omitempty" minimum:"1" maximum:"100000" doc:"The number at which the run starts; 1 by default"`
	Tracks []string `json:"track_ids" minItems:"1" maxItems:"10000"`
}

// Reorder decides OrderTracks.
func Reorder(tx *commands.Tx, c OrderTracks) error {
	if _, err := openAlbum(tx, c.ID); err != nil {
		return err
	}
	from := cmp.Or(c.From, 1)
	run := tables.Span(tx, c.ID, from, from+len(c.Tracks)-1)
	if slices.Sort(run); !slices.Equal(run, slices.Sorted(slices.Values(c.Tracks))) {
		return problem.ErrInvalid.Withf("Name each of the tracks %d to %d once.", from, from+len(c.Tracks)-1)
	}
	renumber(tx, c.ID, from, c.Tracks)
	return nil
}

// SortTracks sorts all of an album's tracks.
type SortTracks struct {
	OneAlbum
	By string `json:"by" enum:"title,date,episode,reverse" doc:"Titles sort as people count: 2 before 10, 第二章 before 第十章"`
}

// Sort decides SortTracks.
func Sort(tx *commands.Tx, c SortTracks) error {
	a, err := openAlbum(tx, c.ID)
	if err != nil {
		return err
	}
	ids := tables.Span(tx, c.ID, 1, a.AllTracks)
	tracks := make(map[string]*album.Track, len(ids))
	for _, id := range ids {
		t := Tracks.Get(tx, id).Latest()
		if c.By == "title" {
			t.Title = natural.Key(t.Title)
		}
		tracks[id] = &t
	}
	slices.SortStableFunc(ids, func(x, y string) int { return compareTracks(c.By, tracks[x], tracks[y]) })
	renumber(tx, c.ID, 1, ids)
	return nil
}

func compareTracks(by string, a, b *album.Track) int {
	switch by {
	case "title":
		return cmp.Compare(a.Title, b.Title)
	case "episode":
		return cmp.Or(cmp.Compare(a.Season, b.Season), cmp.Compare(a.Episode, b.Episode))
	case "reverse":
		return cmp.Compare(b.Number, a.Number)
	}
	if a.Date().IsZero() != b.Date().IsZero() { // what is not out yet comes last
		return b.Date().Compare(a.Date())
	}
	return a.Date().Compare(b.Date())
}

// renumber logs only the part of a new order that moves anything.
func renumber(tx *commands.Tx, id string, from int, tracks []string) {
	for len(tracks) > 0 && Tracks.Get(tx, tracks[0]).Number == from {
		from, tracks = from+1, tracks[1:]
	}
	if len(tracks) > 0 {
		tx.Emit(id, events.TracksReordered{From: from, Tracks: tracks})
	}
}
