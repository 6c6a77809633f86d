package review

import (
	"net/http"
	"strings"

	"storyhall/commands"
	"storyhall/events"
	"storyhall/internal/docket"
	"storyhall/internal/problem"
	"storyhall/internal/store"
)

// ErrCaseClosed refuses a verdict on what is no longer there to judge.
var ErrCaseClosed = problem.New(http.StatusConflict, "case_closed", "That has been decided, changed or deleted in the meantime.")

// casesPerCommit keeps the verdicts, and all that follows from them, well within a commit.
const casesPerCommit = 100

// refer leaves a case to the moderators.
func refer(tx *commands.Tx, c docket.Case, cause, detail string) {
	tx.Emit(c.Case, events.ReviewQueued{Cause: cause, Detail: detail})
}

// Verdict is a moderator's word.
type Verdict struct {
	Verdict string `json:"verdict" enum:"approve,reject"`
	Reason  string `json:"reason,omitempty" maxLength:"300" doc:"Why it is rejected, which its author is told"`
}

// against returns the reason for a rejection, and nothing for an approval.
func (v Verdict) against() (reason string, err error) {
	if v.Verdict == "approve" {
		return "", nil
	}
	if reason = strings.TrimSpace(v.Reason); reason == "" {
		err = problem.ErrInvalid.Withf("Give the reason for the rejection.")
	}
	return reason, err
}

// Decided counts the cases to which a verdict applied.
type Decided struct {
	Decided int `json:"decided"`
	Skipped int `json:"skipped" doc:"Those that had been decided, changed or deleted in the meantime"`
}

// DecideCases gives one verdict on cases in the queue.
type DecideCases struct {
	IDs []string `json:"ids" minItems:"1" maxItems:"100"`
	Verdict
}

// Decide decides DecideCases.
func Decide(tx *commands.Tx, c DecideCases) (count Decided, err error) {
	reason, err := c.against()
	if err != nil {
		return count, err
	}
	for _, id := range c.IDs {
		open := Docket.Cases.Get(tx, id)
		if open.Place > 0 && conclude(tx, open, reason) {
			count.Decided++
		} else {
			count.Skipped++
		}
		if open.Place == 0 && len(c.IDs) == 1 {
			return count, ErrCaseClosed
		}
		if err := tx.Settle(); err != nil { // before the next is compared with its evidence
			return count, err
		}
	}
	return count, nil
}

// DecideAlbum gives one verdict on all of an album that was in the queue when the moderator looked.
type DecideAlbum struct {
	ID      string `path:"id" json:"-"`
	Through uint64 `json:"through" minimum:"1" doc:"The queue's \"through\" as the moderator saw it; what came later stays"`
	Verdict
}

// DecidePage decides as much of DecideAlbum as suits one commit. It is done when that is nothing.
func DecidePage(tx *commands.Tx, c DecideAlbum) (Decided, error) {
	page := DecideCases{Verdict: c.Verdict}
	for _, member := range Docket.Queue.Range(tx, c.ID, store.Range{Limit: casesPerCommit}) {
		if id := store.ID(member); Docket.Cases.Get(tx, id).Place <= c.Through {
			page.IDs = append(page.IDs, id)
		}
	}
	return Decide(tx, page)
}

// decideAlbum commits page by page. If it is cut short, sending it again does the rest.
func decideAlbum(r *commands.Request, c DecideAlbum) (commands.Decision[Decided], error) {
	var total Decided
	for {
		var page Decided
		err := r.Step(func(tx *commands.Tx) (err error) { page, err = DecidePage(tx, c); return err })
		if err != nil || page == (Decided{}) {
			return func(*commands.Tx) (Decided, error) { return total, nil }, err
		}
		total.Decided, total.Skipped = total.Decided+page.Decided, total.Skipped+page.Skipped
	}
}
