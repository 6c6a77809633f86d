package sagas

import (
	"context"
	"errors"
	"time"

	"storyhall/commands"
	"storyhall/commands/site"
	"storyhall/events"
	"storyhall/internal/schedule"
)

// Schedules: a timer starts each run, an effect does it, and the timer is set again.
func init() {
	after[events.ScheduleDeclared](site.Arm)
	after[events.ScheduleWithdrawn](site.Arm)
	after[events.ScheduleRetimed](site.Arm)
	after[events.SchedulePaused](site.Arm)
	after[events.ScheduleResumed](site.Arm)
	after[events.SiteConfigured](site.ArmAll)

	onTimer(site.ScheduleDue, site.StartOnTime)
	after[events.ScheduleStarted](func(tx *commands.Tx, subject string) error {
		site.ScheduledRun(subject).Request(tx, subject, struct{}{})
		return nil
	})
	// Only a job that panics becomes a dead letter. It must not hold up the next run.
	on(func(tx *commands.Tx, subject string, d events.EffectFailed) error {
		if _, scheduled := schedule.Named(d.Kind); scheduled {
			tx.Emit(subject, events.ScheduleRan{Failed: true, Summary: d.Cause})
		}
		return nil
	})
}

// longestRun is when a scheduled job is given up.
const longestRun = 12 * time.Hour

// Schedule has a job run on the writer's node, at times that are a cron line in the site's zone, unless the operator
// chooses others. The job sums up what it did in a sentence. An error fails the run, which raises an alert and is not
// repeated before the next time; a run that a stop cuts short starts again. Both texts go into the log.
func Schedule(e *Effects, name, times string, job func(context.Context) (summary string, err error)) {
	if e.schedules == nil {
		e.schedules = map[string]string{}
	}
	subject := schedule.Subject(name)
	e.schedules[subject] = times
	Handle(e, site.ScheduledRun(subject), Policy{Tries: 1, Parallel: 1, Timeout: longestRun}, func(ctx context.Context, _ Job[struct{}]) (Report, error) {
		summary, err := job(ctx)
		if err != nil && errors.Is(ctx.Err(), context.Canceled) {
			return nil, err
		} else if err != nil {
			summary = err.Error()
		}
		return func(tx *commands.Tx) error {
			tx.Emit(subject, events.ScheduleRan{Failed: err != nil, Summary: firstLine(summary)})
			return nil
		}, nil
	})
}

// declareSchedules has the state's schedules be this node's.
func (e *Effects) declareSchedules(ctx context.Context) error {
	err := e.Writer.Insist(ctx, func(tx *commands.Tx) error { return site.DeclareSchedules(tx, e.schedules) })
	if ctx.Err() != nil {
		return nil
	}
	return err
}
