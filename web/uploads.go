package web

import "github.com/a-h/templ"

// MountUploads adds the uploader to an album's page in the studio.
func MountUploads(pages *Pages) {
	pages.Section(StudioAlbumSlot, 10, func(p *Page, album string) (templ.Component, error) { return uploader(p, album), nil })
}
