package sagas

import (
	"cmp"
	"strings"

	"storyhall/commands"
	"storyhall/commands/review"
	"storyhall/events"
	"storyhall/internal/moderation"
)

// Review: judge an item at once, or open a case for the provider or the moderators; then let the item's area act on
// the verdict. What the provider can't decide goes to the moderators, so an error passes nothing.
func init() {
	on(func(tx *commands.Tx, item string, d events.ReviewRequested) error {
		review.Judge(tx, d.Kind, item)
		return nil
	})
	on(func(tx *commands.Tx, _ string, d events.ReviewOpened) error {
		review.Begin(tx, d.Case)
		return nil
	})
	after[events.ReviewTaskStarted](func(tx *commands.Tx, id string) error {
		review.AwaitTask(tx, id)
		return nil
	})
	onTimer(review.PollDue, func(tx *commands.Tx, id string) error {
		if _, open := review.WithProvider(tx, id); open {
			review.Poll.Request(tx, id, struct{}{})
		}
		return nil
	})
	on(func(tx *commands.Tx, id string, d events.EffectFailed) error {
		if strings.HasPrefix(d.Kind, "review.") {
			review.Report(tx, id, 0, moderation.Finding{Detail: d.Cause})
		}
		return nil
	})
	on(func(tx *commands.Tx, item string, d events.ReviewPassed) error {
		return review.Of(d.Kind).Pass(tx, item)
	})
	on(func(tx *commands.Tx, item string, d events.ReviewRejected) error {
		return review.Of(d.Kind).Reject(tx, item, cmp.Or(d.Reason, d.Private.Open(tx)))
	})
}
