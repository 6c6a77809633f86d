package review

import (
	"storyhall/commands"
	"storyhall/events"
	"storyhall/internal/docket"
	"storyhall/internal/vault"
)

// Object puts a public item before the moderators, unless it has a case already. It stays up until they reject it.
func Object(tx *commands.Tx, kind, id, reason string) {
	if _, open := Docket.Of(tx, kind, id); open {
		return
	}
	content := Of(kind).Content(tx, id)
	opened := events.ReviewOpened{Case: tx.NewID(), Kind: kind, Author: content.Author, Evidence: vault.Seal(tx, content.Author, content.evidence())}
	tx.Emit(id, opened)
	refer(tx, docket.Case{ReviewOpened: opened}, docket.Reported, reason)
}
