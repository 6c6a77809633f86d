package readapi

import (
	"cmp"
	"net/http"
	"slices"

	"storyhall/internal/access"
	"storyhall/internal/podcast"
	"storyhall/internal/problem"
	"storyhall/internal/store"
	"storyhall/projections/catalog"
	"storyhall/projections/feeds"
	"storyhall/projections/identity"
	"storyhall/projections/orders"
)

// ErrNoSuchFeed refuses a private feed's address that was revoked, or never given.
var ErrNoSuchFeed = problem.New(http.StatusNotFound, "no_such_feed", "This private feed was revoked, or never existed.")

// maxLibraryItems bounds the feed of a whole library, which keeps the newest. An album's own feed has all of it.
const maxLibraryItems = 10_000

// FeedToken names a private feed.
type FeedToken struct {
	Token string `path:"token" maxLength:"64"`
}

// PrivateAlbum names an album in a private feed.
type PrivateAlbum struct {
	FeedToken
	ByID
}

// PrivateEpisode names a file in a private feed.
type PrivateEpisode struct {
	FeedToken
	EpisodeFile
}

func (p Podcasts) privateRoutes(api *API) {
	Get(api, "GET /me/private-feed", "The addresses of my private podcast feed", access.Listener, MyPrivateFeed)
	privateRoute(api, "/library.xml", "A private feed of all that a listener has bought", rssType, func(w http.ResponseWriter, q *Query, in FeedToken) error {
		c, err := feedSite{q.Origin(), in.Token}.library(q)
		if err != nil {
			return err
		}
		return newFeedFile(c).serve(w, q)
	})
	privateRoute(api, "/albums/{id}/feed.xml", "A private feed of one album, as a listener may hear it", rssType, func(w http.ResponseWriter, q *Query, in PrivateAlbum) error {
		c, err := feedSite{q.Origin(), in.Token}.channel(q, in.ID)
		if err != nil {
			return err
		}
		return newFeedFile(c).serve(w, q)
	})
	privateRoute(api, "/episodes/{file}", "The lasting address of a track's audio or transcript in a private feed", "audio/*",
		func(w http.ResponseWriter, q *Query, in PrivateEpisode) error { return p.episode(w, q, in.EpisodeFile) })
}

// privateRoute serves a route under a feed's token, as its listener.
func privateRoute[I any](api *API, route, summary, mediaType string, serve func(http.ResponseWriter, *Query, I) error) {
	Stream(api, "GET /feeds/{token}"+route, summary, access.Anyone, mediaType, func(w http.ResponseWriter, q *Query, in I) error {
		feed, genuine := podcast.FeedOf(q.Keyring, q.HTTP.PathValue("token"))
		if !genuine {
			return ErrNoSuchFeed
		}
		listener, found := feeds.Listeners.Find(q, feed)
		if !found || identity.Users.Get(q, listener).Locked {
			return ErrNoSuchFeed
		}
		w.Header().Set("X-Robots-Tag", "noindex")
		w.Header().Set("Referrer-Policy", "no-referrer")
		return serve(w, q.as(listener), in)
	})
}

// library returns one feed of what the caller may hear of every album that they have bought from.
func (s feedSite) library(q *Query) (podcast.Channel, error) {
	name := q.Site().Name
	c := podcast.Channel{
		Self: s.own("/library.xml"), Link: s.origin + "/me", Image: s.api(artworkRoute), Title: name, Author: name, Category: defaultCategory, Private: true,
	}
	for member := range orders.Library.All(q, q.Actor.ID) {
		a := catalog.Albums.Get(q, store.ID(member))
		items, err := s.items(q, store.ID(member), a)
		if err != nil {
			return c, err
		}
		for _, item := range items {
			// Numbers mean nothing across albums, and two podcasts may have chosen the same guid.
			item.GUID, item.Season, item.Episode = store.ID(member)+"/"+item.GUID, 0, 0
			item.Title, item.Image = a.Title+" · "+item.Title, cmp.Or(item.Image, s.image(a.Cover))
			c.Items, c.Explicit, c.Language = append(c.Items, item), c.Explicit || a.Explicit, cmp.Or(c.Language, feedLanguage(a.Lang, a.Title))
		}
	}
	slices.SortStableFunc(c.Items, func(a, b podcast.Item) int { return a.Date.Compare(b.Date) })
	c.Items, c.Language = c.Items[max(0, len(c.Items)-maxLibraryItems):], feedLanguage(c.Language, name)
	return c, nil
}

// PrivateFeed is where a listener's podcast app finds what they may hear.
type PrivateFeed struct {
	URL      string `json:"url" doc:"Of all that they have bought"`
	AlbumURL string `json:"album_url" doc:"Of one album, with its id in place of {id}"`

	site feedSite
}

// Album returns the address of one album's private feed.
func (f PrivateFeed) Album(id string) string { return f.site.albumFeed(id) }

// MyPrivateFeed returns the caller's private feed.
func MyPrivateFeed(q *Query, _ None) (PrivateFeed, error) {
	feed, found := feeds.Private.Find(q, q.Actor.ID)
	if !found {
		return PrivateFeed{}, ErrNoSuchFeed
	}
	site := feedSite{q.Origin(), podcast.Token(q.Keyring, feed)}
	return PrivateFeed{site.own("/library.xml"), site.albumFeed("{id}"), site}, nil
}
