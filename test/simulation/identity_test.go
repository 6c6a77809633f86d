package simulation_test

import (
	"storyhall/commands"
	"storyhall/events"
	"storyhall/internal/vault"
)

var users = []string{"ann", "bo", "cy", "di"}

func (w *world) user() string { return users[w.IntN(len(users))] }

func signUpEveryone(w *world) {
	for _, user := range append([]string{"admin"}, users...) {
		w.As(user).When(func(tx *commands.Tx) error {
			tx.Emit(user, events.UserSignedUp{Username: vault.Seal(tx, user, user)})
			return nil
		})
	}
}
