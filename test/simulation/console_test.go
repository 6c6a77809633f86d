package simulation_test

import (
	"fmt"
	"slices"

	"github.com/stretchr/testify/require"

	"storyhall/commands"
	"storyhall/commands/site"
	"storyhall/events"
	"storyhall/events/log"
	"storyhall/internal/alert"
	"storyhall/internal/schedule"
	"storyhall/internal/store"
	"storyhall/projections"
	siteviews "storyhall/projections/site"
)

func init() {
	job := site.OneSchedule{Name: "job"}
	subject := schedule.Subject(job.Name)
	often(2, func(w *world, tx *commands.Tx) error {
		switch asAdmin(tx); w.IntN(10) {
		case 0, 1, 2:
			return site.DeclareSchedules(tx, map[string]string{subject: []string{"0 * * * *", "30 3 * * *"}[w.IntN(2)]})
		case 3:
			return site.Retime(tx, site.RetimeSchedule{OneSchedule: job, Times: []string{"", "*/5 * * * *", "never"}[w.IntN(3)]})
		case 4:
			return []func(*commands.Tx, site.OneSchedule) error{site.Pause, site.Resume, site.RunNow}[w.IntN(3)](tx, job)
		case 5:
			return site.DeclareSchedules(tx, nil)
		case 6:
			return site.Write(tx, site.WritePage{Page: "terms", PageText: events.PageText{EN: []string{"", "Be kind."}[w.IntN(2)]}})
		case 7:
			site.Observe(tx, "test", "Test", alert.Finding{Detail: []string{"", "Wrong"}[w.IntN(2)], Occurrence: fmt.Sprint(w.IntN(2))})
			return nil
		}
		for _, run := range commands.OwedEffects(tx, subject, "", 1) {
			return run.Finish(tx, func(tx *commands.Tx) error { tx.Emit(subject, events.ScheduleRan{}); return nil })
		}
		return nil
	})

	// No run starts beside another, a schedule has a timer just when it should, and the console counts every timer.
	checks = append(checks, func(w *world, r *projections.Reader) {
		running := false
		for _, e := range w.Since(log.Checkpoint{}) {
			switch e.Data.(type) {
			case events.ScheduleStarted:
				require.False(w.t, running)
				running = true
			case events.ScheduleRan:
				running = false
			}
		}
		s := siteviews.Schedules.Get(r, job.Name)
		_, armed := siteviews.Timers.Get(r, subject)[schedule.Timer]
		require.Equal(w.t, s.Default != "" && !s.Paused, armed)
		for name, kind := range siteviews.TimerKinds.Get(r, events.Site) {
			waiting := slices.Collect(siteviews.TimersByDue.All(r, name))
			require.Len(w.t, waiting, kind.Waiting)
			for _, member := range waiting {
				require.Equal(w.t, member, store.RankTime(siteviews.Timers.Get(r, store.ID(member))[name], store.ID(member)))
			}
		}
	})
}
