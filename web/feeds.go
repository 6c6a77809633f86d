package web

import (
	"errors"

	"github.com/a-h/templ"

	"storyhall/internal/access"
	"storyhall/readapi"
)

// MountFeeds serves the pages of imports and podcast feeds.
func MountFeeds(pages *Pages, catalog readapi.Catalog) {
	pages.Link(StudioMenu, Link{30, "/studio/import", "import.title", "", access.Creator})
	pages.Link(MyMenu, Link{30, "/me/podcasts", "feeds.title", "", access.Listener})

	pages.Handle("/studio/import", access.Creator, func(p *Page) (templ.Component, error) {
		p.Title = p.T("import.title")
		return importPage(p), nil
	})
	pages.Handle("/studio/albums/{id}/podcast", access.Listener, func(p *Page) (templ.Component, error) {
		feed, err := readapi.PodcastOf(p.Query, p.ID())
		if err != nil {
			return nil, err
		}
		album, _ := p.AlbumItem(p.ID().ID)
		p.Title = p.T("podcast.title")
		return podcastPage(p, album, feed), nil
	})
	pages.Section(StudioAlbumSlot, 60, func(p *Page, id string) (templ.Component, error) {
		feed, err := readapi.PodcastOf(p.Query, readapi.ByID{ID: id})
		if errors.Is(err, access.ErrForbidden) {
			return nil, nil
		}
		return podcastCard(p, id, feed), err
	})
	pages.Handle("/me/podcasts", access.Listener, func(p *Page) (templ.Component, error) {
		p.Title = p.T("feeds.title")
		albums, err := readapi.MyLibrary(p.Query, p.Paging(20))
		return privateFeedsPage(p, privateFeed(p), albums), err
	})
	pages.Handle("/albums/{id}/podcast", access.Anyone, func(p *Page) (templ.Component, error) {
		album, err := catalog.Album(p.Query, p.ID())
		if err != nil {
			return nil, err
		}
		p.Title = album.Value.Title
		return subscribePage(p, album.Value, privateFeed(p)), nil
	})
	pages.Section(AlbumActionsSlot, 80, func(p *Page, id string) (templ.Component, error) { return feedButton(p, id), nil })
}

// privateFeed returns the visitor's private feed, which has no URL if they have none.
func privateFeed(p *Page) readapi.PrivateFeed {
	feed, _ := readapi.MyPrivateFeed(p.Query, readapi.None{})
	return feed
}

func downloadPoints(feed readapi.Podcast) (points []chartPoint) {
	for _, day := range feed.Days {
		points = append(points, chartPoint{day.Day, int64(day.Downloads)})
	}
	return points
}
