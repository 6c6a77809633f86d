package identity

import (
	"net/http"

	"storyhall/commands"
	"storyhall/events"
	"storyhall/internal/httpapi"
)

// DestroyKey deletes the key of its subject, an erased person.
const DestroyKey commands.Effect[struct{}] = "destroy key"

var holds []func(tx *commands.Tx, user string) error

// HoldErasure lets an area say why a person can't be erased yet. hold returns a problem of status 409 that tells
// them what to do about it, or nil. Call it from init.
func HoldErasure(hold func(tx *commands.Tx, user string) error) { holds = append(holds, hold) }

// Erase ends a user's account for good, unless something holds that up.
func Erase(tx *commands.Tx, user string) error {
	if err := Assign(tx, AssignRoles{ID: user}); err != nil {
		return err
	}
	for _, hold := range holds {
		if err := hold(tx, user); err != nil {
			return err
		}
	}
	changeProfile(tx, user, events.PersonErased{})
	return nil
}

func (a Accounts) eraseMe(r *commands.Request, c Confirmation) (commands.Decision[commands.Done], error) {
	confirmed, err := a.confirm(r, c.Password, passwordAlone)
	r.Accepted = func(w http.ResponseWriter) { httpapi.SetToken(w, r.HTTP, "") }
	return confirmed(func(tx *commands.Tx) error { return Erase(tx, tx.Actor.ID) }), err
}

// eraseUser is for somebody who asks for it and can't log in.
func eraseUser(tx *commands.Tx, c OneUser) error {
	if _, err := moderated(tx, c.ID); err != nil {
		return err
	}
	return Erase(tx, c.ID)
}
