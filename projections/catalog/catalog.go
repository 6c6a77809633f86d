// Package catalog is the views of albums, tracks and categories.
package catalog

import (
	"path"

	"storyhall/events"
	"storyhall/internal/album"
	"storyhall/internal/store"
	"storyhall/projections"
)

// Projection keeps the views.
var Projection = projections.New("catalog", 1)

var tables = album.NewTables(Projection.Schema)

// The views.
var (
	Albums     = tables.Albums
	Tracks     = tables.Tracks
	Categories = tables.Categories
	// TrackList holds each album's released tracks, by number.
	TrackList = tables.TrackList
	// AllTracks holds the others too.
	AllTracks = tables.AllTracks
	// Listed holds the albums that anyone may see, by when they were published: all of them, and those of each owner.
	Listed = store.NewSets(Projection.Schema, "listed")
	// Shelved holds the listed albums in and below each category, by when they were published.
	// Those with a tag are also under Shelf(category, tag).
	Shelved = store.NewSets(Projection.Schema, "shelved")
	// Studio holds the albums that each user owns or edits.
	Studio = tables.Studio
	// Covers holds the covers of albums and tracks, by the folder of their key.
	Covers = store.NewDocs[Cover](Projection.Schema, "cover")
	// Changed lists every album, for the search index and the Bloom filter. One that was deleted is not in Albums.
	Changed = projections.NewChanges(Projection, "changed")
)

// Cover is an image of an album or of one of its tracks.
type Cover struct {
	Album  string
	Passed bool `json:",omitempty"` // review
}

// Shelf names the set of Shelved for a category and, if it is not empty, a tag.
func Shelf(category, tag string) string { return category + "+" + tag }

func init() {
	projections.On(Projection, func(v *projections.View, e *events.Event, _ events.AlbumChange) {
		list(v, e.Subject, store.Sets.Remove)
		tables.FoldAlbum(v, e)
		list(v, e.Subject, store.Sets.Add)
		a := Albums.Get(v, e.Subject)
		keepCover(v, a.Cover, Cover{e.Subject, !a.PublishedAt.IsZero()})
		keepCover(v, a.Latest().Cover, Cover{Album: e.Subject})
		Changed.Touch(v, e, e.Subject)
	})
	projections.On(Projection, func(v *projections.View, e *events.Event, _ events.TrackChange) {
		before := Tracks.Get(v, e.Subject)
		tables.FoldTrack(v, e)
		t := Tracks.Get(v, e.Subject)
		keepCover(v, t.Cover, Cover{t.Album, t.Passed()})
		keepCover(v, t.Latest().Cover, Cover{Album: t.Album})
		if t.Status == album.Published {
			Changed.Touch(v, e, t.Album)
		} else if before.Status == album.Published {
			Changed.Touch(v, e, before.Album)
		}
	})
	projections.On(Projection, func(v *projections.View, e *events.Event, d events.TracksReordered) {
		tables.Renumber(v, d)
		Changed.Touch(v, e, e.Subject)
	})
	projections.On(Projection, func(v *projections.View, e *events.Event, d events.CategoriesSaved) {
		for _, c := range d.Categories {
			for _, tag := range regrouped(Categories.Get(v, c.ID), c) {
				for member := range Shelved.All(v, Shelf(c.ID, tag)) {
					Changed.Touch(v, e, store.ID(member))
				}
			}
			Categories.Save(v, c)
		}
	})
	projections.On(Projection, func(v *projections.View, e *events.Event, _ events.CategoryDeleted) {
		Categories.Remove(v, e.Subject)
	})
}

// regrouped returns the tags that have come, gone or moved to another group. No other change to a category changes
// what the search index holds of its albums.
func regrouped(before, after events.Category) (tags []string) {
	groups := map[string][2]int{} // of each tag, before and after, counted from 1
	for side, c := range []events.Category{before, after} {
		for i, group := range c.TagGroups {
			for _, tag := range group.Tags {
				in := groups[tag.ID]
				in[side] = i + 1
				groups[tag.ID] = in
			}
		}
	}
	for tag, in := range groups {
		if in[0] != in[1] {
			tags = append(tags, tag)
		}
	}
	return tags
}

func list(v *projections.View, id string, change album.SetChange) {
	a := Albums.Get(v, id)
	if !a.Listed() {
		return
	}
	member := store.RankTime(a.PublishedAt, id)
	change(Listed, v, "", member)
	change(Listed, v, a.Owner, member)
	for _, c := range Categories.Path(v, a.Category) {
		for _, tag := range append([]string{""}, a.Tags...) {
			change(Shelved, v, Shelf(c.ID, tag), member)
		}
	}
}

func keepCover(v *projections.View, key string, c Cover) {
	if key != "" && !Covers.Get(v, path.Dir(key)).Passed {
		Covers.Put(v, path.Dir(key), c)
	}
}
