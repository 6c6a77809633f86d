package shows

import (
	"cmp"
	"time"

	"storyhall/commands"
	"storyhall/commands/catalog"
	"storyhall/commands/review"
	"storyhall/commands/wallet"
	"storyhall/events"
	"storyhall/internal/album"
	"storyhall/internal/markdown"
	"storyhall/internal/problem"
	"storyhall/internal/show"
)

// ReviewKind names shows among the things that are reviewed.
const ReviewKind = "show"

// The timers of a published show.
const (
	Warming commands.Timer = "show.warming"
	Ending  commands.Timer = "show.ending"
)

// warmLead is how long before a sale its seats are made ready: soon enough that a busy writer has not let them go again.
const warmLead = 3 * time.Second

func init() {
	review.Register(review.Kind{
		Name: ReviewKind, Content: content,
		Pass: func(tx *commands.Tx, id string) error {
			return conclude(tx, id, events.ShowEditApproved{}, events.ShowPublished{})
		},
		Reject: func(tx *commands.Tx, id, reason string) error {
			return conclude(tx, id, events.ShowEditRejected{Reason: reason}, events.ShowRejected{Reason: reason})
		},
	})
}

func content(tx *commands.Tx, id string) review.Content {
	s := Tables.Shows.Get(tx, id)
	if s.Proposed.Waits() {
		s.ShowRevision = s.Latest()
	}
	texts := append([]string{s.Title, markdown.ForReview(s.Notes)}, s.Performers...)
	for _, tier := range s.Tiers {
		texts = append(texts, tier.Name)
	}
	return review.Content{Author: cmp.Or(s.Submitter, s.Owner), Texts: append(texts, wordsOfPlan(Tables.Hall(tx, s.Plan))), Images: []string{s.Poster}}
}

// conclude applies a verdict to whichever of the show and its edit still wait for one.
func conclude(tx *commands.Tx, id string, onEdit, onShow events.ShowChange) error {
	s := Tables.Shows.Get(tx, id)
	if s.Proposed.Waits() {
		tx.Emit(id, onEdit)
	}
	if s.Status == album.InReview {
		tx.Emit(id, onShow)
	}
	return nil
}

// Publish sends a show to review, which publishes it if it passes.
func Publish(tx *commands.Tx, c One) (catalog.Outcome, error) {
	s, err := Open(tx, c.ID)
	if err == nil && !s.Offered() {
		if _, err = checkedTiers(s, s.Tiers); err == nil && !s.StartsAt.After(tx.Now) {
			err = problem.ErrInvalid.Withf("The show's start has passed. Give it a new date first.")
		} else if err == nil && barred(tx, s.Venue) {
			err = ErrVenueBarred
		} else if err == nil {
			tx.Emit(c.ID, events.ShowSubmitted{})
			reviewAgain(tx, c.ID)
		}
	}
	if err != nil {
		return catalog.Outcome{}, err
	}
	return outcome(tx, c.ID)
}

// Unpublish hides a show and stops its sale.
func Unpublish(tx *commands.Tx, c One) (catalog.Outcome, error) {
	s, err := Open(tx, c.ID)
	if err != nil {
		return catalog.Outcome{}, err
	}
	if s.Offered() {
		tx.Emit(c.ID, events.ShowUnpublished{})
		reviewAgain(tx, c.ID)
	}
	return outcome(tx, c.ID)
}

func outcome(tx *commands.Tx, id string) (catalog.Outcome, error) {
	err := tx.Settle()
	s := Tables.Shows.Get(tx, id)
	return catalog.Outcome{Status: s.Status, Reason: s.Reason, Edit: s.Proposed.Standing()}, err
}

// Schedule sets a show's timers for where it stands.
func Schedule(tx *commands.Tx, id string) error {
	switch s := Tables.Shows.Get(tx, id); {
	case s.Off():
		Warming.Cancel(tx, id)
		Ending.Cancel(tx, id)
	case !s.PublishedAt.IsZero() && !s.Happened:
		if due, _ := Ending.Due(tx, id); !due.Equal(s.EndsAt) {
			Ending.Set(tx, id, s.EndsAt)
		}
		return Warm(tx, id)
	}
	return nil
}

// Warm lays out a show's hall and indexes its free seats, now and again just before each sale starts.
func Warm(tx *commands.Tx, id string) error {
	s := Tables.Shows.Get(tx, id)
	if s.Plan.ID == "" || !s.Listed() {
		return nil
	}
	Tables.Picker(tx, id, s.Plan)
	for _, member := range []bool{true, false} {
		if due := s.OpensAt(member).Add(-warmLead); due.After(tx.Now) {
			Warming.Set(tx, id, due)
			break
		}
	}
	return nil
}

// End answers Ending.
func End(tx *commands.Tx, id string) error {
	if s := Tables.Shows.Get(tx, id); !s.Closed() {
		tx.Emit(id, events.ShowHappened{})
	}
	return nil
}

// PayOwner makes payable what a show has earned its owner.
func PayOwner(tx *commands.Tx, id string) error {
	owner := Tables.Shows.Get(tx, id).Owner
	wallet.Release(tx, owner, id, wallet.Held(tx, owner, id))
	return nil
}

// StudioPath returns where a show's owner works on it.
func StudioPath(id string) string { return "/studio" + show.Path(id) }
