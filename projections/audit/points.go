package audit

import (
	"time"

	"storyhall/events"
	"storyhall/internal/points"
)

func init() {
	register("points", func() check { return &earnedPoints{map[string]points.Account{}, map[string]int64{}} })
}

// earnedPoints checks that no day or order earns twice, and that nobody spends points which they don't have.
type earnedPoints struct {
	accounts  map[string]points.Account
	collected map[string]int64 // by order
}

func (c *earnedPoints) see(r *Report, e *events.Event) {
	change, is := e.Data.(events.PointsChange)
	if !is {
		return
	}
	a := c.accounts[e.Subject]
	a.Balance += change.Gain()
	switch d := change.(type) {
	case events.CheckedIn:
		if a.CheckedIn(d.Day) {
			r.findf("user %s checked in twice on %s", e.Subject, d.Day)
		}
		a.LastDay = d.Day
	case events.PointsCollected:
		if _, before := c.collected[d.Order]; before {
			r.findf("order %s earned points twice", d.Order)
		}
		c.collected[d.Order] = d.Points
	case events.PointsTakenBack:
		if c.collected[d.Order] -= d.Points; c.collected[d.Order] < 0 {
			r.findf("order %s lost more points than it earned", d.Order)
		}
	case events.PointsSpent:
		if a.Balance < 0 {
			r.findf("user %s bought coupon %s with points that they did not have", e.Subject, d.Coupon)
		}
	}
	c.accounts[e.Subject] = a
}

func (*earnedPoints) end(*Report, time.Time) {}
