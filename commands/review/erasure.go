package review

import (
	"strings"

	"storyhall/commands"
	"storyhall/events"
	"storyhall/internal/store"
)

// mostWithdrawn fits in a commit. A case beyond it stays in the queue, with evidence that nobody can open.
const mostWithdrawn = 500

// writings holds the short texts of each author that have had a case, as kind/id.
var writings = store.NewSets(commands.Schema, "reviewed-writings")

func init() {
	commands.Fold(func(s *commands.State, e *events.Event, d events.ReviewOpened) {
		if Of(d.Kind).Automatic {
			writings.Add(s, d.Author, d.Kind+"/"+e.Subject)
		}
	})
}

// WithdrawWritings takes an erased person's comments and profile out of review.
func WithdrawWritings(tx *commands.Tx, author string) error {
	withdrawn := 0
	for member := range writings.All(tx, author) {
		kind, id, _ := strings.Cut(member, "/")
		if _, open := Docket.Of(tx, kind, id); open && withdrawn < mostWithdrawn {
			Withdraw(tx, kind, id)
			withdrawn++
		}
	}
	return nil
}
