package web

import (
	"slices"
	"time"

	"github.com/a-h/templ"

	"storyhall/events"
	"storyhall/internal/access"
	"storyhall/internal/order"
	"storyhall/readapi"
)

// mostRewards is as many as events.PointsConfigured takes.
const mostRewards = 6

func mountPoints(pages *Pages) {
	pages.Link(MyMenu, Link{53, "/me/points", "points.title", "", access.Listener})
	pages.Link(HomeMenu, Link{40, "/me/points", "points.title", "star", access.Listener})
	pages.Handle("/me/points", access.Listener, show("points.title", func(p *Page) (readapi.CheckIns, error) {
		return readapi.MyCheckIns(p.Query, readapi.InMonth{Month: p.Param("month")})
	}, pointsPage))
	pages.Handle("/me/points/purchases", access.Listener, show("points.purchases", paged(100, readapi.Uncollected), purchasePointsPage))
	pages.Handle("/me/points/history", access.Listener, show("points.history", paged(50, readapi.PointHistory), pointHistoryPage))
	pages.Section(OrderSlot, 60, func(p *Page, id string) (templ.Component, error) {
		if e, owed := p.Earning(id); owed {
			return pointsOfOrder(p, e), nil
		}
		return nil, nil
	})

	pages.Link(MoneyMenu, Link{1, "/console/money/points", "points.title", "", access.Administrator})
	pages.Handle("/console/money/points", access.Administrator, show("points.title", func(p *Page) (events.PointsConfigured, error) {
		return readapi.PointRules(p.Query, readapi.None{})
	}, pointRulesPage))
}

// weeksOf returns the days of a month in weeks that start on Monday. Those of other months are zero.
func weeksOf(month string) [][]time.Time {
	first, _ := time.Parse(readapi.MonthLayout, month) // a query has spelled it
	days := make([]time.Time, (first.Weekday()+6)%7)
	for day := first; day.Month() == first.Month(); day = day.AddDate(0, 0, 1) {
		days = append(days, day)
	}
	return slices.Collect(slices.Chunk(days, 7))
}

// readyPoints returns the orders whose points can be collected, and the sum of those.
func readyPoints(earnings []readapi.Earning) (orders []string, sum int64) {
	for _, e := range earnings {
		if e.Ready {
			orders, sum = append(orders, e.Order), sum+e.Points
		}
	}
	return orders, sum
}

// whenReady says from when an order's points can be collected.
func (p *Page) whenReady(e readapi.Earning) string {
	switch {
	case e.Ready:
		return p.T("points.ready")
	case e.After != "":
		return p.T("points.after", "Day", e.After)
	}
	return p.T("points.after_use")
}

// usableCoupons returns those of the reader's latest coupons that are still good.
func usableCoupons(p *Page) []order.Coupon {
	return slices.DeleteFunc(asked(p, readapi.MyCoupons, readapi.Paging{Limit: 100}).Items, func(c order.Coupon) bool {
		return c.Code == "" || c.Over(p.Now) || c.UsedUp()
	})
}
