package web

import (
	"net/http"
	"slices"
	"strings"

	"github.com/a-h/templ"

	"storyhall/readapi"
)

// robotMarks are in the User-Agent of crawlers that say what they are.
var robotMarks = []string{"bot/", "bot-", "Bot/", "Bot;", "spider", "Spider", "crawl", "Crawl"}

// MountVisits has page views counted, and shows an album's or a venue's to its staff.
func MountVisits(pages *Pages, visits readapi.Visits) {
	pages.visits = visits
	pages.Section(StudioAlbumSlot, 21, visitSection(visits.Album))
	pages.Section(StudioVenueSlot, 70, visitSection(visits.Venue))
}

// SiteVisits returns the site's visits on each of the last days, for visitCharts.
func (p *Page) SiteVisits(days int) (readapi.DailyVisits, error) {
	return p.pages.visits.Site(p.Query, readapi.VisitPeriod{Days: days})
}

func visitSection(query func(*readapi.Query, readapi.LastDays) (readapi.DailyVisits, error)) func(*Page, string) (templ.Component, error) {
	return func(p *Page, id string) (templ.Component, error) {
		period := lastDays(p)
		period.ID = id
		visits, err := query(p.Query, period)
		return visitsOfPage(p, visits), err
	}
}

// countVisit counts a page that is being served to a visitor.
func (p *Page) countVisit() {
	r, agent := p.HTTP, p.HTTP.UserAgent()
	shownAgain := strings.HasSuffix(r.Referer(), r.Host+r.RequestURI) // by a script, after a change
	if r.Method != http.MethodGet || shownAgain || p.under(string(ConsoleMenu)) ||
		slices.ContainsFunc(robotMarks, func(mark string) bool { return strings.Contains(agent, mark) }) {
		return
	}
	id := p.ID().ID
	if r.URL.Path != "/albums/"+id && r.URL.Path != "/venues/"+id {
		id = ""
	}
	p.pages.visits.Count(p.Query, id)
}
