// Package schedule is a job that runs at set times, as its events leave it. The writer's state and the views fold with it.
package schedule

import (
	"cmp"
	"net/http"
	"strings"
	"time"

	"github.com/robfig/cron/v3"

	"storyhall/events"
	"storyhall/internal/problem"
)

// ErrBadTimes refuses what is not a cron line, or one whose time never comes.
var ErrBadTimes = problem.New(http.StatusUnprocessableEntity, "bad_times",
	`Times are five fields (minute, hour, day, month, weekday) that name a day which exists, such as "30 3 * * *".`)

const (
	// Timer is the name of the timer that starts a schedule's next run.
	Timer    = "schedule"
	prefix   = "schedule."
	runsKept = 10
)

// Subject returns the subject of a schedule's events, which is also the kind of its effect.
func Subject(name string) string { return prefix + name }

// Named returns the schedule that a subject or a kind of effect belongs to, if any.
func Named(subject string) (name string, ok bool) { return strings.CutPrefix(subject, prefix) }

// Schedule is a schedule.
type Schedule struct {
	Default  string    `json:"default_times" doc:"Empty while no node has the job"`
	Own      string    `json:"own_times,omitempty" doc:"The operator's, if it was retimed"`
	Paused   bool      `json:"paused"`
	Since    time.Time `json:"since" doc:"When it was last declared"`
	Running  *Run      `json:"running,omitempty"`
	Runs     []Run     `json:"runs" doc:"The last ten, newest first"`
	LastGood time.Time `json:"last_good,omitzero" doc:"When the last run that succeeded started"`
}

// Run is one run of a schedule.
type Run struct {
	StartedAt time.Time `json:"started_at"`
	EndedAt   time.Time `json:"ended_at,omitzero"`
	By        string    `json:"by,omitempty" doc:"Who asked for it, if anybody did"`
	events.ScheduleRan
}

// Times returns the times that hold.
func (s Schedule) Times() string { return cmp.Or(s.Own, s.Default) }

// Last returns the last run that ended, or the zero Run.
func (s Schedule) Last() Run {
	if len(s.Runs) == 0 {
		return Run{}
	}
	return s.Runs[0]
}

// Apply folds in an events.ScheduleChange.
func (s *Schedule) Apply(e *events.Event) {
	switch d := e.Data.(type) {
	case events.ScheduleDeclared:
		s.Default, s.Since = d.Times, e.Time
	case events.ScheduleWithdrawn:
		s.Default = ""
	case events.ScheduleRetimed:
		s.Own = d.Times
	case events.SchedulePaused:
		s.Paused = true
	case events.ScheduleResumed:
		s.Paused = false
	case events.ScheduleStarted:
		s.Running = &Run{StartedAt: e.Time, By: e.Actor}
	case events.ScheduleRan:
		run := *cmp.Or(s.Running, &Run{StartedAt: e.Time})
		run.EndedAt, run.ScheduleRan = e.Time, d
		s.Running, s.Runs = nil, append([]Run{run}, s.Runs[:min(len(s.Runs), runsKept-1)]...)
		if !d.Failed {
			s.LastGood = run.StartedAt
		}
	}
}

// Next returns the first of the times after an instant, on the clocks of that instant's zone.
func Next(times string, after time.Time) (time.Time, error) {
	if strings.Contains(times, "=") || strings.HasPrefix(times, "@every") { // the zone is the site's, and times are the clock's
		return time.Time{}, ErrBadTimes
	}
	parsed, err := cron.ParseStandard(times)
	if err != nil {
		return time.Time{}, ErrBadTimes
	}
	next := parsed.Next(after)
	if next.IsZero() {
		return next, ErrBadTimes
	}
	return next, nil
}
