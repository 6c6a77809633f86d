package site

import (
	"time"

	"storyhall/events"
	"storyhall/internal/store"
	"storyhall/projections"
)

// Effect is an effect that is being tried.
type Effect struct {
	Kind    string
	Subject string
	Since   time.Time
}

// TimerKind sums up the timers of one name.
type TimerKind struct {
	Waiting   int       `json:"waiting"`
	Fired     int       `json:"fired"`
	LastFired time.Time `json:"last_fired,omitzero"`
}

// The views of what sagas wait for. A purchase from the wallet touches none of them.
var (
	// Timers holds when each of a subject's timers is due.
	Timers = store.NewDocs[map[string]time.Time](Projection.Schema, "timers")
	// TimersByDue holds, under each timer's name, its subjects by when they are due.
	TimersByDue = store.NewSets(Projection.Schema, "timers-by-due")
	// TimerKinds holds, under events.Site, the sums by name.
	TimerKinds = store.NewDocs[map[string]TimerKind](Projection.Schema, "timer-kinds")

	Effects      = store.NewDocs[Effect](Projection.Schema, "effect")
	EffectsByAge = store.NewSets(Projection.Schema, "effects") // dead letters are left out
	// Closing holds the orders that were given up, and wait to be sure that nobody can pay.
	Closing = store.NewSets(Projection.Schema, "closing")
)

func changeTimerKind(v *projections.View, timer string, change func(*TimerKind)) {
	kinds := TimerKinds.Edit(v, events.Site)
	if *kinds == nil {
		*kinds = map[string]TimerKind{}
	}
	kind := (*kinds)[timer]
	change(&kind)
	(*kinds)[timer] = kind
}

func stopTimer(v *projections.View, subject, timer string) {
	due, set := Timers.Get(v, subject)[timer]
	if !set {
		return
	}
	TimersByDue.Remove(v, timer, store.RankTime(due, subject))
	changeTimerKind(v, timer, func(k *TimerKind) { k.Waiting-- })
	timers := *Timers.Edit(v, subject)
	if delete(timers, timer); len(timers) == 0 {
		Timers.Delete(v, subject)
	}
}

func init() {
	projections.On(Projection, func(v *projections.View, e *events.Event, d events.TimerSet) {
		stopTimer(v, e.Subject, d.Timer)
		timers := Timers.Edit(v, e.Subject)
		if *timers == nil {
			*timers = map[string]time.Time{}
		}
		(*timers)[d.Timer] = d.Due
		TimersByDue.Add(v, d.Timer, store.RankTime(d.Due, e.Subject))
		changeTimerKind(v, d.Timer, func(k *TimerKind) { k.Waiting++ })
	})
	projections.On(Projection, func(v *projections.View, e *events.Event, d events.TimerCancelled) { stopTimer(v, e.Subject, d.Timer) })
	projections.On(Projection, func(v *projections.View, e *events.Event, d events.TimerFired) {
		stopTimer(v, e.Subject, d.Timer)
		changeTimerKind(v, d.Timer, func(k *TimerKind) { k.Fired, k.LastFired = k.Fired+1, e.Time })
	})

	owe := func(v *projections.View, id string, effect Effect) {
		Effects.Put(v, id, effect)
		EffectsByAge.Add(v, "", store.RankTime(effect.Since, id))
	}
	rest := func(v *projections.View, id string) {
		EffectsByAge.Remove(v, "", store.RankTime(Effects.Get(v, id).Since, id))
	}
	projections.On(Projection, func(v *projections.View, e *events.Event, d events.EffectRequested) {
		owe(v, d.Effect, Effect{d.Kind, e.Subject, e.Time})
	})
	projections.On(Projection, func(v *projections.View, e *events.Event, d events.EffectRetried) {
		owe(v, d.Effect, Effect{Effects.Get(v, d.Effect).Kind, e.Subject, e.Time})
	})
	projections.On(Projection, func(v *projections.View, _ *events.Event, d events.EffectFailed) { rest(v, d.Effect) })
	projections.On(Projection, func(v *projections.View, _ *events.Event, d events.EffectFinished) {
		rest(v, d.Effect)
		Effects.Delete(v, d.Effect)
	})
	projections.On(Projection, func(v *projections.View, _ *events.Event, d events.EffectDismissed) { Effects.Delete(v, d.Effect) })

	projections.On(Projection, func(v *projections.View, e *events.Event, _ events.OrderClosing) { Closing.Add(v, "", e.Subject) })
	projections.On(Projection, func(v *projections.View, e *events.Event, _ events.OrderCancelled) { Closing.Remove(v, "", e.Subject) })
	projections.On(Projection, func(v *projections.View, e *events.Event, _ events.PaymentReceived) { Closing.Remove(v, "", e.Subject) })
}
