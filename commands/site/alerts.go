package site

import (
	"slices"

	"storyhall/commands"
	"storyhall/events"
	"storyhall/internal/access"
	"storyhall/internal/alert"
	"storyhall/internal/store"
)

// The effects that tell the operator of an alert.
const (
	MailAlert commands.Effect[alert.Alert] = "alert.mail"
	PostAlert commands.Effect[alert.Alert] = "alert.webhook"
)

var (
	// Alerts holds the alerts that stand, by subject.
	Alerts         = store.NewDocs[alert.Alert](commands.Schema, "alert")
	administrators = store.NewSets(commands.Schema, "alerted")
)

func init() {
	commands.Fold(func(s *commands.State, e *events.Event, d events.AlertRaised) {
		Alerts.Put(s, e.Subject, alert.Of(e, d))
	})
	commands.Fold(func(s *commands.State, e *events.Event, _ events.AlertCleared) { Alerts.Delete(s, e.Subject) })
	commands.Fold(func(s *commands.State, e *events.Event, d events.RolesAssigned) {
		if slices.Contains(d.Roles, access.Administrator) {
			administrators.Add(s, "", e.Subject)
		} else {
			administrators.Remove(s, "", e.Subject)
		}
	})
}

// Administrators returns who hears of alerts unless the operator names an address. Some may have been erased.
func Administrators(tx *commands.Tx) []string { return slices.Collect(administrators.All(tx, "")) }

// Observe raises or clears an alert, if what was found calls for it.
func Observe(tx *commands.Tx, name, title string, found alert.Finding) {
	switch subject := alert.Subject(name); {
	case !Alerts.Get(tx, subject).Outdated(found, tx.Now):
	case found.Detail == "":
		tx.Emit(subject, events.AlertCleared{})
	default:
		tx.Emit(subject, events.AlertRaised{Title: title, Detail: found.Detail, Occurrence: found.Occurrence})
	}
}
