package web

import (
	"github.com/a-h/templ"

	"storyhall/internal/access"
	"storyhall/readapi"
)

// MountCatalog serves the pages of albums.
func MountCatalog(pages *Pages, catalog readapi.Catalog) {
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
		tracks, err := catalog.Tracks(p.Query, readapi.TrackFilter{ByID: p.ID(), Paging: p.Paging(50)})
		return albumPage(p, album.Value, tracks), err
	})
}
