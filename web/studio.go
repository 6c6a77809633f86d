package web

import (
	"fmt"
	"strings"

	"github.com/a-h/templ"

	"storyhall/events"
	"storyhall/internal/access"
	"storyhall/readapi"
)

func mountStudio(pages *Pages) {
	pages.Link(StudioMenu, Link{10, "/studio", "studio.albums", "", access.Listener})

	pages.Handle("/studio", access.Listener, func(p *Page) (templ.Component, error) {
		p.Title = p.T("nav.studio")
		albums, err := readapi.StudioAlbums(p.Query, p.Paging(30))
		application, _ := readapi.MyApplication(p.Query, readapi.None{}) // most have none
		return studioPage(p, albums, application), err
	})
	pages.Handle("/studio/albums/new", access.Creator, func(p *Page) (templ.Component, error) {
		p.Title = p.T("studio.new_album")
		return newAlbumPage(p), nil
	})
	pages.Handle("/studio/join", access.Listener, func(p *Page) (templ.Component, error) {
		p.Title = p.T("studio.join")
		return joinPage(p), nil
	})

	pages.Section(StudioAlbumSlot, 15, func(p *Page, id string) (templ.Component, error) {
		a, err := readapi.StudioAlbumByID(p.Query, readapi.ByID{ID: id})
		if err != nil {
			return nil, err
		}
		tracks, err := readapi.StudioTracks(p.Query, p.trackFilter())
		return studioTracks(p, a, tracks), err
	})
	for part, body := range map[string]func(*Page, readapi.StudioAlbum) (templ.Component, error){
		"": func(p *Page, a readapi.StudioAlbum) (templ.Component, error) {
			return p.Slot(StudioAlbumSlot, a.ID), nil
		},
		"/details": func(p *Page, a readapi.StudioAlbum) (templ.Component, error) { return studioDetails(p, a), nil },
		"/editors": func(p *Page, a readapi.StudioAlbum) (templ.Component, error) { return studioEditors(p, a), nil },
		"/terms": func(p *Page, a readapi.StudioAlbum) (templ.Component, error) {
			if a.Terms == nil {
				return nil, access.ErrForbidden
			}
			return studioTerms(p, a), nil
		},
	} {
		pages.Handle("/studio/albums/{id}"+part, access.Listener, func(p *Page) (templ.Component, error) {
			a, err := readapi.StudioAlbumByID(p.Query, p.ID())
			if err != nil {
				return nil, err
			}
			p.Title = a.Title
			content, err := body(p, a)
			return studioAlbumFrame(p, a, content), err
		})
	}

	pages.Handle("/studio/tracks/{id}", access.Listener, func(p *Page) (templ.Component, error) {
		t, err := readapi.StudioTrackByID(p.Query, p.ID())
		if err != nil {
			return nil, err
		}
		p.Title = t.Title
		a, err := readapi.StudioAlbumByID(p.Query, readapi.ByID{ID: t.AlbumID})
		return studioTrackPage(p, a, t), err
	})
}

// StudioTrackSlot is on the studio's page of a track.
const StudioTrackSlot Slot = "studio track"

// chapterLines spells chapters as the studio's form reads them back: a line each, exact to the millisecond.
func chapterLines(chapters []events.Chapter) string {
	var lines strings.Builder
	for _, c := range chapters {
		lines.WriteString(clock(c.StartMS - c.StartMS%1000))
		if c.StartMS%1000 > 0 {
			fmt.Fprintf(&lines, ".%03d", c.StartMS%1000)
		}
		fmt.Fprintf(&lines, " %s\n", strings.Join(strings.Fields(c.Title), " "))
	}
	return lines.String()
}
