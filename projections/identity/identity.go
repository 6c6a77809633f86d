// Package identity is the views of accounts and sessions.
package identity

import (
	"storyhall/events"
	"storyhall/internal/access"
	"storyhall/internal/store"
	"storyhall/internal/vault"
	"storyhall/projections"
)

// Projection keeps the views.
var Projection = projections.New("identity", 1)

// User is an account.
type User struct {
	Username vault.Sealed[string]
	Roles    []access.Role `json:",omitempty"`
}

// The views.
var (
	Users    = store.NewDocs[User](Projection.Schema, "user")
	Sessions = store.NewDocs[access.Session](Projection.Schema, "session")
	// Renamed lists the users whose public name has changed.
	Renamed = projections.NewChanges(Projection, "renamed")
)

// Name returns what the public may call a user.
func Name(r *projections.Reader, user string) string { return Users.Get(r, user).Username.Open(r) }

func init() {
	projections.On(Projection, func(v *projections.View, e *events.Event, d events.UserSignedUp) {
		Users.Put(v, e.Subject, User{Username: d.Username})
	})
	projections.On(Projection, func(v *projections.View, e *events.Event, d events.RolesAssigned) {
		Users.Edit(v, e.Subject).Roles = d.Roles
	})
	projections.On(Projection, func(v *projections.View, e *events.Event, d events.SessionStarted) {
		Sessions.Put(v, e.Subject, access.Session{User: d.User, Expires: d.Expires})
	})
	projections.On(Projection, func(v *projections.View, e *events.Event, _ events.SessionEnded) {
		Sessions.Delete(v, e.Subject)
	})
}
