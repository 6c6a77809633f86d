package readapi

import (
	"slices"
	"strings"

	"storyhall/events"
	"storyhall/internal/order"
	"storyhall/internal/points"
	"storyhall/internal/store"
	"storyhall/projections/community"
	"storyhall/projections/orders"
)

// PointRules returns the site's rules about points.
func PointRules(q *Query, _ None) (events.PointsConfigured, error) {
	rules := community.Points.Rules(q)
	rules.Rewards = append([]events.Reward{}, rules.Rewards...)
	return rules, nil
}

// CheckIns are the caller's streak, and their calendar of one month.
type CheckIns struct {
	Today     string   `json:"today" format:"date" doc:"In the site's time zone"`
	CheckedIn bool     `json:"checked_in" doc:"Today"`
	Streak    int      `json:"streak" doc:"The days in a row, up to today or yesterday"`
	Longest   int      `json:"longest_streak"`
	Total     int      `json:"total_days"`
	Month     string   `json:"month"`
	Days      []string `json:"days" doc:"Those of the month on which the caller checked in"`
}

// MyCheckIns returns the caller's streak, and their check-ins in a month.
func MyCheckIns(q *Query, in InMonth) (CheckIns, error) {
	a, today := community.Points.Accounts.Get(q, q.Actor.ID), q.Site().Day(q.Now)
	start, err := in.Start(q)
	if err != nil {
		return CheckIns{}, err
	}
	month := start.Format(MonthLayout)
	days := append([]string{}, community.CheckIns.Range(q, q.Actor.ID, store.Range{After: month, Limit: 31})...)
	days = slices.DeleteFunc(days, func(day string) bool { return !strings.HasPrefix(day, month) })
	return CheckIns{today, a.CheckedIn(today), a.StreakOn(today), a.Longest, a.Days, month, days}, nil
}

// PointBalance is the caller's points.
type PointBalance struct {
	Balance int64 `json:"balance" doc:"Below zero if points that were spent have been taken back"`
}

// MyPoints returns the caller's points.
func MyPoints(q *Query, _ None) (PointBalance, error) {
	return PointBalance{community.Points.Accounts.Get(q, q.Actor.ID).Balance}, nil
}

// PointHistory lists the changes to the caller's points, newest first.
func PointHistory(q *Query, p Paging) (List[community.PointEntry], error) {
	return listDocs(q, community.PointHistory, q.Actor.ID, Descending, p, community.PointEntries)
}

// Earning is an order whose points have not been collected.
type Earning struct {
	Order  string `json:"order_id"`
	Title  string `json:"title"`
	Points int64  `json:"points"`
	Ready  bool   `json:"ready" doc:"To collect, as the order can no longer be refunded"`
	After  string `json:"after,omitempty" format:"date" doc:"The last day of its refund window. Without one, it waits for its show to happen or its voucher to be used"`
}

// Uncollected lists those of a page of the caller's orders whose points are still to collect.
func Uncollected(q *Query, p Paging) (List[Earning], error) {
	return list(q, orders.ByBuyer, q.Actor.ID, Descending, p, q.Earning), nil
}

// Earning returns the points that one of the caller's orders has yet to give, if any.
func (q *Query) Earning(id string) (e Earning, owed bool) {
	o, found := orders.Orders.Find(q, id)
	if !found || o.Buyer != q.Actor.ID || community.Points.Collected.Has(q, id) {
		return e, false
	}
	rate, today := community.Points.Rules(q).SpendPerPoint, q.Site().Day(q.Now)
	e = Earning{Order: id, Title: order.Title(o.Offer), Points: points.Worth(o.Order, rate), Ready: community.Points.Final(q, o.Order, today)}
	if o.Hold == "" {
		e.After = o.RefundBy
	}
	return e, e.Points > 0
}

func init() { DownloadList("points", PointHistory) }
