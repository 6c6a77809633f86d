package app

import (
	"context"
	"fmt"

	"storyhall/projections/audit"
	"storyhall/sagas"
)

const auditSchedule = "audit"

// schedule declares a job that runs at set times, as sagas.Schedule says. The console's words for it are
// "schedule.NAME" in web/text.
func (s *site) schedule(name, times string, job func(context.Context) (summary string, err error)) {
	sagas.Schedule(s.effects, name, times, job)
}

func (s *site) wireSchedules() {
	s.schedule(auditSchedule, "30 3 * * *", s.audit)
}

func (s *site) audit(ctx context.Context) (string, error) {
	report, err := audit.Run(ctx, s.feed.Log, s.Now())
	if err == nil && !report.OK {
		err = fmt.Errorf("%s (storyhall audit lists all %d findings)", report.Findings[0], len(report.Findings))
	}
	return fmt.Sprintf("All holds over %d events.", report.Events), err
}
