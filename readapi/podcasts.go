package readapi

import (
	"bytes"
	"cmp"
	"log/slog"
	"net/http"
	"slices"
	"strings"
	"time"
	"unicode"

	"storyhall/internal/access"
	"storyhall/internal/album"
	"storyhall/internal/podcast"
	"storyhall/internal/signals"
	"storyhall/internal/tally"
	"storyhall/projections"
	"storyhall/projections/catalog"
	"storyhall/projections/feeds"
)

const (
	rssType      = "application/rss+xml; charset=utf-8"
	artworkRoute = "/artwork/podcast.jpg"
)

// Podcasts serves feeds and their audio.
type Podcasts struct {
	Catalog
	Hits   *signals.Buffer[string, tally.Hit]
	Logger *slog.Logger
}

// Routes serves the area's queries.
func (p Podcasts) Routes(api *API) {
	Stream(api, "GET /albums/{id}/feed.xml", "An album's podcast feed, with the tracks that anyone may hear", access.Anyone, rssType, p.publicFeed)
	Stream(api, "GET /episodes/{file}", "The lasting address of a track's audio or transcript in a feed", access.Anyone, "audio/*",
		func(w http.ResponseWriter, q *Query, in EpisodeFile) error { return p.episode(w, q.as(""), in) })
	Stream(api, "GET "+artworkRoute, "The cover of a feed that has none", access.Anyone, "image/jpeg", func(w http.ResponseWriter, q *Query, _ None) error {
		w.Header().Set("Cache-Control", "public, max-age=86400")
		http.ServeContent(w, q.HTTP, "", time.Time{}, bytes.NewReader(podcast.Artwork()))
		return nil
	})
	Get(api, "GET /albums/{id}/podcast", "An album's feed settings and downloads, for its staff", access.Listener, PodcastOf)
	Stream(api, "GET /albums/{id}/export.zip", "An album's audio and metadata, for its owner", access.Listener, "application/zip", p.export)
	p.privateRoutes(api)
}

// as returns the query with the rights of a listener, or of a stranger, whoever sent it: a feed's address says whose it is.
func (q *Query) as(listener string) *Query {
	other := *q
	other.Actor = access.Actor{ID: listener}
	return &other
}

type feedFile struct {
	body []byte
	etag string
}

func newFeedFile(c podcast.Channel) feedFile {
	slices.Reverse(c.Items) // apps that read only a feed's start must find the newest there
	body := c.XML()
	return feedFile{body, ETag(body)}
}

// Size is about how much memory the file takes.
func (f feedFile) Size() int { return cap(f.body) }

func (f feedFile) serve(w http.ResponseWriter, q *Query) error {
	if q.Err() == nil {
		w.Header().Set("Etag", f.etag)
		http.ServeContent(w, q.HTTP, "", time.Time{}, bytes.NewReader(f.body))
	}
	return q.Err()
}

var publicFeeds = projections.NewCache(func(r *projections.Reader, key string) (feedFile, error) {
	id, origin, _ := strings.Cut(key, " ")
	c, err := feedSite{origin: origin}.channel(&Query{Reader: r}, id)
	return newFeedFile(c), err
})

func (p Podcasts) publicFeed(w http.ResponseWriter, q *Query, in ByID) error {
	if !p.Known.Admits(q.Reader, in.ID) {
		return album.ErrNoSuchAlbum
	}
	a := catalog.Albums.Get(q, in.ID)
	// Apps must go on finding the way after the album is unpublished.
	moved := a.MovedTo != "" && !a.Private && !a.PublishedAt.IsZero() && a.Status != album.Removed
	if !a.Listed() && !moved {
		return album.ErrNoSuchAlbum
	}
	file, site := feedFile{}, feedSite{origin: q.Origin()}
	if a.Listed() {
		var err error
		if file, err = publicFeeds.Get(q.Reader, in.ID+" "+site.origin); err != nil {
			return err
		}
	}
	if w.Header().Set("Cache-Control", "no-cache"); !moved || a.MovedTo == site.albumFeed(in.ID) {
		return file.serve(w, q)
	}
	w.Header().Set("Location", a.MovedTo)
	w.WriteHeader(http.StatusMovedPermanently)
	_, _ = w.Write(file.body) // for an app that goes by itunes:new-feed-url instead
	return nil
}

// channel returns an album's feed, as the caller may hear it.
func (s feedSite) channel(q *Query, id string) (c podcast.Channel, err error) {
	a, found := catalog.Albums.Find(q, id)
	if !found || !a.Shows(Standing(q, id, a)) {
		return c, album.ErrNoSuchAlbum
	}
	settings := feeds.Podcasts.Get(q, id)
	c = podcast.Channel{
		Self: s.albumFeed(id), Link: s.origin + "/albums/" + id, Image: cmp.Or(s.image(a.Cover), s.api(artworkRoute)),
		Title: a.Title, Author: cmp.Or(a.Author, PersonOf(q.Reader, a.Owner).Name), Description: feedText(a.Intro), Language: feedLanguage(a.Lang, a.Title),
		Category: cmp.Or(settings.Category, nearestCategory(q, a)), Explicit: a.Explicit, Serial: !settings.Episodic, Locked: settings.Locked,
		Private: s.token != "",
	}
	if !c.Private {
		c.GUID, c.Email, c.NewURL = feedGUID(q, id, a), settings.Email.Open(q), a.MovedTo
		if a.FeedGUID != "" { // Apple asks a podcast that has moved in to name its new home too
			c.NewURL = cmp.Or(a.MovedTo, c.Self)
		}
	}
	c.Items, err = s.items(q, id, a)
	// Apps stop looking at a complete feed, so one that may yet unlock more is not.
	c.Complete = a.Finished && len(c.Items) == a.AllTracks && a.AllTracks > 0
	return c, err
}

// feedGUID goes by the address at which the album was first published, so that a new host name changes nothing.
func feedGUID(q *Query, id string, a album.Album) string {
	if a.FeedGUID != "" || a.PublishedAt.IsZero() {
		return a.FeedGUID
	}
	return podcast.GUID(feedSite{origin: feeds.OriginAt(q, a.PublishedAt)}.albumFeed(id))
}

// feedLanguage goes by the title where the album names no language, as a feed must have one.
func feedLanguage(lang, title string) string {
	if lang == "" && strings.ContainsFunc(title, func(r rune) bool { return unicode.Is(unicode.Han, r) }) {
		return "zh"
	}
	return strings.ToLower(cmp.Or(lang, "en"))
}

const defaultCategory = "Arts" + podcast.Separator + "Books"

func nearestCategory(q *Query, a album.Album) string {
	var names []string
	for _, c := range catalog.Categories.Path(q, a.Category) {
		names = append(names, c.Name.En)
	}
	return cmp.Or(podcast.Category(names...), defaultCategory)
}
