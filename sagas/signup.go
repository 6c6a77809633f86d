package sagas

import (
	"storyhall/commands"
	"storyhall/commands/orders"
	"storyhall/commands/wallet"
	"storyhall/events"
)

// Sign-up: every account gets a wallet. What the site put in it goes back when the account does.
func init() {
	after[events.UserSignedUp](func(tx *commands.Tx, user string) error {
		wallet.Open(tx, user, orders.Rules(tx).SignUpGift)
		return nil
	})
	after[events.PersonErased](wallet.Forfeit)
}
