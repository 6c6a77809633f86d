package community

import (
	"storyhall/commands"
	"storyhall/commands/review"
	"storyhall/events"
	"storyhall/internal/store"
)

var reported = store.NewDocs[bool](commands.Schema, "reported") // by user/kind/id

func init() {
	commands.Fold(func(s *commands.State, e *events.Event, d events.TargetReported) {
		reported.Put(s, reactionID(e.Subject, d.Target), true)
	})
}

// Objection asks a moderator to look at a post or a comment.
type Objection struct {
	One
	Reason string `json:"reason" enum:"spam,abuse,illegal,privacy,other"`
}

func (k Kind) serveReports(api *commands.API) {
	commands.Perform(api, k.route("POST", "reports"), "Report the "+k.Name+" to the moderators", commands.Listener, k.Report)
}

// Report decides Objection, for a kind that review has too. Each person is heard once about each target.
func (k Kind) Report(tx *commands.Tx, c Objection) error {
	_, err := k.Owner(tx, c.ID)
	if err == nil && !reported.Has(tx, reactionID(tx.Actor.ID, k.target(c.ID))) {
		tx.Emit(tx.Actor.ID, events.TargetReported{Target: k.target(c.ID), Reason: c.Reason})
		review.Object(tx, k.Name, c.ID, c.Reason)
	}
	return err
}
