package web

import (
	"github.com/a-h/templ"

	"storyhall/internal/access"
	"storyhall/readapi"
)

// The slots of a venue's page, and of its page in the studio.
const (
	VenueSlot       Slot = "venue"
	StudioVenueSlot Slot = "studio venue"
)

// MountVenues serves the pages of venues.
func MountVenues(pages *Pages, _ readapi.Venues) {
	pages.Section(VenueSlot, 50, RatingSection(readapi.VenueTarget))
	pages.Handle("/venues/{id}", access.Anyone, func(p *Page) (templ.Component, error) {
		v, err := readapi.VenueByID(p.Query, p.ID())
		p.Title = v.Name
		return venuePage(p, v), err
	})
}
