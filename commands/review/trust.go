package review

import (
	"slices"

	"storyhall/commands"
	"storyhall/events"
	"storyhall/internal/access"
	"storyhall/internal/store"
)

// standing is why a user's content skips the moderators.
type standing struct{ Trusted, Administrator bool }

var standings = store.NewDocs[standing](commands.Schema, "review-standing")

func init() {
	commands.Fold(func(s *commands.State, e *events.Event, d events.TrustChanged) {
		standings.Edit(s, e.Subject).Trusted = d.Trusted
	})
	commands.Fold(func(s *commands.State, e *events.Event, d events.RolesAssigned) {
		standings.Edit(s, e.Subject).Administrator = slices.Contains(d.Roles, access.Administrator)
	})
	commands.Fold(func(s *commands.State, e *events.Event, _ events.PersonErased) { standings.Delete(s, e.Subject) })
}

func isTrusted(tx *commands.Tx, author string) bool {
	return tx.Actor.ID == author && tx.Actor.Is(access.Administrator) || standings.Get(tx, author) != standing{}
}

// Trust lets what a user submits from now on skip the moderators, or ends that.
func Trust(tx *commands.Tx, user string, trusted bool) {
	if standings.Get(tx, user).Trusted != trusted {
		tx.Emit(user, events.TrustChanged{Trusted: trusted})
	}
}
