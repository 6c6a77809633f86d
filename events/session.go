package events

import (
	"time"

	"storyhall/internal/access"
	"storyhall/internal/vault"
)

// SessionChange is any event that changes sessions.
type SessionChange interface{ changesSessions() }

// Client is how a person knows one of their sessions again.
type Client struct {
	Address string `json:"address"`
	Agent   string `json:"user_agent"`
	Region  string `json:"region,omitempty"`
}

// SessionStarted is a login. Its subject is the hash of the token.
type SessionStarted struct {
	User    string               `json:"user"`
	Expires time.Time            `json:"expires"`
	Way     string               `json:"way,omitempty"`
	Binding access.Binding       `json:"binding,omitzero"`
	Client  vault.Sealed[Client] `json:"client,omitempty"`
}

// SessionRenewed lets a session that is in use last longer.
type SessionRenewed struct {
	Expires time.Time `json:"expires"`
}

// SessionEnded makes a token worthless.
type SessionEnded struct {
	User string `json:"user"`
}

// SessionMoved makes a token worthless because it was used from another device or region.
type SessionMoved struct {
	User string `json:"user"`
}

// SessionsEnded ends all the sessions of its subject, a user, but one.
type SessionsEnded struct {
	Except string `json:"except,omitempty"`
}

func (SessionStarted) changesSessions() {}
func (SessionRenewed) changesSessions() {}
func (SessionEnded) changesSessions()   {}
func (SessionMoved) changesSessions()   {}
func (SessionsEnded) changesSessions()  {}
func (UserLocked) changesSessions()     {}
func (PersonErased) changesSessions()   {}

func init() {
	define[SessionStarted]("session.started")
	define[SessionRenewed]("session.renewed")
	define[SessionEnded]("session.ended")
	define[SessionMoved]("session.moved")
	define[SessionsEnded]("user.sessions_ended")
}
