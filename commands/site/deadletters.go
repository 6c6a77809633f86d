package site

import (
	"storyhall/commands"
	"storyhall/events"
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
