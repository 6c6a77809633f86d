package site

import (
	"net/http"
	"time"

	"storyhall/commands"
	"storyhall/internal/problem"
	"storyhall/internal/schedule"
)

// The refusals about timers.
var (
	ErrNoSuchTimer = problem.New(http.StatusNotFound, "no_such_timer", "No such timer is set. It may have just fired.")
	ErrTimerFixed  = problem.New(http.StatusConflict, "timer_fixed", "That timer keeps a promised time. Change what it belongs to instead.")
)

const furthestMove = 366 * 24 * time.Hour

// MoveTimer has a timer fire at another time.
type MoveTimer struct {
	Timer   string    `json:"timer" minLength:"1" maxLength:"64"`
	Subject string    `json:"subject" minLength:"1" maxLength:"200"`
	Due     time.Time `json:"due,omitzero" required:"false" doc:"Within a year; now by default"`
}

// Move decides MoveTimer.
func Move(tx *commands.Tx, c MoveTimer) error {
	timer := commands.Timer(c.Timer)
	switch _, set := timer.Due(tx, c.Subject); {
	case !set:
		return ErrNoSuchTimer
	case !schedule.Movable(c.Timer):
		return ErrTimerFixed
	case c.Due.Sub(tx.Now) > furthestMove:
		return problem.ErrInvalid.Withf("A timer can be put off by a year at most.")
	case c.Due.Before(tx.Now):
		c.Due = tx.Now
	}
	timer.Set(tx, c.Subject, c.Due)
	return nil
}
