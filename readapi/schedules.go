package readapi

import (
	"maps"
	"slices"
	"time"

	"storyhall/events"
	"storyhall/internal/schedule"
	"storyhall/projections/site"
)

// Schedule is a job that runs at set times.
type Schedule struct {
	Name  string    `json:"name"`
	Times string    `json:"times" doc:"A cron line, in the site's time zone"`
	Next  time.Time `json:"next_run,omitzero" required:"false"`
	schedule.Schedule
}

// Schedules lists the schedules.
func Schedules(q *Query, _ None) (List[Schedule], error) {
	return list(q, site.ScheduleNames, "", Ascending, Paging{Limit: 100}, func(name string) (Schedule, bool) {
		s, found := site.Schedules.Find(q, name)
		s.Runs = append([]schedule.Run{}, s.Runs...)
		return Schedule{name, s.Times(), site.Timers.Get(q, schedule.Subject(name))[schedule.Timer], s}, found
	}), nil
}

// TimerKind is the timers of one name.
type TimerKind struct {
	Name string `json:"name"`
	site.TimerKind
}

// TimerKinds lists the kinds of timer that were ever set, but for those of schedules.
func TimerKinds(q *Query, _ None) (List[TimerKind], error) {
	kinds, all := site.TimerKinds.Get(q, events.Site), List[TimerKind]{Items: []TimerKind{}}
	for _, name := range slices.Sorted(maps.Keys(kinds)) {
		if name != schedule.Timer {
			all.Items = append(all.Items, TimerKind{name, kinds[name]})
		}
	}
	return all, nil
}

// Timer is a timer that is set.
type Timer struct {
	Timer   string    `json:"timer"`
	Subject string    `json:"subject"`
	Due     time.Time `json:"due"`
	Movable bool      `json:"movable" doc:"Whether POST /admin/timer-moves takes it"`
}

// TimersOfKind asks for a page of the timers of one name.
type TimersOfKind struct {
	ByID
	Paging
}

// Timers lists the timers of a kind.
func Timers(q *Query, in TimersOfKind) (List[Timer], error) {
	return list(q, site.TimersByDue, in.ID, Ascending, in.Paging, func(subject string) (Timer, bool) {
		due, set := site.Timers.Get(q, subject)[in.ID]
		return Timer{in.ID, subject, due, schedule.Movable(in.ID)}, set
	}), nil
}
