package readapi

import (
	"context"

	"storyhall/internal/access"
	"storyhall/internal/alert"
	"storyhall/projections/history"
	"storyhall/projections/orders"
	"storyhall/projections/site"
)

// Console answers the operator's queries.
type Console struct {
	*API
	Index *history.Index
	// Providers names the outside services that the node was started with.
	Providers []string
	// Heralded says that alerts have a way to the operator.
	Heralded bool
	// NoteRebuild records who asked for a rebuild.
	NoteRebuild func(ctx context.Context, by string, projections []string)
}

// Routes serves the queries.
func (c Console) Routes() {
	c.operationRoutes()
	Get(c.API, "GET /pages/{id}", "One of the site's own pages: terms, privacy, refunds or contact", access.Anyone, SitePage)
	Get(c.API, "GET /admin/figures", "Sales, listeners and sign-ups by day", access.Administrator, SiteFigures)
	Get(c.API, "GET /admin/alerts", "The alerts that stand", access.Administrator, Alerts)
	Get(c.API, "GET /admin/providers", "The outside services, with their last tests", access.Administrator, c.ProviderList)
	Get(c.API, "GET /admin/history/{id}", "The events that name an entity, newest first", access.Administrator, c.History)
	Get(c.API, "GET /admin/sagas/overdue", "The sagas that should have moved on", access.Administrator, OverdueSagas)
	Get(c.API, "GET /admin/schedules", "The schedules, with their last runs", access.Administrator, Schedules)
	Get(c.API, "GET /admin/timers", "The kinds of timer", access.Administrator, TimerKinds)
	Get(c.API, "GET /admin/timers/{id}", "The timers of a kind, the soonest first", access.Administrator, Timers)
}

// SiteDay are the site's figures on one of its calendar days.
type SiteDay struct {
	Day string `json:"day" format:"date"`
	orders.Sales
	site.Audience
}

// SiteFigures returns the last days' figures, oldest first.
func SiteFigures(q *Query, in VisitPeriod) (days List[SiteDay], _ error) {
	for _, day := range q.lastDays(in.Days) {
		days.Items = append(days.Items, SiteDay{day, orders.DailySales.Get(q, day), site.Audiences.Get(q, day)})
	}
	return days, nil
}

// Alerts lists the alerts that stand.
func Alerts(q *Query, _ None) (List[alert.Alert], error) {
	return list(q, site.AlertNames, "", Ascending, Paging{Limit: 100}, func(name string) (alert.Alert, bool) { return site.Alerts.Find(q, name) }), nil
}

// Provider is an outside service that the site is set up with.
type Provider struct {
	Name string    `json:"name"`
	Test site.Test `json:"last_test,omitzero" required:"false"`
}

// ProviderList lists the outside services.
func (c Console) ProviderList(q *Query, _ None) (providers List[Provider], _ error) {
	for _, name := range c.Providers {
		providers.Items = append(providers.Items, Provider{name, site.Tests.Get(q, name)})
	}
	return providers, nil
}
