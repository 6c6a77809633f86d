// Package points is what check-ins and purchases earn, as both the writer's state and the views keep it.
package points

import (
	"time"

	"storyhall/events"
	"storyhall/internal/money"
	"storyhall/internal/order"
	"storyhall/internal/store"
)

// DefaultRules hold until the operator makes others. A purchase earns about 1% of its price.
var DefaultRules = events.PointsConfigured{CheckIn: 5, WeekBonus: 20, SpendPerPoint: 100, CouponDays: 30, Rewards: []events.Reward{
	{Points: 100, Amount: 100, MinTotal: 1000}, {Points: 500, Amount: 550, MinTotal: 3000}, {Points: 1000, Amount: 1200, MinTotal: 6000},
}}

// Account is one user's points and check-ins.
type Account struct {
	Balance int64  // below zero if points that were spent have been taken back
	LastDay string `json:",omitempty"` // of a check-in
	Streak  int    `json:",omitempty"` // up to LastDay
	Longest int    `json:",omitempty"`
	Days    int    `json:",omitempty"`
}

// CheckedIn reports whether today's check-in is done. A change of the site's time zone can make today an earlier day.
func (a Account) CheckedIn(today string) bool { return a.LastDay >= today }

// StreakOn returns the streak that a check-in can still extend, or has extended today.
func (a Account) StreakOn(today string) int {
	day, _ := time.Parse(time.DateOnly, today) // the site's settings spelled it
	if a.LastDay < day.AddDate(0, 0, -1).Format(time.DateOnly) {
		return 0
	}
	return a.Streak
}

// NextCheckIn returns what checking in today would be.
func (a Account) NextCheckIn(today string, rules events.PointsConfigured) events.CheckedIn {
	d := events.CheckedIn{Day: today, Streak: a.StreakOn(today) + 1, Points: rules.CheckIn}
	if d.Streak%7 == 0 {
		d.Points += rules.WeekBonus
	}
	return d
}

// Tables are the documents that the state and the views both keep. A checkout touches none of them.
type Tables struct {
	Accounts store.Docs[Account]
	// Collected holds what each order has given, less what was taken back.
	Collected store.Docs[events.PointsCollected]

	rules store.Docs[events.PointsConfigured] // under events.Site
	ended store.Docs[bool]                    // by the hold, or the order, that can no longer be refunded
}

// NewTables declares the tables in a schema.
func NewTables(s *store.Schema) Tables {
	return Tables{
		store.NewDocs[Account](s, "points"), store.NewDocs[events.PointsCollected](s, "points-collected"),
		store.NewDocs[events.PointsConfigured](s, "points-rules"), store.NewDocs[bool](s, "points-final"),
	}
}

// Rules returns the site's rules about points.
func (ts Tables) Rules(r store.Reader) events.PointsConfigured {
	if made, found := ts.rules.Find(r, events.Site); found {
		return made
	}
	return DefaultRules
}

// Fold applies an events.PointsNews.
func (ts Tables) Fold(w store.Writer, e *events.Event) {
	if d, is := e.Data.(events.PointsChange); is {
		ts.Accounts.Edit(w, e.Subject).Balance += d.Gain()
	}
	switch d := e.Data.(type) {
	case events.PointsConfigured:
		ts.rules.Put(w, events.Site, d)
	case events.CheckedIn:
		a := ts.Accounts.Edit(w, e.Subject)
		a.LastDay, a.Streak, a.Longest, a.Days = d.Day, d.Streak, max(a.Longest, d.Streak), a.Days+1
	case events.PointsCollected:
		ts.Collected.Put(w, d.Order, d)
	case events.PointsTakenBack:
		ts.Collected.Edit(w, d.Order).Points -= d.Points
	case events.PersonErased:
		ts.Accounts.Delete(w, e.Subject)
	case events.RefundsEnded:
		ts.ended.Put(w, e.Subject, true)
	}
}

// Worth returns the points for what an order has cost its buyer in the end. A top-up buys nothing, so it earns none.
func Worth(o order.Order, spendPerPoint money.Amount) int64 {
	if spendPerPoint == 0 || o.Stage != order.Completed || o.Kind == "topup" {
		return 0
	}
	kept, _ := o.Worth(o.Kept())
	return max(0, min(kept, o.Total-o.Returned(o.PaidBy))) / spendPerPoint
}

// Final reports whether an order's buyer can no longer refund it: its window has closed or, if it has a hold, its
// show has happened or its voucher is used.
func (ts Tables) Final(r store.Reader, o order.Order, today string) bool {
	if o.Hold == "" {
		return today > o.RefundBy
	}
	return ts.ended.Has(r, o.Hold) || ts.ended.Has(r, o.ID)
}
