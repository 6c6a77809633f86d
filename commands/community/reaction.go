package community

import (
	"net/http"

	"storyhall/commands"
	"storyhall/events"
	"storyhall/internal/problem"
	"storyhall/internal/store"
	"storyhall/internal/vault"
)

// ErrOwnRating refuses a rating of what is one's own.
var ErrOwnRating = problem.New(http.StatusForbidden, "own_rating", "You can't rate what is your own.")

var (
	marked  = store.NewDocs[bool](commands.Schema, "marked")              // by user/kind/id/mark
	ratings = store.NewDocs[vault.Sealed[int]](commands.Schema, "rating") // by user/kind/id
)

func reactionID(user string, t events.Target) string { return user + "/" + t.Kind + "/" + t.ID }

func markID(user string, m events.TargetMarked) string {
	return reactionID(user, m.Target) + "/" + string(m.Mark)
}

func init() {
	commands.Fold(func(s *commands.State, e *events.Event, d events.TargetMarked) {
		marked.Put(s, markID(e.Subject, d), true)
	})
	commands.Fold(func(s *commands.State, e *events.Event, d events.TargetUnmarked) {
		marked.Delete(s, markID(e.Subject, events.TargetMarked(d)))
	})
	commands.Fold(func(s *commands.State, e *events.Event, d events.TargetRated) {
		ratings.Put(s, reactionID(e.Subject, d.Target), d.Stars)
	})
}

// Mark gives a target the actor's mark, or takes it back. That works even when the target can no longer be seen.
func (k Kind) Mark(tx *commands.Tx, id string, mark events.Mark, on bool) error {
	m := events.TargetMarked{Target: k.target(id), Mark: mark}
	was := marked.Has(tx, markID(tx.Actor.ID, m))
	if was && !on {
		tx.Emit(tx.Actor.ID, events.TargetUnmarked(m))
		return nil
	}
	_, err := k.Owner(tx, id)
	if err == nil && on && !was {
		tx.Emit(tx.Actor.ID, m)
	}
	return err
}

// Rating replaces the actor's rating of a target.
type Rating struct {
	One
	Stars int `json:"stars" minimum:"1" maximum:"5"`
}

// Rate decides Rating.
func (k Kind) Rate(tx *commands.Tx, c Rating) error {
	switch owner, err := k.Owner(tx, c.ID); {
	case err != nil:
		return err
	case owner == tx.Actor.ID:
		return ErrOwnRating
	case ratings.Get(tx, reactionID(tx.Actor.ID, k.target(c.ID))).Open(tx) != c.Stars:
		tx.Emit(tx.Actor.ID, events.TargetRated{Target: k.target(c.ID), Stars: vault.Seal(tx, tx.Actor.ID, c.Stars)})
	}
	return nil
}

// Unrate takes back the actor's rating of a target, if there is one.
func (k Kind) Unrate(tx *commands.Tx, c One) error {
	if ratings.Get(tx, reactionID(tx.Actor.ID, k.target(c.ID))) != "" {
		tx.Emit(tx.Actor.ID, events.TargetRated{Target: k.target(c.ID)})
	}
	return nil
}
