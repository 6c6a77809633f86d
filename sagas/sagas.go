// Package sagas says what follows from each event: steps in other areas, their compensations, timers and effects.
// A step runs in the commit of the event that it answers, and what must wait is itself an event, so no crash leaves
// a saga half way and replay runs none of it.
package sagas

import (
	"storyhall/commands"
	"storyhall/events"
)

// All is every saga, for the writer.
var All = &commands.Sagas{
	Timers: map[commands.Timer]func(*commands.Tx, string) error{},
}

// on has step answer every event D. An error undoes the whole command, so a step says "no" with an event.
func on[D any](step func(tx *commands.Tx, subject string, d D) error) {
	events.Add[D](&All.Steps, func(tx *commands.Tx, e *events.Event) error { return step(tx, e.Subject, e.Data.(D)) })
}

// onTimer has step answer a timer.
func onTimer(timer commands.Timer, step func(tx *commands.Tx, subject string) error) {
	if All.Timers[timer] != nil {
		panic("sagas: two answer the timer " + string(timer))
	}
	All.Timers[timer] = step
}

// after is on for a step that needs only the event's subject.
func after[D any](step func(tx *commands.Tx, subject string) error) {
	on(func(tx *commands.Tx, subject string, _ D) error { return step(tx, subject) })
}
