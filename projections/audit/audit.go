// Package audit reads the whole log, and checks what must always hold. It trusts no derived store.
package audit

import (
	"context"
	"errors"
	"fmt"
	"time"

	"storyhall/events"
	"storyhall/events/log"
)

// mostFindings bounds a report.
const mostFindings = 100

// Report is the outcome of an audit.
type Report struct {
	OK       bool     `json:"ok"`
	Events   uint64   `json:"events"`
	Checks   []string `json:"checks" doc:"What was checked"`
	Findings []string `json:"findings" doc:"What does not hold; the first 100"`
}

func (r *Report) findf(format string, args ...any) {
	if len(r.Findings) < mostFindings {
		r.Findings = append(r.Findings, fmt.Sprintf(format, args...))
	}
}

// A check sees every event in order, and is then told that the log has ended.
type check interface {
	see(r *Report, e *events.Event)
	end(r *Report, now time.Time)
}

type namedCheck struct {
	name  string
	start func() check
}

var checks []namedCheck

func register(name string, start func() check) { checks = append(checks, namedCheck{name, start}) }

// Run audits a log. A damaged log is a finding; an error means that the audit could not be done.
func Run(ctx context.Context, l log.Log, now time.Time) (Report, error) {
	r := Report{Checks: []string{"chain"}, Findings: []string{}}
	var running []check
	for _, c := range checks {
		r.Checks, running = append(r.Checks, c.name), append(running, c.start())
	}
	err := events.Read(ctx, l, log.Checkpoint{}, func(commits []events.Commit) error {
		for _, c := range commits {
			for _, e := range c.Events {
				if r.Events++; e.Position != r.Events {
					r.findf("event %d says that it is event %d", r.Events, e.Position)
				}
				for _, c := range running {
					c.see(&r, e)
				}
			}
		}
		return nil
	})
	if errors.Is(err, log.ErrDamaged) {
		r.findf("%v", err)
		return r, nil
	} else if err != nil {
		return r, err
	}
	for _, c := range running {
		c.end(&r, now)
	}
	r.OK = len(r.Findings) == 0
	return r, nil
}
