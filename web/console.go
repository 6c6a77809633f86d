package web

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/a-h/templ"

	"storyhall/events"
	"storyhall/internal/access"
	"storyhall/internal/docket"
	"storyhall/internal/legal"
	"storyhall/internal/order"
	"storyhall/internal/store"
	"storyhall/projections"
	"storyhall/projections/catalog"
	"storyhall/projections/orders"
	"storyhall/projections/review"
	"storyhall/projections/site"
	"storyhall/readapi"
)

// console is the operator's own pages. Each area adds the others.
type console struct{ readapi.Console }

// MountConsole serves them, and the pages that the operator writes.
func MountConsole(pages *Pages, queries readapi.Console) {
	c := console{queries}
	pages.Link(ConsoleMenu, Link{0, "/console", "console.overview", "", access.Moderator})
	pages.Handle("/console", access.Moderator, c.overview)
	pages.Link(ConsoleMenu, Link{20, "/console/money/orders", "orders.title", "", access.Administrator})
	pages.Link(ConsoleMenu, Link{21, "/console/money/refunds", "refunds.title", "", access.Administrator})
	pages.Link(ConsoleMenu, Link{46, "/console/money/plans", "plans.title", "", access.Administrator})
	pages.Link(ConsoleMenu, Link{47, "/console/review/words", "review.words", "", access.Moderator})
	part := func(place int, path, title string, render Render) {
		pages.Link(ConsoleMenu, Link{place, "/console/" + path, title, "", access.Administrator})
		pages.Handle("/console/"+path, access.Administrator, render)
	}
	part(70, "settings", "settings.title", show("settings.title", siteOf, settingsPage))
	part(71, "pages", "pages.title", show("pages.title", editedPage, editPagesPage))
	part(72, "providers", "providers.title", show("providers.title", unasked(c.ProviderList), providersPage))
	part(80, "history", "chronicle.title", findHistory)
	part(81, "sagas", "sagas.title", show("sagas.title", unasked(readapi.OverdueSagas), sagasPage))
	part(82, "dead-letters", "letters.title", show("letters.title", paged(30, readapi.DeadLetters), deadLettersPage))
	part(83, "schedules", "schedules.title", show("schedules.title", unasked(readapi.Schedules), schedulesPage))
	part(84, "timers", "timers.title", show("timers.title", unasked(readapi.TimerKinds), timersPage))
	part(85, "projections", "projections.title", show("projections.title", func(p *Page) ([]projections.Status, error) {
		return c.Views.Report(p.Context()), nil
	}, projectionsPage))
	pages.Handle("/console/history/{id}", access.Administrator, show("chronicle.title", c.history, chroniclePage))
	pages.Handle("/console/setup", access.Administrator, show("first_run.title", unasked(c.ProviderList), firstRunPage))

	pages.Handle("/pages/{id}", access.Anyone, func(p *Page) (templ.Component, error) {
		version, _ := strconv.Atoi(p.Param("version")) // with none, the last
		page, err := readapi.SitePage(p.Query, readapi.PageVersion{ByID: p.ID(), Version: version})
		if err == nil {
			p.Title = p.T("page." + page.Page)
		}
		return legalPage(p, page), err
	})
	for _, slot := range []Slot{AlbumActionsSlot, ShowSlot, OrderSlot} {
		pages.Section(slot, 95, func(p *Page, id string) (templ.Component, error) {
			if !p.Actor.Is(access.Administrator) {
				return nil, nil
			}
			return historyButton(p, "chronicle.title", id, ""), nil
		})
	}
}

// unasked adapts a query that takes no input to show.
func unasked[A any](query func(*readapi.Query, readapi.None) (A, error)) func(*Page) (A, error) {
	return func(p *Page) (A, error) { return query(p.Query, readapi.None{}) }
}

func siteOf(p *Page) (site.Site, error) { return p.Site(), nil }

func editedPage(p *Page) (site.Page, error) {
	name := legal.Pages[max(0, slices.Index(legal.Pages, p.Param("page")))]
	page := site.PageAt(p.Query, name, 0)
	page.Page = name
	return page, nil
}

// concern is something that waits for staff.
type concern struct {
	Words, Detail string
	Path          string
	Urgent        bool
	Alert         string // its name, if it is one
}

// alertPaths says where each alert is dealt with.
var alertPaths = map[string]string{
	"audit_failed": "/console/schedules", "schedule_failed": "/console/schedules", "dead_letters": "/console/dead-letters",
	"backup_stale": "/console/schedules",
}

func (c console) overview(p *Page) (templ.Component, error) {
	p.Title = p.T("console.overview")
	var concerns []concern
	const most = 100
	count := func(key, path string, n int, urgent bool) {
		if spelled := strconv.Itoa(n); n > 0 {
			if n >= most && key != "concern.reviews" {
				spelled = strconv.Itoa(most) + "+"
			}
			concerns = append(concerns, concern{Words: p.T(key, "Count", n, "N", spelled), Path: path, Urgent: urgent})
		}
	}
	operator := p.Actor.Is(access.Administrator)
	if operator {
		concerns = c.troubles(p)
		count("concern.sagas", "/console/sagas", len(asked(p, readapi.OverdueSagas, readapi.None{}).Items), true)
		count("concern.unmatched", "/console/money/unmatched", len(slices.DeleteFunc(
			asked(p, readapi.UnmatchedPayments, readapi.Paging{Limit: most}).Items, func(u readapi.UnmatchedPayment) bool { return u.Outcome != "" })), true)
	}
	count("concern.reviews", "/console/review", review.Docket.Waiting.Get(p.Query, docket.Whole), false)
	count("concern.applications", "/console/applications", len(catalog.Applicants.Range(p.Query, "", store.Range{Limit: most})), false)
	count("concern.takedowns", "/console/takedowns", len(slices.DeleteFunc(
		asked(p, readapi.Takedowns, readapi.Paging{Limit: most}).Items, func(t readapi.Takedown) bool { return t.State != "offered" })), false)
	if !operator {
		return overviewPage(p, concerns, templ.NopComponent), nil
	}
	days := lastDays(p).Days
	visits, err := p.SiteVisits(days)
	return overviewPage(p, append(concerns, c.looseEnds(p)...), siteFigures(p, asked(p, readapi.SiteFigures, readapi.VisitPeriod{Days: days}).Items, visits)), err
}

// troubles returns the alerts that stand, and the projections and providers that fail.
func (c console) troubles(p *Page) (concerns []concern) {
	for _, a := range asked(p, readapi.Alerts, readapi.None{}).Items {
		concerns = append(concerns, concern{p.wordsOr("alert."+a.Name, a.Title), a.Detail, alertPaths[a.Name], true, a.Name})
	}
	for _, s := range c.Views.Report(p.Context()) {
		if s.Failure != "" {
			concerns = append(concerns, concern{p.T("concern.projection", "Name", s.Name), s.Failure, "/console/projections", true, ""})
		}
	}
	for _, provider := range asked(p, c.ProviderList, readapi.None{}).Items {
		if test := provider.Test; !test.OK && !test.TestedAt.IsZero() {
			concerns = append(concerns, concern{p.T("concern.provider", "Name", p.providerName(provider)), test.Detail, "/console/providers", true, ""})
		}
	}
	return concerns
}

// looseEnds returns what the first run has left undone.
func (c console) looseEnds(p *Page) (concerns []concern) {
	s := p.Site()
	if s.Demo {
		return nil
	}
	if s.PublicURL == "" {
		concerns = append(concerns, concern{Words: p.T("concern.first_run"), Path: "/console/setup"})
	}
	if slices.ContainsFunc(legal.Pages, func(name string) bool { return s.Pages[name] == 0 }) {
		concerns = append(concerns, concern{Words: p.T("concern.pages"), Path: "/console/pages"})
	}
	if site.Backups.Get(p.Query, events.Site).Last.IsZero() {
		concerns = append(concerns, concern{Words: p.T("concern.no_backup"), Detail: p.T("concern.no_backup_how")})
	}
	if !c.Heralded {
		concerns = append(concerns, concern{Words: p.T("concern.unheralded"), Detail: p.T("concern.unheralded_how")})
	}
	return concerns
}

func (p *Page) providerName(provider readapi.Provider) string {
	return p.wordsOr("provider."+provider.Name, provider.Name)
}

// findHistory takes an id, an address that ends in one, or whatever somebody logs in with.
func findHistory(p *Page) (templ.Component, error) {
	p.Title = p.T("chronicle.title")
	typed := strings.TrimSpace(p.Param("q"))
	if id := readapi.FindEntity(p.Query, typed); id != "" {
		return nil, Redirect(historyPath(id, ""))
	}
	return findHistoryPage(p, typed), nil
}

func (c console) history(p *Page) (readapi.History, error) {
	return c.History(p.Query, readapi.HistoryPart{ByID: p.ID(), As: p.Param("as"), Seat: p.Param("seat"), Paging: p.Paging(100)})
}

func historyPath(id, as string) string {
	if as == "" {
		return "/console/history/" + id
	}
	return "/console/history/" + id + "?as=" + as
}

// orderPath returns an order's page or, in the console, its history.
func (p *Page) orderPath(id string) string {
	if p.under(string(ConsoleMenu)) {
		return historyPath(id, "")
	}
	return order.Path(id)
}

// entityPaths start the address of each kind's own page.
var entityPaths = map[string]string{
	"album": "/albums/", "track": "/tracks/", "venue": "/venues/", "show": "/shows/", "user": "/console/people/",
}

func (p *Page) orderSummary(id string) order.Summary { return orders.Orders.Get(p.Query, id).Summary() }

// Logo returns the address of the site's logo.
func (p *Page) Logo() string { return cmp.Or(p.Site().LogoURL, p.Asset("logo.svg")) }
