package web

import (
	"strconv"

	"github.com/a-h/templ"

	"storyhall/internal/access"
	"storyhall/readapi"
)

const tracksPerPage = 30

// MountCatalog serves the pages of albums, tracks and categories, and the studio.
func MountCatalog(pages *Pages, catalog readapi.Catalog) {
	mountCategories(pages)
	mountStudio(pages)
	mountApplications(pages)

	pages.Section(HomeSlot, 90, func(p *Page, _ string) (templ.Component, error) {
		newest, err := readapi.Albums(p.Query, readapi.AlbumFilter{Paging: readapi.Paging{Limit: 12}})
		return newestAlbums(p, newest.Items), err
	})
	pages.Handle("/albums", access.Anyone, func(p *Page) (templ.Component, error) {
		p.Title = p.T("albums.newest")
		albums, err := readapi.Albums(p.Query, readapi.AlbumFilter{Paging: p.Paging(36), Creator: p.Param("creator")})
		return albumsPage(p, albums), err
	})
	pages.Handle("/albums/{id}", access.Anyone, func(p *Page) (templ.Component, error) {
		album, err := catalog.Album(p.Query, p.ID())
		if err != nil {
			return nil, err
		}
		p.Title = album.Value.Title
		tracks, err := catalog.Tracks(p.Query, p.trackFilter())
		return albumPage(p, album.Value, tracks), err
	})
	pages.Handle("/tracks/{id}", access.Anyone, func(p *Page) (templ.Component, error) {
		track, err := catalog.Track(p.Query, p.ID())
		p.Title = track.Title
		return trackPage(p, track), err
	})
}

// trackFilter returns the page of an album's tracks that the address asks for.
func (p *Page) trackFilter() readapi.TrackFilter {
	from, _ := strconv.Atoi(p.Param("from")) // what is no number starts at the start
	return readapi.TrackFilter{ByID: p.ID(), Paging: p.Paging(tracksPerPage), From: min(from, 1<<30), Newest: p.Param("newest") != ""}
}
