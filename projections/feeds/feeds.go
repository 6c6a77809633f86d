// Package feeds is the views of podcast feeds and their downloads.
package feeds

import (
	"time"

	"storyhall/events"
	"storyhall/internal/store"
	"storyhall/projections"
)

// Projection keeps the views.
var Projection = projections.New("feeds", 1)

// The views.
var (
	Podcasts = store.NewDocs[events.PodcastConfigured](Projection.Schema, "podcast") // by album
	// Private holds each listener's feed, and Listeners each feed's listener.
	Private   = store.NewDocs[string](Projection.Schema, "private")
	Listeners = store.NewDocs[string](Projection.Schema, "listener")
	// Downloads are by album, by track, and by album/day.
	Downloads = store.NewDocs[int](Projection.Schema, "downloads")
	// MostDownloaded ranks each album's tracks by their downloads.
	MostDownloaded = store.NewSets(Projection.Schema, "most-downloaded")

	origins = store.NewDocs[[]origin](Projection.Schema, "origins")
)

type origin struct {
	Since time.Time
	URL   string
}

// OriginAt returns the public URL that the site had at an instant, if any.
func OriginAt(r store.Reader, t time.Time) (url string) {
	for _, o := range origins.Get(r, events.Site) {
		if o.Since.Before(t) {
			url = o.URL
		}
	}
	return url
}

func init() {
	projections.On(Projection, func(v *projections.View, e *events.Event, d events.SiteConfigured) {
		if all := origins.Edit(v, events.Site); len(*all) == 0 || (*all)[len(*all)-1].URL != d.PublicURL {
			*all = append(*all, origin{e.Time, d.PublicURL})
		}
	})
	projections.On(Projection, func(v *projections.View, e *events.Event, d events.PodcastConfigured) { Podcasts.Put(v, e.Subject, d) })
	projections.On(Projection, func(v *projections.View, e *events.Event, _ events.AlbumDeleted) { Podcasts.Delete(v, e.Subject) })
	projections.On(Projection, func(v *projections.View, e *events.Event, d events.FeedOpened) {
		revoke(v, e.Subject)
		Private.Put(v, e.Subject, d.Feed)
		Listeners.Put(v, d.Feed, e.Subject)
	})
	projections.On(Projection, func(v *projections.View, e *events.Event, _ events.FeedRevoked) { revoke(v, e.Subject) })
	projections.On(Projection, func(v *projections.View, e *events.Event, _ events.PersonErased) { revoke(v, e.Subject) })
	projections.On(Projection, func(v *projections.View, _ *events.Event, d events.DownloadsCounted) {
		for _, t := range d.Tracks {
			*Downloads.Edit(v, t.Album) += t.Count
			*Downloads.Edit(v, t.Album+"/"+d.Day) += t.Count
			total := Downloads.Edit(v, t.Track)
			MostDownloaded.Remove(v, t.Album, store.Rank(*total, t.Track))
			*total += t.Count
			MostDownloaded.Add(v, t.Album, store.Rank(*total, t.Track))
		}
	})
}

func revoke(v *projections.View, listener string) {
	if feed, found := Private.Find(v, listener); found {
		Listeners.Delete(v, feed)
		Private.Delete(v, listener)
	}
}
