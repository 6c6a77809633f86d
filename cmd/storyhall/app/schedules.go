package app

import (
	"context"
	"fmt"
	"time"

	"storyhall/projections"
	"storyhall/projections/audit"
	siteviews "storyhall/projections/site"
	"storyhall/projections/unused"
	"storyhall/sagas"
)

const auditSchedule = "audit"

// schedule declares a job that runs at set times, as sagas.Schedule says. The console's words for it are
// "schedule.NAME" in web/text.
func (s *site) schedule(name, times string, job func(context.Context) (summary string, err error)) {
	sagas.Schedule(s.effects, name, times, job)
}

// scheduleEverywhere is schedule for a job on what each node has of its own. The others follow the writer's node.
func (s *site) scheduleEverywhere(name, times string, job func() (summary string)) {
	s.schedule(name, times, func(context.Context) (string, error) { return job(), nil })
	if s.node == nil {
		return
	}
	s.work(func(ctx context.Context) error {
		var done time.Time
		s.views.Watch(ctx, name, func(r *projections.Reader) (more bool, _ error) {
			if ran := siteviews.Schedules.Get(r, name).LastGood; ran.After(done) {
				if done = ran; !s.node.Leading() {
					job()
				}
			}
			return false, nil
		}, nil)
		return nil
	})
}

func (s *site) wireSchedules() {
	s.schedule(auditSchedule, "30 3 * * *", s.audit)
	s.schedule("media", "30 4 * * *", s.removeUnusedMedia)
}

func (s *site) audit(ctx context.Context) (string, error) {
	report, err := audit.Run(ctx, s.feed.Log, s.Now())
	if err == nil && !report.OK {
		err = fmt.Errorf("%s (storyhall audit lists all %d findings)", report.Findings[0], len(report.Findings))
	}
	return fmt.Sprintf("All holds over %d events.", report.Events), err
}

// removeUnusedMedia waits at each file for any backup to end.
func (s *site) removeUnusedMedia(ctx context.Context) (string, error) {
	keys, err := unused.Find(ctx, s.views, s.media, s.Now())
	for _, key := range keys {
		if err := s.media.Delete(ctx, key); err != nil {
			return "", err
		}
		s.logger.Info("removed a media file that nothing refers to", "key", key)
	}
	return fmt.Sprintf("Files removed: %d.", len(keys)), err
}
