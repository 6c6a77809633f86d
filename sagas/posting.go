package sagas

import (
	"storyhall/commands"
	"storyhall/commands/identity"
	"storyhall/events"
)

// All that becomes public goes through review, so this one step refuses the command of anyone who may not post yet.
func init() {
	on(func(tx *commands.Tx, _ string, d events.ReviewRequested) error {
		if d.Kind == identity.ProfileKind {
			return nil
		}
		return identity.MayPost(tx)
	})
}
