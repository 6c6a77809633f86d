package site

import (
	"storyhall/commands"
	"storyhall/events"
	"storyhall/internal/store"
)

// RetryDeadLetter gives an effect a new round of tries.
type RetryDeadLetter struct {
	ID string `path:"id" json:"-"`
}

// Retry decides RetryDeadLetter.
func Retry(tx *commands.Tx, c RetryDeadLetter) error {
	letter, err := commands.DeadLetter(tx, c.ID)
	if err == nil {
		tx.Emit(letter.Subject, events.EffectRetried{Effect: c.ID})
	}
	return err
}

// DismissDeadLetter gives an effect up.
type DismissDeadLetter struct {
	ID     string `path:"id" json:"-"`
	Reason string `json:"reason" minLength:"1" maxLength:"500"`
}

// Dismiss decides DismissDeadLetter.
func Dismiss(tx *commands.Tx, c DismissDeadLetter) error {
	letter, err := commands.DeadLetter(tx, c.ID)
	if err == nil {
		tx.Emit(letter.Subject, events.EffectDismissed{Effect: c.ID, Reason: c.Reason})
	}
	return err
}

// retriesAtOnce fits in a commit.
const retriesAtOnce = 1000

var deadLetters = store.NewSets(commands.Schema, "dead-letters")

func init() {
	commands.Fold(func(s *commands.State, _ *events.Event, d events.EffectFailed) { deadLetters.Add(s, "", d.Effect) })
	commands.Fold(func(s *commands.State, _ *events.Event, d events.EffectRetried) { deadLetters.Remove(s, "", d.Effect) })
	commands.Fold(func(s *commands.State, _ *events.Event, d events.EffectDismissed) {
		deadLetters.Remove(s, "", d.Effect)
	})
}

// Retried says how many dead letters got a new round of tries.
type Retried struct {
	Retried int `json:"retried"`
}

// RetryAll retries the oldest dead letters, as after an outage.
func RetryAll(tx *commands.Tx, _ struct{}) (r Retried, _ error) {
	for _, id := range deadLetters.Range(tx, "", store.Range{Limit: retriesAtOnce}) {
		if Retry(tx, RetryDeadLetter{id}) == nil { // or else it has finished after all
			r.Retried++
		}
	}
	return r, nil
}
