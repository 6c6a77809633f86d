package sagas

import (
	"storyhall/commands"
	"storyhall/commands/review"
	"storyhall/events"
)

// Review: judge an item, then let its area act on the verdict.
func init() {
	on(func(tx *commands.Tx, item string, d events.ReviewRequested) error {
		review.Judge(tx, d.Kind, item)
		return nil
	})
	on(func(tx *commands.Tx, item string, d events.ReviewPassed) error {
		return review.Of(d.Kind).Pass(tx, item)
	})
	on(func(tx *commands.Tx, item string, d events.ReviewRejected) error {
		return review.Of(d.Kind).Reject(tx, item, d.Reason)
	})
}
