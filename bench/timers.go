package main

import (
	"fmt"
	"time"
)

type waitingOrder struct {
	ID      string
	Status  string
	PayBy   time.Time `json:"pay_by"`
	History []struct {
		Type string
		Time time.Time
	}
}

// leaveUnpaid places top-ups in a demo's sandbox, each of which then waits on a timer.
func leaveUnpaid(s *site, users []user, count int) []waitingOrder {
	quotes := calls[struct{ Quote string }](s, count, func(i int) (string, user, any) {
		return "POST /quotes", users[i%len(users)], object{"kind": "topup", "amount": 1000}
	})
	return calls[waitingOrder](s, count, func(i int) (string, user, any) {
		return "POST /orders", users[i%len(users)], object{"quote": quotes[i].Quote, "pay_with": "sandbox"}
	})
}

// latestTimer waits until the orders have closed, and returns by how much the worst of them was late.
func latestTimer(s *site, orders []waitingOrder) (worst time.Duration) {
	last := orders[len(orders)-1]
	time.Sleep(time.Until(last.PayBy) + time.Second)
	until("the last order has closed", func() bool { return call[waitingOrder](s, "GET /orders/"+last.ID, s.admin, nil).Status == "cancelled" })
	for _, o := range calls[waitingOrder](s, len(orders), func(i int) (string, user, any) { return "GET /orders/" + orders[i].ID, s.admin, nil }) {
		closed := o.History[len(o.History)-1]
		if closed.Type != "order.cancelled" {
			panic("order " + o.ID + " has not closed")
		}
		worst = max(worst, closed.Time.Sub(o.PayBy))
	}
	return worst
}

func init() {
	races["timers"] = func(r *rig) {
		waiting := scaled(100_000)
		idle, busy := newShop(r.product("--demo"), scaled(20_000)), newShop(r.product("--demo"), scaled(20_000))
		leaveUnpaid(busy.site, busy.users, waiting)
		busy.caughtUp()
		r.compare(fmt.Sprintf("Wallet checkouts beside %d unpaid orders", waiting), "the same with none", 0.8, busy.checkout, idle.checkout)

		s := r.product("--demo", "--order-timeout", fmt.Sprint(max(2, scaled(20)), "s"))
		worst := latestTimer(s, leaveUnpaid(s, s.signUp(20, 1), waiting))
		r.note(fmt.Sprintf("The latest of %d timers", waiting), worst.String(), "1s")
	}
}
