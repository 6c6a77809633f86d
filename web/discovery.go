package web

import (
	"errors"
	"slices"

	"github.com/a-h/templ"

	"storyhall/internal/access"
	"storyhall/projections/search"
	"storyhall/readapi"
)

var (
	searchSorts = []string{"relevance", "heat", "plays", "newest"}
	chartKinds  = []string{"heat", "plays", "subscriptions", "purchases", "comments"}
	accessKinds = []string{"free", "vip", "paid"}
)

// MountDiscovery serves search, the charts and promotions, and fills the home page.
func MountDiscovery(pages *Pages, d readapi.Discovery) {
	pages.Link(MainMenu, Link{30, "/charts", "charts.title", "", access.Anyone})
	pages.Link(HomeMenu, Link{20, "/charts", "charts.title", "chart", access.Anyone})
	pages.Link(ConsoleMenu, Link{45, "/console/promotions", "promotions.title", "", access.Administrator})
	pages.Section(HomeSlot, 20, whileLoaded(d, forYouSection))
	pages.Section(HomeSlot, 40, whileLoaded(d, aislesSection))

	pages.Handle("/search", access.Anyone, func(p *Page) (templ.Component, error) {
		in := readapi.Search{
			Typed: readapi.Typed{Text: p.Param("q")}, Paging: p.Paging(20), Category: p.Param("category"), Tags: p.HTTP.URL.Query()["tag"],
			Access: p.choice("access", accessKinds), Finished: p.choice("finished", []string{"true", "false"}),
			Sort: p.choice("sort", searchSorts), Counts: true, Details: true,
		}
		if p.Title = p.T("search.placeholder"); in.Text != "" {
			p.Title = p.T("search.for", "Text", in.Text)
		}
		results, err := d.Search(p.Query, in)
		if err != nil {
			return nil, err
		}
		filters, err := searchFilters(p, in, results.Counts)
		return searchPage(p, in, results, filters), err
	})
	pages.Handle("/charts", access.Anyone, func(p *Page) (templ.Component, error) {
		p.Title = p.T("charts.title")
		in := readapi.ChartChoice{Category: p.Param("category"), By: p.choice("by", chartKinds), Limit: 50, Details: true}
		chart, err := d.Chart(p.Query, in)
		if err != nil {
			return nil, err
		}
		aisles, err := readapi.Aisles(p.Query)
		return chartsPage(p, in, aisles, chart.Items), err
	})
	pages.Handle("/console/promotions", access.Administrator, func(p *Page) (templ.Component, error) {
		p.Title = p.T("promotions.title")
		var found readapi.Results
		all, err := readapi.Promotions(p.Query, readapi.None{})
		if text := p.Param("find"); text != "" && err == nil {
			found, err = d.Search(p.Query, readapi.Search{Typed: readapi.Typed{Text: text}, Paging: readapi.Paging{Limit: 5}, Details: true})
		}
		return promotionsPage(p, all.Items, found.Items), err
	})
}

// choice returns a query parameter if it is one of the values, and else nothing.
func (p *Page) choice(name string, values []string) string {
	if value := p.Param(name); slices.Contains(values, value) {
		return value
	}
	return ""
}

// whileLoaded leaves a section out while the index loads, so that the home page opens at once after a restart.
func whileLoaded(d readapi.Discovery, render func(*Page, readapi.Discovery) (templ.Component, error)) func(*Page, string) (templ.Component, error) {
	return func(p *Page, _ string) (templ.Component, error) {
		if !d.Shelves.Loaded() {
			return nil, nil
		}
		section, err := render(p, d)
		if errors.Is(err, search.ErrUnavailable) {
			return nil, nil
		}
		return section, err
	}
}

func forYouSection(p *Page, d readapi.Discovery) (templ.Component, error) {
	if p.Actor.ID == "" {
		return nil, nil
	}
	chosen, err := d.ForYou(p.Query, readapi.None{})
	if len(chosen.Items) == 0 || chosen.Items[0].Reason.Kind == "popular" { // the sections below show those
		return nil, err
	}
	return forYou(p, chosen.Items), err
}

// aislesSection shows one shelf of each top category: the one that the address names, or the first that has albums.
func aislesSection(p *Page, d readapi.Discovery) (templ.Component, error) {
	aisles, err := readapi.Aisles(p.Query)
	var sections []templ.Component
	for _, aisle := range aisles {
		named := slices.IndexFunc(aisle.Shelves, func(s readapi.Shelf) bool { return s.ID == p.Param("shelf") })
		for _, shelf := range aisle.Shelves[max(named, 0):] {
			if shelf.Albums, err = d.Hottest(p.Query, shelf.ID, true); err != nil {
				return nil, err
			} else if len(shelf.Albums) > 0 || named >= 0 {
				sections = append(sections, aisleOnHome(p, aisle, shelf))
				break
			}
		}
	}
	return templ.Join(sections...), err
}
