// Package access holds the rules of who may do what, which commands and queries share.
package access

import (
	"net/http"
	"slices"

	"storyhall/internal/problem"
)

// The refusals of an access rule.
var (
	ErrUnauthenticated = problem.New(http.StatusUnauthorized, "unauthenticated", "Log in first.")
	ErrForbidden       = problem.New(http.StatusForbidden, "forbidden", "You are not allowed to do that.")
	ErrStaffNeedTOTP   = problem.New(http.StatusForbidden, "totp_required", "Staff need two-step verification here. Turn it on under Security.")
)

// Role is a part that a person plays. As the rule of a route, it is the least that the caller must be.
type Role string

// The roles.
const (
	Anyone        Role = "anyone"   // logged in or not
	Listener      Role = "listener" // everyone who has an account
	Creator       Role = "creator"
	Moderator     Role = "moderator"
	Administrator Role = "administrator" // may do what any role may
)

// Actor is who is acting. The zero value is a stranger.
type Actor struct {
	ID      string
	Session string
	Roles   []Role
	// Withheld are the roles that the actor would have with a second factor.
	Withheld []Role
	// RenewalDue says that the session was last renewed over a day ago.
	RenewalDue bool
}

// Is reports whether the actor may play a role.
func (a Actor) Is(role Role) bool {
	return role == Anyone || role == Listener && a.ID != "" ||
		slices.Contains(a.Roles, role) || slices.Contains(a.Roles, Administrator)
}

// Owns reports whether the actor may treat as their own what belongs to owner.
func (a Actor) Owns(owner string) bool {
	return a.ID != "" && a.ID == owner || a.Is(Administrator)
}

// Admit returns why the actor may not play the role, or nil.
func (r Role) Admit(a Actor) error {
	switch {
	case a.Is(r):
		return nil
	case a.ID == "":
		return ErrUnauthenticated
	case Actor{Roles: a.Withheld}.Is(r):
		return ErrStaffNeedTOTP
	}
	return ErrForbidden.Withf("Only a %s may do that.", r)
}
