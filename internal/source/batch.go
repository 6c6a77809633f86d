package source

import (
	"github.com/goccy/go-json"

	"storyhall/internal/natural"
)

// A batch is one command, so its events must fit in a commit with room to spare.
const (
	batchItems = 100
	batchBytes = 192 << 10
)

// Batch is as much of a source as one request imports.
type Batch struct {
	Albums  []Album `json:"albums" maxItems:"100"`
	Link    bool    `json:"link,omitempty" doc:"Leave audio that has a URL where it is, and fetch nothing"`
	Publish bool    `json:"publish,omitempty" doc:"Send albums that are drafts to review"`
}

// Outcome is what became of a batch, or of a file that it wanted.
type Outcome struct {
	Tally
	Wanted  []Wanted `json:"wanted,omitempty" doc:"Send each to POST /albums/{id}/imported-files, in this order"`
	Remarks []Remark `json:"remarks,omitempty"`
	Added   *Added   `json:"added,omitempty"`
}

// Added is a track that a file made, with the numbers in its tags.
type Added struct {
	ID string `json:"id"`
	natural.File
}

// Tally counts what was added, and what was there already.
type Tally struct {
	Albums      int `json:"albums"`
	Tracks      int `json:"tracks"`
	KnownAlbums int `json:"known_albums"`
	KnownTracks int `json:"known_tracks"`
	Copied      int `json:"copied" doc:"Tracks that were linked, and now have their audio here"`
}

// Add adds another tally to this one.
func (t *Tally) Add(more Tally) {
	*t = Tally{t.Albums + more.Albums, t.Tracks + more.Tracks, t.KnownAlbums + more.KnownAlbums, t.KnownTracks + more.KnownTracks, t.Copied + more.Copied}
}

// Part names a file of an album or of a track.
type Part string

// The parts.
const (
	Audio      Part = "audio"
	Cover      Part = "cover"
	Transcript Part = "transcript"
)

// Wanted is the files that an album's cover, or one of its tracks, still needs.
type Wanted struct {
	Album  string          `json:"album_id"`
	Where  string          `json:"where"`
	Files  map[Part]string `json:"files" doc:"The URL or path of each"`
	Track  *Track          `json:"track,omitempty"`
	Before string          `json:"before,omitempty" doc:"The id of the track that it goes before, if not last"`
}

// Batches divides the albums into requests, to be sent in order. An album with many tracks spans several.
func (c Contents) Batches(link, publish bool) (batches []Batch) {
	items, size := batchItems, 0
	// room counts a value into the last batch, or into a new one. It reports whether that is the same batch as before.
	room := func(value any) bool {
		encoded, _ := json.Marshal(value) // it is only text, numbers and times that were parsed
		if items, size = items+1, size+len(encoded); items <= batchItems && size <= batchBytes {
			return true
		}
		batches, items, size = append(batches, Batch{Link: link, Publish: publish}), 1, len(encoded)
		return false
	}
	add := func(a Album) *Album {
		last := &batches[len(batches)-1]
		last.Albums = append(last.Albums, a)
		return &last.Albums[len(last.Albums)-1]
	}
	for _, a := range c.Albums {
		tracks := a.Tracks
		a.Tracks = nil
		room(a)
		part := add(a)
		for _, t := range tracks {
			if !room(t) {
				part.NextKey = t.Key
				part = add(Album{Where: a.Where, ID: a.ID, Title: a.Title, Author: a.Author, FeedGUID: a.FeedGUID, Continued: true})
			}
			part.Tracks = append(part.Tracks, t)
		}
	}
	return batches
}

// Steps is how many albums and tracks the batch has, for a progress bar.
func (b Batch) Steps() (steps int) {
	for _, a := range b.Albums {
		steps += 1 + len(a.Tracks)
	}
	return steps
}
