package web

import (
	"github.com/a-h/templ"

	"storyhall/internal/access"
	"storyhall/readapi"
)

// MountListening serves the listener's own lists, and what other pages show of them.
func MountListening(pages *Pages, l readapi.Listening) {
	mine := func(order int, path, title, icon string, render Render) {
		pages.Link(MyMenu, Link{order, path, title, icon, access.Listener})
		pages.Handle(path, access.Listener, func(p *Page) (templ.Component, error) {
			p.Title = p.T(title)
			return render(p)
		})
	}
	mine(20, "/me/subscriptions", "subscriptions.title", "feed", func(p *Page) (templ.Component, error) {
		subscriptions, err := l.Subscriptions(p.Query, p.Paging(30))
		return subscriptionsPage(p, subscriptions), err
	})
	mine(22, "/me/history", "history.title", "clock", func(p *Page) (templ.Component, error) {
		history, err := l.History(p.Query, p.Paging(30))
		return historyPage(p, history), err
	})
	mine(24, "/me/favourites", "favourites.title", "bookmark", func(p *Page) (templ.Component, error) {
		if p.Param("of") == "tracks" {
			tracks, err := l.FavouriteTracks(p.Query, p.Paging(30))
			return favouritesPage(p, favouriteTracks(p, tracks.Items), len(tracks.Items), tracks.NextCursor), err
		}
		albums, err := readapi.FavouriteAlbums(p.Query, p.Paging(36))
		return favouritesPage(p, albumGrid(p, albums.Items), len(albums.Items), albums.NextCursor), err
	})

	goOn := func(p *Page, _ string) (templ.Component, error) {
		if p.Actor.ID == "" {
			return nil, nil
		}
		tracks, err := l.Continue(p.Query, readapi.Paging{Limit: 24})
		return continueSection(p, tracks.Items[:min(len(tracks.Items), 6)]), err
	}
	pages.Section(HomeSlot, 5, goOn)
	pages.Section(LibrarySlot, 5, goOn)
	pages.Section(LibrarySlot, 6, func(p *Page, _ string) (templ.Component, error) {
		queue, err := l.Queue(p.Query, readapi.None{})
		return queueSection(p, queue.Items), err
	})

	pages.Section(AlbumActionsSlot, 10, func(p *Page, id string) (_ templ.Component, err error) {
		var standing readapi.AlbumListening
		if p.Actor.ID != "" {
			standing, err = l.InAlbum(p.Query, readapi.ByID{ID: id})
		}
		return albumListening(p, id, standing), err
	})
	pages.Section(AlbumActionsSlot, 20, MarkButtons(readapi.AlbumTarget, marks...))
	pages.Section(AlbumSlot, 40, RatingSection(readapi.AlbumTarget))
	pages.Section(AlbumSlot, 41, pages.CommentSection(readapi.AlbumTarget))
}
