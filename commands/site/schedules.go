package site

import (
	"maps"
	"net/http"
	"slices"
	"strings"

	"storyhall/commands"
	"storyhall/events"
	"storyhall/internal/problem"
	"storyhall/internal/schedule"
	"storyhall/internal/store"
)

// The refusals about schedules.
var (
	ErrNoSuchSchedule = problem.New(http.StatusNotFound, "no_such_schedule", "There is no such schedule.")
	ErrAlreadyRunning = problem.New(http.StatusConflict, "already_running", "That job is running already.")
)

// ScheduleDue starts a schedule's next run.
const ScheduleDue commands.Timer = schedule.Timer

var (
	// Schedules holds every schedule that was ever declared, by its subject.
	Schedules         = store.NewDocs[schedule.Schedule](commands.Schema, "schedule")
	declaredSchedules = store.NewSets(commands.Schema, "schedules")
)

func init() {
	commands.Fold(func(s *commands.State, e *events.Event, _ events.ScheduleChange) {
		Schedules.Edit(s, e.Subject).Apply(e)
	})
	commands.Fold(func(s *commands.State, e *events.Event, _ events.ScheduleDeclared) {
		declaredSchedules.Add(s, "", e.Subject)
	})
	commands.Fold(func(s *commands.State, e *events.Event, _ events.ScheduleWithdrawn) {
		declaredSchedules.Remove(s, "", e.Subject)
	})
}

// ScheduledRun returns the effect that runs the job of a schedule, given by its subject.
func ScheduledRun(subject string) commands.Effect[struct{}] {
	return commands.Effect[struct{}](subject)
}

// DeclareSchedules makes the schedules just these, given as their default times by subject. What the operator chose stays.
func DeclareSchedules(tx *commands.Tx, times map[string]string) error {
	for _, subject := range slices.Collect(declaredSchedules.All(tx, "")) {
		if times[subject] == "" {
			tx.Emit(subject, events.ScheduleWithdrawn{})
		}
	}
	for _, subject := range slices.Sorted(maps.Keys(times)) {
		if Schedules.Get(tx, subject).Default != times[subject] {
			tx.Emit(subject, events.ScheduleDeclared{Times: times[subject]})
		}
	}
	return nil
}

// Arm sets a schedule's timer to its next time, or stops it.
func Arm(tx *commands.Tx, subject string) error {
	s := Schedules.Get(tx, subject)
	if s.Paused || s.Default == "" {
		ScheduleDue.Cancel(tx, subject)
		return nil
	}
	next, err := schedule.Next(s.Times(), tx.Now.In(Settings(tx).Zone()))
	if due, _ := ScheduleDue.Due(tx, subject); err == nil && !due.Equal(next) {
		ScheduleDue.Set(tx, subject, next)
	}
	return err
}

// ArmAll is Arm for every schedule, as the site's zone may have changed.
func ArmAll(tx *commands.Tx, _ string) error {
	for _, subject := range slices.Collect(declaredSchedules.All(tx, "")) {
		if err := Arm(tx, subject); err != nil {
			return err
		}
	}
	return nil
}

// StartOnTime answers ScheduleDue. Times that passed while the site was down make one run, and none starts beside another.
func StartOnTime(tx *commands.Tx, subject string) error {
	if Schedules.Get(tx, subject).Running == nil {
		tx.Emit(subject, events.ScheduleStarted{})
	}
	return Arm(tx, subject)
}

// OneSchedule names a schedule.
type OneSchedule struct {
	Name string `path:"id" json:"-"`
}

func (c OneSchedule) find(tx *commands.Tx) (subject string, _ schedule.Schedule, _ error) {
	subject = schedule.Subject(c.Name)
	s := Schedules.Get(tx, subject)
	if s.Default == "" {
		return subject, s, ErrNoSuchSchedule
	}
	return subject, s, nil
}

// RetimeSchedule gives a schedule other times.
type RetimeSchedule struct {
	OneSchedule
	Times string `json:"times,omitempty" maxLength:"100" doc:"A cron line of five fields, in the site's time zone; none for the default"`
}

// Retime decides RetimeSchedule.
func Retime(tx *commands.Tx, c RetimeSchedule) error {
	subject, s, err := c.find(tx)
	times := strings.Join(strings.Fields(c.Times), " ")
	if times == s.Default {
		times = ""
	}
	if err == nil && times != "" {
		_, err = schedule.Next(times, tx.Now)
	}
	if err == nil && times != s.Own {
		tx.Emit(subject, events.ScheduleRetimed{Times: times})
	}
	return err
}

// Pause stops a schedule from starting runs. One that is running goes on.
func Pause(tx *commands.Tx, c OneSchedule) error {
	subject, s, err := c.find(tx)
	if err == nil && !s.Paused {
		tx.Emit(subject, events.SchedulePaused{})
	}
	return err
}

// Resume ends a pause.
func Resume(tx *commands.Tx, c OneSchedule) error {
	subject, s, err := c.find(tx)
	if err == nil && s.Paused {
		tx.Emit(subject, events.ScheduleResumed{})
	}
	return err
}

// RunNow starts a run, even of a schedule that is paused.
func RunNow(tx *commands.Tx, c OneSchedule) error {
	subject, s, err := c.find(tx)
	switch {
	case err != nil:
		return err
	case s.Running != nil:
		return ErrAlreadyRunning
	}
	tx.Emit(subject, events.ScheduleStarted{})
	return nil
}
