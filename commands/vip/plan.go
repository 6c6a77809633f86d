// Package vip sells membership, and shares its income among the creators whom members heard.
package vip

import (
	"fmt"
	"net/http"
	"time"

	"storyhall/commands"
	"storyhall/commands/orders"
	"storyhall/commands/site"
	"storyhall/events"
	"storyhall/internal/ledger"
	"storyhall/internal/order"
	"storyhall/internal/problem"
	"storyhall/internal/store"
)

const (
	remindBefore = 3 * 24 * time.Hour
	mostYears    = 100
	lengthFormat = "P%dM%dD" // a line's detail
)

// Reminder tells a member that their time is nearly up.
const Reminder commands.Timer = "vip.reminder"

// ErrNoSuchPlan is also the answer about a plan that was withdrawn.
var ErrNoSuchPlan = problem.New(http.StatusNotFound, "no_such_plan", "There is no such plan.")

var plans = store.NewDocs[events.PlanOffered](commands.Schema, "vip-plan")

func init() {
	commands.Fold(func(s *commands.State, e *events.Event, d events.PlanOffered) { plans.Put(s, e.Subject, d) })
	commands.Fold(func(s *commands.State, e *events.Event, _ events.PlanWithdrawn) { plans.Delete(s, e.Subject) })
	orders.Sell("vip", price, orders.Kind{Income: ledger.VIP, Admit: admit, Deliver: extend, Undo: shorten})
}

// Wish is a wish for VIP time.
type Wish struct {
	PlanID string `json:"plan_id,omitempty" maxLength:"32" doc:"For vip"`
	Days   int    `json:"days,omitempty" minimum:"1" maximum:"3660" doc:"For vip that staff grant, in place of a plan"`
}

func price(tx *commands.Tx, b orders.Buyer, wish Wish) (events.Offer, error) {
	plan, found := plans.Find(tx, wish.PlanID)
	line := events.Line{Item: wish.PlanID, Title: plan.Name, Price: plan.Price, Detail: fmt.Sprintf(lengthFormat, plan.Months, 0)}
	if b.Granted && wish.Days > 0 {
		line = events.Line{Item: "vip", Title: fmt.Sprintf("VIP +%dd", wish.Days), Detail: fmt.Sprintf(lengthFormat, 0, wish.Days)}
	} else if !found {
		return events.Offer{}, ErrNoSuchPlan
	}
	return events.Offer{Lines: []events.Line{line}}, nil
}

func admit(tx *commands.Tx, o *events.OrderPlaced) *problem.Problem {
	if orders.IsMember(tx, o.Buyer, tx.Now.AddDate(mostYears, 0, 0)) {
		return orders.ErrLimitReached
	}
	return nil
}

func extend(tx *commands.Tx, o order.Order) *problem.Problem {
	var months, days int
	if _, err := fmt.Sscanf(o.Lines[0].Detail, lengthFormat, &months, &days); err != nil {
		panic(err) // price wrote it
	}
	from := later(tx.Now, orders.Memberships.Get(tx, o.Buyer).Until)
	until := addMonths(from.In(site.Settings(tx).Zone()), months).AddDate(0, 0, days)
	tx.Emit(o.ID, events.VIPExtended{User: o.Buyer, From: from, Until: until.UTC()})
	return nil
}

// addMonths stops at a shorter month's last day, where AddDate would run on into the next.
func addMonths(t time.Time, months int) time.Time {
	then := t.AddDate(0, months, 0)
	if then.Day() != t.Day() {
		return then.AddDate(0, 0, -then.Day())
	}
	return then
}

// shorten takes back what is left of the order's own period, and leaves the others whole.
func shorten(tx *commands.Tx, o order.Order, _ events.RefundRequested) {
	m := orders.Memberships.Get(tx, o.Buyer)
	for _, p := range m.Periods {
		if p.Order == o.ID && p.Until.After(tx.Now) {
			tx.Emit(o.ID, events.VIPShortened{User: o.Buyer, Until: m.Until.Add(-p.Until.Sub(later(p.From, tx.Now)))})
			return
		}
	}
}

func later(a, b time.Time) time.Time {
	if b.After(a) {
		return b
	}
	return a
}

// PlanReminder sets a member's reminder by their time as it now is.
func PlanReminder(tx *commands.Tx, user string) error {
	if due := orders.Memberships.Get(tx, user).Until.Add(-remindBefore); due.After(tx.Now) {
		Reminder.Set(tx, user, due)
	} else {
		Reminder.Cancel(tx, user)
	}
	return nil
}

// Offer puts a plan on sale.
func Offer(tx *commands.Tx, c events.PlanOffered) (commands.Created, error) {
	id := tx.NewID()
	tx.Emit(id, c)
	return commands.Created{ID: id}, nil
}

// OnePlan is a command about a plan.
type OnePlan struct {
	ID string `path:"id" json:"-"`
}

// Withdraw takes a plan off sale. Its members keep their time, and its open orders can still be paid.
func Withdraw(tx *commands.Tx, c OnePlan) error {
	if !plans.Has(tx, c.ID) {
		return ErrNoSuchPlan
	}
	tx.Emit(c.ID, events.PlanWithdrawn{})
	return nil
}

// Routes serves the area's commands.
func Routes(api *commands.API) {
	commands.Handle(api, "POST /vip-plans", "Put a VIP plan on sale", commands.Administrator, Offer, commands.Creates)
	commands.Perform(api, "DELETE /vip-plans/{id}", "Take a VIP plan off sale", commands.Administrator, Withdraw)
}
