// Package alert is a condition that the operator must hear of, as both sides see it.
package alert

import (
	"strings"
	"time"

	"storyhall/events"
)

const (
	prefix = "alert."
	// quiet is how long an alert that stands waits before it tells of a further occurrence, so that an outage which
	// leaves a thousand dead letters sends a few messages.
	quiet = 10 * time.Minute
)

// Subject returns the subject of an alert's events.
func Subject(name string) string { return prefix + name }

// Named returns the alert that a subject belongs to, if any.
func Named(subject string) (name string, ok bool) { return strings.CutPrefix(subject, prefix) }

// Finding is what a look at a condition found. The zero value says that all is well.
type Finding struct {
	// Detail says what is wrong. It goes into the log and to the operator, so it must hold nothing personal.
	Detail string
	// Occurrence, if it differs from that of the alert that stands, has the operator told again.
	Occurrence string
}

// Alert is a condition that holds.
type Alert struct {
	Name string `json:"name"`
	events.AlertRaised
	RaisedAt time.Time `json:"raised_at"`
}

// Of returns the alert that an event raised.
func Of(e *events.Event, d events.AlertRaised) Alert {
	name, _ := Named(e.Subject)
	return Alert{name, d, e.Time}
}

// Outdated reports whether a finding calls for an event. The zero Alert is one that is not raised.
func (a Alert) Outdated(f Finding, now time.Time) bool {
	if raised, holds := a.Name != "", f.Detail != ""; !raised || !holds {
		return raised != holds
	}
	return f.Occurrence != a.Occurrence && now.Sub(a.RaisedAt) >= quiet
}
