package web

import (
	"github.com/a-h/templ"

	"storyhall/readapi"
)

// MountUploads adds the uploader to an album's page in the studio, and the controls of its files to a track's.
func MountUploads(pages *Pages) {
	pages.Section(StudioAlbumSlot, 10, func(p *Page, album string) (templ.Component, error) { return uploader(p, album), nil })
	pages.Section(StudioTrackSlot, 10, func(p *Page, id string) (templ.Component, error) {
		track, err := readapi.StudioTrackByID(p.Query, readapi.ByID{ID: id})
		return trackFiles(p, id, track.HasTranscript), err
	})
}
