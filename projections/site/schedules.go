package site

import (
	"storyhall/events"
	"storyhall/internal/alert"
	"storyhall/internal/schedule"
	"storyhall/internal/store"
	"storyhall/projections"
)

// The views of schedules and alerts, by name.
var (
	Schedules     = store.NewDocs[schedule.Schedule](Projection.Schema, "schedule")
	ScheduleNames = store.NewSets(Projection.Schema, "schedules") // those that are declared
	Alerts        = store.NewDocs[alert.Alert](Projection.Schema, "alert")
	AlertNames    = store.NewSets(Projection.Schema, "alerts") // those that stand
	// NewestDeadLetter holds, under events.Site, the last effect to fail but for those that tell of alerts.
	NewestDeadLetter = store.NewDocs[DeadLetter](Projection.Schema, "newest-dead-letter")
)

func init() {
	projections.On(Projection, func(v *projections.View, e *events.Event, d events.ScheduleChange) {
		name, _ := schedule.Named(e.Subject)
		Schedules.Edit(v, name).Apply(e)
		switch d.(type) {
		case events.ScheduleDeclared:
			ScheduleNames.Add(v, "", name)
		case events.ScheduleWithdrawn:
			ScheduleNames.Remove(v, "", name)
		}
	})

	projections.On(Projection, func(v *projections.View, e *events.Event, d events.AlertRaised) {
		a := alert.Of(e, d)
		Alerts.Put(v, a.Name, a)
		AlertNames.Add(v, "", a.Name)
	})
	projections.On(Projection, func(v *projections.View, e *events.Event, _ events.AlertCleared) {
		name, _ := alert.Named(e.Subject)
		Alerts.Delete(v, name)
		AlertNames.Remove(v, "", name)
	})
	projections.On(Projection, func(v *projections.View, e *events.Event, d events.EffectFailed) {
		if _, ofAlert := alert.Named(e.Subject); !ofAlert { // or a webhook that is down would raise alerts without end
			NewestDeadLetter.Put(v, events.Site, DeadLetter{d.Effect, d.Kind, e.Subject, d.Cause, e.Time})
		}
	})
}
