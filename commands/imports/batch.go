// Package imports adds the albums and tracks of a source that are not there yet. It keeps no record of an import:
// albums and tracks remember what they came from, so the same source sent again goes on where it stopped.
package imports

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"maps"
	"net/http"
	"slices"

	"github.com/google/uuid"

	"storyhall/commands"
	"storyhall/commands/catalog"
	"storyhall/commands/feeds"
	"storyhall/events"
	"storyhall/internal/album"
	"storyhall/internal/fetch"
	"storyhall/internal/ids"
	"storyhall/internal/problem"
	"storyhall/internal/source"
	"storyhall/internal/store"
)

// podcasts holds imported albums by owner/podcast:guid, which a podcast keeps when it changes its title.
var podcasts = store.NewDocs[string](commands.Schema, "imported-podcast")

func init() {
	commands.Fold(func(s *commands.State, e *events.Event, d events.AlbumCreated) {
		if d.FeedGUID != "" {
			podcasts.Put(s, d.Owner+"/"+d.FeedGUID, e.Subject)
		}
	})
}

// batch is a source.Batch while it is decided.
type batch struct {
	source.Batch
	tx         *commands.Tx
	out        source.Outcome
	categories map[[album.Levels]string]string
}

// Import decides a batch. What is refused becomes a remark, and the rest goes on.
func Import(tx *commands.Tx, c source.Batch) (source.Outcome, error) {
	b := &batch{Batch: c, tx: tx, categories: map[[album.Levels]string]string{}}
	for _, a := range c.Albums {
		if err := b.remark(a.Where, b.album(a)); err != nil {
			return b.out, err
		}
	}
	return b.out, nil
}

// remark records a refusal, and returns any other error.
func (b *batch) remark(where string, err error) error {
	if !refused(err) {
		return err
	}
	b.out.Remarks = append(b.out.Remarks, source.Rejection(where, err))
	return nil
}

// refused reports whether an error is about what was sent, rather than a fault of the site's.
func refused(err error) bool {
	p := problem.From(err)
	return p != nil && p.Status < http.StatusInternalServerError
}

func (b *batch) album(a source.Album) (err error) {
	id, known := findAlbum(b.tx, a)
	switch {
	case known && catalog.Albums.Get(b.tx, id).Status == album.Removed:
		return catalog.ErrTakenDown
	case a.Continued && !known:
		return album.ErrNoSuchAlbum.Withf("Its album was not imported, so %d of its tracks are not.", len(a.Tracks))
	case a.Continued:
		return b.tracks(id, a)
	case known:
		b.out.KnownAlbums++
	default:
		if id, err = b.create(a); err != nil {
			return err
		}
	}
	stored := catalog.Albums.Get(b.tx, id)
	if b.wants(a.Cover) && stored.Latest().Cover == "" {
		b.out.Wanted = append(b.out.Wanted, source.Wanted{Album: id, Where: a.Where, Files: map[source.Part]string{source.Cover: a.Cover}})
	}
	if b.Publish && stored.Status == album.Draft {
		verdict, err := catalog.Publish(b.tx, catalog.OneAlbum{ID: id})
		if err != nil {
			return err
		}
		b.out.Remarks = append(b.out.Remarks, reviewed(a.Where, verdict)...)
	}
	return b.tracks(id, a)
}

// wants reports whether a file is to be copied.
func (b *batch) wants(file string) bool { return file != "" && (!b.Link || !fetch.IsURL(file)) }

func reviewed(where string, verdict catalog.Outcome) []source.Remark {
	if verdict.Status != album.Rejected {
		return nil
	}
	return []source.Remark{{Where: where, Cause: fmt.Sprintf("It is imported, but did not pass review: %s", verdict.Reason)}}
}

// digest returns a short name for a key of any length.
func digest(key string) string {
	hash := sha256.Sum256([]byte(key))
	return ids.Digest(hash[:])
}

// findAlbum returns the actor's album that came from the same source, or that the source is an export of.
func findAlbum(tx *commands.Tx, a source.Album) (id string, found bool) {
	if id, found = catalog.ImportedAlbum(tx, tx.Actor.ID, digest(a.Key())); found {
		return id, true
	}
	if a.FeedGUID != "" {
		if id, found = podcasts.Find(tx, tx.Actor.ID+"/"+a.FeedGUID); found && catalog.Albums.Has(tx, id) {
			return id, true
		}
	}
	return a.ID, a.ID != "" && catalog.Albums.Get(tx, a.ID).Owner == tx.Actor.ID
}

func (b *batch) create(a source.Album) (string, error) {
	if a.FeedGUID != "" && uuid.Validate(a.FeedGUID) != nil {
		return "", problem.ErrInvalid.Withf("feed_guid must be a UUID.")
	}
	var names [album.Levels]string
	copy(names[:], a.Categories)
	category, known := b.categories[names]
	if !known {
		var err error
		if category, err = catalog.CategoryByNames(b.tx, names[:]); err != nil {
			return "", err
		}
		b.categories[names] = category
	}
	c := catalog.CreateAlbum{Terms: a.Terms, Source: digest(a.Key()), FeedGUID: a.FeedGUID, AlbumDetails: events.AlbumDetails{
		Title: a.Title, Intro: a.Intro, Author: a.Author, Lang: a.Lang, Category: category, Finished: a.Finished, Private: a.Private, Explicit: a.Explicit,
	}}
	if a.Tags != nil {
		c.Tags = catalog.TagsByNames(b.tx, category, a.Tags)
	}
	created, err := catalog.Create(b.tx, c)
	if err != nil {
		return "", err
	}
	if b.out.Albums++; a.Podcast != nil && *a.Podcast != (events.Podcast{}) {
		err = b.remark(a.Where, feeds.Configure(b.tx, feeds.ConfigurePodcast{OneAlbum: catalog.OneAlbum{ID: created.ID}, Podcast: *a.Podcast}))
	}
	return created.ID, err
}

// findTrack returns the album's track that came from the same source, or that the source is an export of.
func findTrack(tx *commands.Tx, albumID, key string) (id string, found bool) {
	if id, found = catalog.ImportedTrack(tx, albumID, digest(key)); found {
		return id, true
	}
	return key, len(key) == ids.Len && catalog.Tracks.Get(tx, key).Album == albumID
}

func (b *batch) tracks(albumID string, a source.Album) error {
	if len(a.Tracks) == 0 {
		return nil
	}
	// A track that an earlier run missed goes where the source has it: before the next one that is there.
	before, next := make([]string, len(a.Tracks)), ""
	if id, found := findTrack(b.tx, albumID, a.NextKey); found {
		next = id
	}
	for i, t := range slices.Backward(a.Tracks) {
		before[i] = next
		if id, found := findTrack(b.tx, albumID, t.Key); found {
			next = id
		}
	}
	moves := map[string][]string{}
	for i, t := range a.Tracks {
		id, err := b.track(albumID, t, before[i])
		if id != "" && before[i] != "" {
			moves[before[i]] = append(moves[before[i]], id)
		}
		if err = b.remark(t.Where, err); err != nil {
			return err
		}
	}
	move(b.tx, albumID, moves)
	return nil
}

// track links a track and returns its id, or asks for its files.
func (b *batch) track(albumID string, t source.Track, before string) (linked string, err error) {
	id, known := findTrack(b.tx, albumID, t.Key)
	switch stored := catalog.Tracks.Get(b.tx, id).Latest().Audio; {
	case b.wants(t.Audio) && (!known || stored.Key == ""):
		files := map[source.Part]string{source.Audio: t.Audio, source.Cover: t.Cover, source.Transcript: t.Transcript}
		maps.DeleteFunc(files, func(_ source.Part, file string) bool { return !b.wants(file) })
		b.out.Wanted = append(b.out.Wanted, source.Wanted{Album: albumID, Where: t.Where, Files: files, Track: &t, Before: before})
		return "", nil
	case known:
		if b.out.KnownTracks++; t.GUID == "" && t.Bytes > 0 && t.Bytes != stored.Bytes {
			b.out.Remarks = append(b.out.Remarks, source.Remark{Where: t.Where, Cause: "The album has a track from this path, with other audio. It is left as it is."})
		}
		return "", nil
	}
	added, err := catalog.AddTrack(b.tx, described(t, events.TrackAdded{
		Album: albumID, Title: source.Clip(source.Stem(source.Base(t.Audio)), source.MaxTitle),
		Audio: events.Audio{URL: t.Audio, Type: t.Type, Bytes: t.Bytes, DurationMS: t.DurationMS},
	}))
	if err == nil {
		b.out.Tracks, b.out.Remarks = b.out.Tracks+1, append(b.out.Remarks, reviewed(t.Where, added.Outcome)...)
	}
	return added.ID, err
}

// described lays what the source says of a track over what its audio does.
func described(t source.Track, track events.TrackAdded) events.TrackAdded {
	track.Title, track.Notes, track.GUID, track.Source = cmp.Or(t.Title, track.Title), t.Notes, t.GUID, digest(t.Key)
	track.Season, track.Episode, track.Free, track.PublishedAt, track.ReleaseAt = t.Season, t.Episode, t.Free, t.PublishedAt, t.ReleaseAt
	if t.Chapters != nil {
		track.Chapters = t.Chapters
	}
	return track
}

// move puts new tracks before others: those in moves[id] before the track with that id.
func move(tx *commands.Tx, albumID string, moves map[string][]string) {
	if len(moves) == 0 {
		return
	}
	moved := slices.Concat(slices.Collect(maps.Values(moves))...)
	var order events.TracksReordered
	number := 0
	for member := range catalog.AllTracks.All(tx, albumID) {
		id := store.ID(member)
		if number++; order.From == 0 && moves[id] != nil {
			order.From = number
		}
		if order.From > 0 && !slices.Contains(moved, id) {
			order.Tracks = append(append(order.Tracks, moves[id]...), id)
		}
	}
	if order.From > 0 {
		tx.Emit(albumID, order)
	}
}
