// Package identity is the views of accounts and sessions.
package identity

import (
	"storyhall/events"
	"storyhall/internal/person"
	"storyhall/internal/store"
	"storyhall/projections"
)

// Projection keeps the views.
var Projection = projections.New("identity", 1)

// The lists of People.
const (
	Everyone = ""
	Locked   = "locked"
)

// The views.
var (
	Tables = person.NewTables(Projection.Schema)
	// Users holds the accounts. An erased person has none.
	Users = Tables.Users
	// People holds the users by age: Everyone, the Locked, and those of each role.
	People = store.NewSets(Projection.Schema, "people")
	// Renamed lists the users whose public name or avatar may have changed, the erased among them.
	Renamed = projections.NewChanges(Projection, "renamed")
	// Forgotten lists the erased people whose key is gone.
	Forgotten = projections.NewChanges(Projection, "forgotten")
)

// Name returns what the public may call a user.
func Name(r *projections.Reader, user string) string { return Users.Get(r, user).Name(r, user) }

func init() {
	projections.On(Projection, func(v *projections.View, e *events.Event, d events.PersonChange) {
		list(v, e.Subject, People.Remove)
		Tables.Apply(v, e)
		list(v, e.Subject, People.Add)
		switch d.(type) {
		case events.PasswordChanged, events.ProfileProposed, events.ProfilePublished, events.PersonErased:
			Renamed.Touch(v, e, e.Subject)
		}
	})
	projections.On(Projection, func(v *projections.View, e *events.Event, _ events.SessionChange) { Tables.ApplySession(v, e) })
	projections.On(Projection, func(v *projections.View, _ *events.Event, d events.AccountPolicySet) {
		Tables.Policy.Put(v, events.Site, d)
	})
	projections.On(Projection, func(v *projections.View, e *events.Event, _ events.KeyDestroyed) {
		Forgotten.Touch(v, e, e.Subject)
	})
}

func list(v *projections.View, user string, change func(w store.Writer, owner, member string)) {
	p, found := Users.Find(v, user)
	if found {
		change(v, Everyone, user)
	}
	if p.Locked {
		change(v, Locked, user)
	}
	for _, role := range p.Roles {
		change(v, string(role), user)
	}
}
