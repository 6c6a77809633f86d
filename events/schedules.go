package events

// ScheduleDeclared says that the writer's node has a job to run at set times, and when it runs unless it is retimed.
type ScheduleDeclared struct {
	Times string `json:"times"`
}

// ScheduleWithdrawn says that the writer's node no longer has the job.
type ScheduleWithdrawn struct{}

// ScheduleRetimed sets the operator's own times. With none, the declared ones hold again.
type ScheduleRetimed struct {
	Times string `json:"times,omitempty"`
}

// SchedulePaused stops a schedule from starting runs by itself.
type SchedulePaused struct{}

// ScheduleResumed ends a pause.
type ScheduleResumed struct{}

// ScheduleStarted begins a run, because its time came or because the actor asked.
type ScheduleStarted struct{}

// ScheduleRan ends a run.
type ScheduleRan struct {
	Failed  bool   `json:"failed,omitempty"`
	Summary string `json:"summary,omitempty"`
}

// AlertRaised says that a condition which the operator must hear of holds, or has occurred anew.
type AlertRaised struct {
	Title      string `json:"title"`
	Detail     string `json:"detail"`
	Occurrence string `json:"occurrence,omitempty"`
}

// AlertCleared says that the condition no longer holds.
type AlertCleared struct{}

func init() {
	define[ScheduleDeclared]("schedule.declared")
	define[ScheduleWithdrawn]("schedule.withdrawn")
	define[ScheduleRetimed]("schedule.retimed")
	define[SchedulePaused]("schedule.paused")
	define[ScheduleResumed]("schedule.resumed")
	define[ScheduleStarted]("schedule.started")
	define[ScheduleRan]("schedule.ran")
	define[AlertRaised]("alert.raised")
	define[AlertCleared]("alert.cleared")
}

// ScheduleChange is an event whose subject is a schedule.
type ScheduleChange interface{ scheduleChange() }

func (ScheduleDeclared) scheduleChange()  {}
func (ScheduleWithdrawn) scheduleChange() {}
func (ScheduleRetimed) scheduleChange()   {}
func (SchedulePaused) scheduleChange()    {}
func (ScheduleResumed) scheduleChange()   {}
func (ScheduleStarted) scheduleChange()   {}
func (ScheduleRan) scheduleChange()       {}
