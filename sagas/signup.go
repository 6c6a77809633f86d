package sagas

import (
	"storyhall/commands"
	"storyhall/commands/wallet"
	"storyhall/events"
)

// Sign-up: every account gets a wallet.
func init() {
	after[events.UserSignedUp](func(tx *commands.Tx, user string) error {
		wallet.Open(tx, user)
		return nil
	})
}
