package app

import (
	"context"
	"errors"
	"fmt"
	"net/mail"
	"strings"
	"time"

	"storyhall/commands"
	sitecommands "storyhall/commands/site"
	"storyhall/events"
	"storyhall/internal/alert"
	"storyhall/internal/disk"
	"storyhall/internal/fetch"
	"storyhall/internal/store"
	"storyhall/projections"
	siteviews "storyhall/projections/site"
	"storyhall/sagas"
)

// AlertFlags say how alerts reach the operator.
type AlertFlags struct {
	AlertEmail   []string `placeholder:"ADDRESS" help:"Who gets alerts by e-mail. By default, the administrators who have verified an address."`
	AlertWebhook string   `placeholder:"URL" help:"Where alerts are posted as JSON. Prefer the variable to the flag."`
}

const lookEvery = time.Second

// condition is something that the operator must hear of.
type condition struct {
	name, title string
	look        func(*projections.Reader) alert.Finding
}

// alert declares a condition. The writer's node calls look every second, so it must be cheap. The console's words for
// it are "alert.NAME" in web/text.
func (s *site) alert(name, title string, look func(*projections.Reader) alert.Finding) {
	s.conditions = append(s.conditions, condition{name, title, look})
}

// standingAlerts says of every condition, by name, whether its alert stands. It works on any node.
func (s *site) standingAlerts(ctx context.Context) (map[string]bool, error) {
	r, standing := s.views.Reader(ctx, 0), map[string]bool{}
	for _, c := range s.conditions {
		standing[c.name] = siteviews.Alerts.Has(r, c.name)
	}
	return standing, r.Err()
}

func (s *site) herald() sagas.Herald {
	return sagas.Herald{Writer: s.writer, Mail: s.mail, To: s.AlertEmail, Webhook: s.AlertWebhook}
}

func (s *site) wireAlerts() error {
	for _, address := range s.AlertEmail {
		if _, err := mail.ParseAddress(address); err != nil {
			return fmt.Errorf("--alert-email must be an address such as me@example.com, not %q", address)
		}
	}
	if len(s.AlertEmail) > 0 && s.mail == nil {
		return errors.New("--alert-email needs --smtp and --mail-from")
	} else if s.AlertWebhook != "" && !fetch.IsURL(s.AlertWebhook) {
		return errors.New("--alert-webhook must start with https:// or http://")
	}
	s.herald().Handle(s.effects)
	s.alert("audit_failed", "The audit failed", failedRuns(func(name string) bool { return name == auditSchedule }))
	s.alert("schedule_failed", "A scheduled job failed", failedRuns(func(name string) bool { return name != auditSchedule }))
	s.alert("dead_letters", "A step waits for a person", newDeadLetter)
	s.alert("disk_filling", "The disk is filling up", s.fillingDisk)
	s.work(s.watchConditions)
	return nil
}

func (s *site) watchConditions(ctx context.Context) error {
	for tick := time.Tick(lookEvery); ; {
		select {
		case <-ctx.Done():
			return nil
		case <-tick:
		}
		if s.node == nil || s.node.Leading() {
			s.lookAtConditions(ctx)
		}
	}
}

func (s *site) lookAtConditions(ctx context.Context) {
	r, found := s.views.Reader(ctx, 0), map[string]alert.Finding{}
	for name := range siteviews.AlertNames.All(r, "") {
		found[name] = alert.Finding{} // it clears, should this node have no such condition
	}
	titles := map[string]string{}
	for _, c := range s.conditions {
		found[c.name], titles[c.name] = c.look(r), c.title
	}
	for name, finding := range found {
		if siteviews.Alerts.Get(r, name).Outdated(finding, s.Now()) && r.Err() == nil {
			_, _ = s.writer.Do(func(tx *commands.Tx) error { // the next look tries again
				sitecommands.Observe(tx, name, titles[name], finding)
				return nil
			})
		}
	}
}

// failedRuns is the condition that the last run of one of the chosen schedules failed.
func failedRuns(chosen func(name string) bool) func(*projections.Reader) alert.Finding {
	return func(r *projections.Reader) alert.Finding {
		var details []string
		var latest time.Time
		for name := range siteviews.ScheduleNames.All(r, "") {
			if last := siteviews.Schedules.Get(r, name).Last(); last.Failed && chosen(name) {
				if details = append(details, name+": "+last.Summary); last.EndedAt.After(latest) {
					latest = last.EndedAt
				}
			}
		}
		return alert.Finding{Detail: strings.Join(details, "\n"), Occurrence: latest.Format(time.RFC3339Nano)}
	}
}

func newDeadLetter(r *projections.Reader) alert.Finding {
	newest, found := siteviews.NewestDeadLetter.Find(r, events.Site)
	if !found || len(siteviews.DeadLetterIDs.Range(r, "", store.Range{Limit: 1})) == 0 {
		return alert.Finding{}
	}
	return alert.Finding{
		Detail:     fmt.Sprintf("%s of %s: %s", newest.Kind, newest.Subject, newest.Cause),
		Occurrence: newest.FailedAt.Format(time.RFC3339Nano),
	}
}

// fillingDisk warns while the alert can still be written: at five times the reserve below which nothing is saved.
func (s *site) fillingDisk(r *projections.Reader) alert.Finding {
	margin := 5 * s.ReserveMB << 20
	if siteviews.Alerts.Has(r, "disk_filling") {
		margin += margin / 5 // so that it does not come and go
	}
	if free, err := disk.Free(s.Data); err == nil && free < margin {
		return alert.Finding{Detail: fmt.Sprintf("%d MiB are free. Below %d MiB the site saves nothing.", free>>20, s.ReserveMB)}
	}
	return alert.Finding{}
}
