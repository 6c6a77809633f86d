package readapi

import (
	"archive/zip"
	"bytes"
	"cmp"
	"fmt"
	"io"
	"mime"
	"net/http"
	"path"
	"strings"
	"time"
	"unicode"

	"storyhall/internal/access"
	"storyhall/internal/album"
	"storyhall/internal/source"
	"storyhall/internal/store"
	"storyhall/projections/catalog"
	"storyhall/projections/feeds"
)

// export streams a ZIP of an album as its owner last edited it, in the form that an import reads.
func (p Podcasts) export(w http.ResponseWriter, q *Query, in ByID) error {
	a, found := catalog.Albums.Find(q, in.ID)
	if !found {
		return album.ErrNoSuchAlbum
	} else if !q.Actor.Owns(a.Owner) {
		return access.ErrForbidden.Withf("Only an album's owner exports it.")
	}
	var manifest bytes.Buffer
	described, files := exported(q, in.ID, a.Latest())
	if err := q.Outcome(source.WriteManifest(&manifest, described, q.Site().Currency)); err != nil {
		return err
	}
	w.Header().Set("Content-Disposition", mime.FormatMediaType("attachment", map[string]string{"filename": cmp.Or(fileName(described.Title), "album") + ".zip"}))
	if q.HTTP.Method == http.MethodHead {
		return nil
	}
	if err := p.writeZip(w, q, &manifest, files); err != nil {
		if q.Context().Err() == nil {
			p.Logger.Error("an export broke off", "album", in.ID, "error", err)
		}
		panic(http.ErrAbortHandler) // so that a part never passes for the whole
	}
	return nil
}

// exportedFile is a file of the media store, and its name in the export.
type exportedFile struct{ name, key string }

func exported(q *Query, id string, a album.Album) (out source.Album, files []exportedFile) {
	file := func(name, key string) string {
		if key == "" {
			return ""
		}
		files = append(files, exportedFile{name + path.Ext(key), key})
		return name + path.Ext(key)
	}
	out = source.Album{
		ID: id, Title: a.Title, Author: a.Author, Intro: a.Intro, Lang: a.Lang, Cover: file("cover", a.Cover), Terms: a.Terms,
		Finished: a.Finished, Private: a.Private, Explicit: a.Explicit, FeedGUID: feedGUID(q, id, a), Podcast: new(feeds.Podcasts.Get(q, id).Podcast),
	}
	shelf := catalog.Categories.Path(q, a.Category)
	for _, c := range shelf {
		out.Categories = append(out.Categories, c.Name.In(a.Lang))
	}
	for _, tag := range shelf.Tags(a.Tags) {
		out.Tags = append(out.Tags, tag.Name.In(a.Lang))
	}
	episodes, err := albumEpisodes.Get(q.Reader, id)
	if err != nil {
		q.Fail(err)
	}
	dates := map[string]time.Time{} // as the feed has them
	for _, e := range episodes {
		dates[e.id] = e.item.Date
	}
	for member := range catalog.AllTracks.All(q, id) {
		t := catalog.Tracks.Get(q, store.ID(member)).Latest()
		name := strings.TrimSpace(fmt.Sprintf("%04d %s", t.Number, fileName(t.Title)))
		out.Tracks = append(out.Tracks, source.Track{
			Audio: cmp.Or(file(name, t.Audio.Key), t.Audio.URL), Type: t.Audio.Type, Bytes: t.Audio.Bytes, DurationMS: t.Audio.DurationMS,
			GUID: cmp.Or(t.GUID, store.ID(member)), Title: t.Title, Notes: t.Notes, Season: t.Season, Episode: t.Episode, Free: t.Free,
			PublishedAt: cmp.Or(dates[store.ID(member)], t.Date()), ReleaseAt: t.ReleaseAt, Chapters: t.Chapters, Cover: file(name, t.Cover), Transcript: file(name, t.Transcript),
		})
	}
	return out, files
}

func (p Podcasts) writeZip(w io.Writer, q *Query, manifest io.Reader, files []exportedFile) error {
	archive := zip.NewWriter(w)
	add := func(name string, content io.Reader) error {
		entry, err := archive.CreateHeader(&zip.FileHeader{Name: name, Method: zip.Store, Modified: q.Now}) // audio is compressed already
		if err == nil {
			_, err = io.Copy(entry, content)
		}
		return err
	}
	if err := add(source.Manifest, manifest); err != nil {
		return err
	}
	for _, f := range files {
		content, _, err := p.Media.Open(q.Context(), f.key)
		if err != nil {
			return err
		}
		if err := cmp.Or(add(f.name, content), content.Close()); err != nil {
			return err
		}
	}
	return archive.Close()
}

// fileName returns the start of a title, with only what every file system takes.
func fileName(title string) string {
	const longest = 60 // characters, which fit in 255 bytes
	words := strings.FieldsFunc(title, func(r rune) bool { return !unicode.In(r, unicode.Letter, unicode.Number, unicode.Mark) })
	return source.Clip(strings.Join(words, " "), longest)
}
