package identity

import (
	"net/http"

	"storyhall/commands"
	"storyhall/events"
	"storyhall/internal/access"
	"storyhall/internal/person"
	"storyhall/internal/problem"
	"storyhall/internal/vault"
)

// ErrLocked is told only to somebody who has proved the account to be theirs.
var ErrLocked = problem.New(http.StatusForbidden, "account_locked", "A moderator has locked this account.")

// LockUser keeps a user out.
type LockUser struct {
	OneUser
	Reason string `json:"reason" minLength:"1" maxLength:"300" doc:"The user sees it when they try to log in"`
}

// Lock decides LockUser.
func Lock(tx *commands.Tx, c LockUser) error {
	_, err := moderated(tx, c.ID)
	if err == nil {
		tx.Emit(c.ID, events.UserLocked{Reason: vault.Seal(tx, c.ID, c.Reason)})
	}
	return err
}

// Unlock lets a user in again.
func Unlock(tx *commands.Tx, c OneUser) error {
	p, err := moderated(tx, c.ID)
	if err == nil && p.Locked {
		tx.Emit(c.ID, events.UserUnlocked{})
	}
	return err
}

// moderated returns a user whom the actor may moderate.
func moderated(tx *commands.Tx, user string) (person.Person, error) {
	p, found := Users.Find(tx, user)
	switch {
	case !found:
		return p, ErrNoSuchUser
	case user == tx.Actor.ID:
		return p, access.ErrForbidden.Withf("You can't do that to yourself.")
	case p.IsStaff() && !tx.Actor.Is(access.Administrator):
		return p, access.ErrForbidden.Withf("Only an administrator may do that to staff.")
	}
	return p, nil
}
