package web

import (
	"time"

	"storyhall/internal/access"
	"storyhall/internal/order"
	"storyhall/readapi"
)

// MoneyMenu is the parts of the console that are about money.
const MoneyMenu Menu = "money"

// mountBooks serves a creator's earnings, and the console's pages about money.
func mountBooks(pages *Pages) {
	month := func(p *Page) readapi.InMonth { return readapi.InMonth{Month: p.Param("month")} }
	pages.Link(StudioMenu, Link{60, "/studio/earnings", "earnings.title", "", access.Creator})
	pages.Handle("/studio/earnings", access.Listener, show("earnings.title",
		func(p *Page) (readapi.Earnings, error) { return readapi.MyEarnings(p.Query, month(p)) }, earningsPage))

	pages.Link(ConsoleMenu, Link{30, "/console/money", "books.title", "", access.Administrator})
	part := func(path, title string, render Render) {
		pages.Link(MoneyMenu, Link{0, "/console/money" + path, title, "", access.Administrator})
		pages.Handle("/console/money"+path, access.Administrator, render)
	}
	part("", "statement.title", show("statement.title",
		func(p *Page) (readapi.Statement, error) { return readapi.MonthlyStatement(p.Query, month(p)) }, statementPage))
	part("/orders", "orders.title", show("orders.title", func(p *Page) (readapi.List[order.Summary], error) {
		return readapi.AllOrders(p.Query, readapi.OrderSearch{Paging: p.Paging(30), Find: p.Param("q")})
	}, allOrdersPage))
	part("/refunds", "refunds.title", show("refunds.title", func(p *Page) (readapi.List[readapi.Refund], error) {
		return readapi.Refunds(p.Query, readapi.RefundFilter{Paging: p.Paging(30), Owed: p.Param("owed") != ""})
	}, refundsPage))
	part("/unmatched", "unmatched.title", show("unmatched.title", paged(30, readapi.UnmatchedPayments), unmatchedPage))
	part("/payouts", "payouts.title", show("payouts.title", paged(30, readapi.Earners), payoutsPage))
	part("/plans", "plans.title", show("plans.title", paged(100, readapi.Plans), plansPage))
	part("/coupons", "coupons.title", show("coupons.title", paged(30, readapi.Coupons), couponsPage))
	part("/grants", "grants.title", show("grants.title", paged(30, readapi.CodeBatches), grantsPage))

	pages.Link(ConsoleMenu, Link{31, "/console/takedowns", "takedowns.title", "", access.Moderator})
	pages.Handle("/console/takedowns", access.Moderator, show("takedowns.title", paged(30, readapi.Takedowns), takedownsPage))
}

func monthAfter(month string, by int) string {
	start, _ := time.Parse(readapi.MonthLayout, month) // a query has spelled it
	return start.AddDate(0, by, 0).Format(readapi.MonthLayout)
}

func earningsByDay(e readapi.Earnings) (points []chartPoint, sum int64) {
	for _, day := range e.Days {
		points, sum = append(points, chartPoint{day.Day, day.Earned - day.Refunded}), sum+day.Earned-day.Refunded
	}
	return points, sum
}
