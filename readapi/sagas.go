package readapi

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"time"

	"storyhall/events"
	"storyhall/internal/order"
	"storyhall/internal/schedule"
	"storyhall/internal/store"
	"storyhall/projections/orders"
	"storyhall/projections/site"
)

// How long each kind of wait may last before its saga is overdue.
const (
	timerPatience   = time.Minute
	effectPatience  = 5 * time.Minute
	closingPatience = 10 * time.Minute
	refundPatience  = 3 * 24 * time.Hour
)

// mostOverdue bounds what is looked at of each kind of wait.
const mostOverdue = 100

// OverdueSaga is a saga that should have moved on.
type OverdueSaga struct {
	Entity Entity    `json:"entity"`
	Waits  string    `json:"waits" enum:"dead_letter,effect,timer,closing,refund" doc:"For a person, an outside call, a timer that has not fired, a payment to close, or a refund to arrive"`
	Step   string    `json:"step,omitempty" doc:"The kind of effect or timer"`
	Since  time.Time `json:"since"`
}

// OverdueSagas lists each overdue saga once, the oldest first: up to 100 for each thing that they wait for.
func OverdueSagas(q *Query, _ None) (List[OverdueSaga], error) {
	found := map[string]OverdueSaga{}
	note := func(subject, waits, step string, since time.Time, patience time.Duration) (overdue bool) {
		if patience > 0 && q.Now.Sub(since) < patience {
			return false
		}
		if entity := EntityOf(q, subject); found[entity.ID].Waits == "" {
			found[entity.ID] = OverdueSaga{entity, waits, step, since}
		}
		return true
	}
	oldest := func(sets store.Sets, owner string) []string {
		return sets.Range(q, owner, store.Range{Limit: mostOverdue})
	}

	for _, id := range oldest(site.DeadLetterIDs, "") {
		if letter, ok := site.DeadLetters.Find(q, id); ok {
			note(letter.Subject, "dead_letter", letter.Kind, letter.FailedAt, 0)
		}
	}
	for _, member := range oldest(site.EffectsByAge, "") {
		e, ok := site.Effects.Find(q, store.ID(member))
		if _, scheduled := schedule.Named(e.Kind); ok && !scheduled && !note(e.Subject, "effect", e.Kind, e.Since, effectPatience) {
			break
		}
	}
	for timer := range site.TimerKinds.Get(q, events.Site) {
		for _, member := range oldest(site.TimersByDue, timer) {
			if due, set := site.Timers.Get(q, store.ID(member))[timer]; set && !note(store.ID(member), "timer", timer, due, timerPatience) {
				break
			}
		}
	}
	for _, id := range oldest(site.Closing, "") {
		if o := orders.Orders.Get(q, id); o.Stage == order.AwaitingPayment && !o.Open() {
			note(id, "closing", "", o.PlacedAt.Add(time.Duration(o.History[len(o.History)-1].AfterMS)*time.Millisecond), closingPatience)
		}
	}
	for _, id := range oldest(orders.OwedRefundIDs, "") {
		if refund := orders.Orders.Get(q, order.Of(id)).Refund(id); refund != nil {
			note(id, "refund", "", refund.RequestedAt, refundPatience)
		}
	}
	return List[OverdueSaga]{Items: append([]OverdueSaga{}, slices.SortedFunc(maps.Values(found), func(a, b OverdueSaga) int {
		return cmp.Or(a.Since.Compare(b.Since), strings.Compare(a.Entity.ID, b.Entity.ID))
	})...)}, nil
}

// Owing is what an entity's sagas wait for.
type Owing struct {
	DeadLetters []site.DeadLetter `json:"dead_letters,omitempty"`
	Timers      []Timer           `json:"timers,omitempty"`
}

// owing gathers it from an entity and, of an order, from its payments and refunds.
func owing(q *Query, id string) (o Owing) {
	subjects, placed := []string{id}, orders.Orders.Get(q, id)
	for _, p := range placed.Payments {
		subjects = append(subjects, p.ID)
	}
	for _, r := range placed.Refunds {
		subjects = append(subjects, r.ID)
	}
	for _, subject := range subjects {
		o.DeadLetters = append(o.DeadLetters, deadLettersOf(q, subject, Paging{}).Items...)
		timers := site.Timers.Get(q, subject)
		for _, name := range slices.Sorted(maps.Keys(timers)) {
			o.Timers = append(o.Timers, Timer{name, subject, timers[name], schedule.Movable(name)})
		}
	}
	return o
}
