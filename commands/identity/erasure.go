package identity

import (
	"storyhall/commands"
	"storyhall/events"
)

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
	tx.Emit(user, events.PersonErased{})
	return nil
}
