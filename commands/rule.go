package commands

import (
	"storyhall/internal/access"
)

// Rule says who may send a command. The writer checks it against its own state, in the command's turn.
type Rule struct {
	Name  string      // as the OpenAPI document shows it
	Least access.Role // the role that the actor must have
	// Check, if set, then decides by the entity that the route's {id} names.
	Check func(tx *Tx, id string) error
}

// The rules that ask only for a role.
var (
	Anyone        = Rule{Name: string(access.Anyone), Least: access.Anyone}
	Listener      = Rule{Name: string(access.Listener), Least: access.Listener}
	Creator       = Rule{Name: string(access.Creator), Least: access.Creator}
	Moderator     = Rule{Name: string(access.Moderator), Least: access.Moderator}
	Administrator = Rule{Name: string(access.Administrator), Least: access.Administrator}
)

// OwnerOf admits an entity's owner and administrators. owner returns an error if there is no such entity.
func OwnerOf(entity string, owner func(tx *Tx, id string) (string, error)) Rule {
	return Rule{"owner of the " + entity, access.Listener, func(tx *Tx, id string) error {
		person, err := owner(tx, id)
		if err == nil && !tx.Actor.Owns(person) {
			return access.ErrForbidden.Withf("That %s is not yours.", entity)
		}
		return err
	}}
}

// admit refuses unless the command's actor may send it.
func (r Rule) admit(tx *Tx, id string) error {
	if err := r.Least.Admit(tx.Actor); err != nil || r.Check == nil {
		return err
	}
	return r.Check(tx, id)
}
