package events

import (
	"time"

	"storyhall/internal/access"
	"storyhall/internal/vault"
)

// UserSignedUp creates an account.
type UserSignedUp struct {
	Username     vault.Sealed[string] `json:"username"`
	PasswordHash vault.Sealed[string] `json:"password_hash,omitempty"`
}

// RolesAssigned replaces a user's roles. Every user is a listener besides.
type RolesAssigned struct {
	Roles []access.Role `json:"roles,omitempty"`
}

// SessionStarted is a login. Its subject is the hash of the token.
type SessionStarted struct {
	User    string    `json:"user"`
	Expires time.Time `json:"expires"`
}

// SessionEnded makes a token worthless.
type SessionEnded struct {
	User string `json:"user"`
}

func init() {
	define[UserSignedUp]("user.signed_up")
	define[RolesAssigned]("user.roles_assigned")
	define[SessionStarted]("session.started")
	define[SessionEnded]("session.ended")
}
