package orders

import (
	"slices"
	"time"

	"storyhall/commands"
	"storyhall/events"
	"storyhall/internal/store"
)

// Period is the VIP time that one order gave.
type Period struct {
	Order       string
	From, Until time.Time
}

// Membership is a user's VIP time: when it ends, and the periods of it that had not ended at its last change.
type Membership struct {
	Until   time.Time
	Periods []Period
}

// Memberships holds each user's.
var Memberships = store.NewDocs[Membership](commands.Schema, "membership")

func init() {
	commands.Fold(func(s *commands.State, e *events.Event, d events.VIPExtended) {
		m := Memberships.Edit(s, d.User)
		m.Periods = slices.DeleteFunc(m.Periods, func(p Period) bool { return !p.Until.After(e.Time) })
		m.Until, m.Periods = d.Until, append(m.Periods, Period{e.Subject, d.From, d.Until})
	})
	commands.Fold(func(s *commands.State, e *events.Event, d events.VIPShortened) {
		m := Memberships.Edit(s, d.User)
		i, cut := slices.IndexFunc(m.Periods, func(p Period) bool { return p.Order == e.Subject }), d.Until.Sub(m.Until)
		m.Until, m.Periods = d.Until, slices.Delete(m.Periods, i, i+1)
		for ; i < len(m.Periods); i++ {
			m.Periods[i].From, m.Periods[i].Until = m.Periods[i].From.Add(cut), m.Periods[i].Until.Add(cut)
		}
	})
}

// IsMember reports whether a user has VIP at a time that is about now. It ends by the clock alone.
func IsMember(r store.Reader, user string, at time.Time) bool {
	return at.Before(Memberships.Get(r, user).Until)
}
