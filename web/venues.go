package web

import (
	"fmt"
	"net/url"
	"strings"

	"github.com/a-h/templ"

	"storyhall/internal/access"
	"storyhall/readapi"
)

// The slots of a venue's page, and of its page in the studio.
const (
	VenueSlot       Slot = "venue"
	StudioVenueSlot Slot = "studio venue"
)

// venueKinds are the kinds that have words in each language. An owner may name any other.
var venueKinds = []string{"teahouse", "theatre", "cafe", "bookshop", "restaurant", "bar", "pub", "club", "concert hall", "cinema"}

// MountVenues serves the pages of venues, and their studio.
func MountVenues(pages *Pages, queries readapi.Venues) {
	pages.Link(MainMenu, Link{50, "/venues", "venues.title", "pin", access.Anyone})
	pages.Link(StudioMenu, Link{25, "/studio/venues", "venues.title", "", access.Creator})
	pages.Section(VenueSlot, 50, RatingSection(readapi.VenueTarget))

	pages.Handle("/venues", access.Anyone, show("venues.title", func(p *Page) (readapi.List[readapi.VenueMatch], error) {
		return queries.List(p.Query, readapi.VenueFilter{
			Paging: p.Paging(24), Typed: readapi.Typed{Text: p.Param("name")}, Kind: p.Param("kind"), City: p.Param("city"), Near: p.Param("near"),
		})
	}, venuesPage))
	pages.Handle("/venues/{id}", access.Anyone, func(p *Page) (templ.Component, error) {
		v, err := readapi.VenueByID(p.Query, p.ID())
		p.Title = v.Name
		return venuePage(p, v), err
	})

	pages.Handle("/studio/venues", access.Listener, show("venues.mine", paged(30, readapi.StudioVenues), studioVenuesPage))
	pages.Handle("/studio/venues/new", access.Creator, func(p *Page) (templ.Component, error) {
		p.Title = p.T("venues.new")
		return newVenuePage(p), nil
	})
	pages.studioVenuePart("", studioVenueOverview)
	pages.studioVenuePart("/details", studioVenueDetails)
}

// studioVenuePart serves one tab of a venue's page in the studio.
func (pages *Pages) studioVenuePart(path string, body func(*Page, readapi.StudioVenue) templ.Component) {
	pages.Handle("/studio/venues/{id}"+path, access.Listener, func(p *Page) (templ.Component, error) {
		v, err := readapi.StudioVenueByID(p.Query, p.ID())
		p.Title = v.Name
		return studioVenueFrame(p, v, body(p, v)), err
	})
}

func (p *Page) venueKind(kind string) string { return p.wordsOr("venue.kind."+kind, kind) }

func (p *Page) distance(metres float64) string {
	switch {
	case metres < 999.5:
		return p.T("venues.metres", "N", fmt.Sprintf("%.0f", metres))
	case metres < 100_000:
		return p.T("venues.kilometres", "N", fmt.Sprintf("%.1f", metres/1000))
	}
	return p.T("venues.kilometres", "N", fmt.Sprintf("%.0f", metres/1000))
}

// dotted joins two texts, either of which may be empty.
func dotted(a, b string) string { return strings.Trim(a+" · "+b, " ·") }

func venuesBy(name, value string) templ.SafeURL {
	return templ.URL("/venues?" + url.Values{name: {value}}.Encode())
}

// mapURL links to a map that the page's readers can reach. Each is told that the place is in WGS 84.
func (p *Page) mapURL(v readapi.Venue) templ.SafeURL {
	if p.Lang == "zh" {
		return templ.URL(fmt.Sprintf("https://uri.amap.com/marker?position=%f,%f&coordinate=wgs84&name=%s", v.Lon, v.Lat, url.QueryEscape(v.Name)))
	}
	return templ.URL(fmt.Sprintf("https://www.openstreetmap.org/?mlat=%f&mlon=%f#map=17/%[1]f/%[2]f", v.Lat, v.Lon))
}
