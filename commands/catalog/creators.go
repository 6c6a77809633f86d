package catalog

import (
	"net/http"
	"strings"

	"storyhall/commands"
	"storyhall/events"
	"storyhall/internal/access"
	"storyhall/internal/album"
	"storyhall/internal/problem"
	"storyhall/internal/store"
	"storyhall/internal/vault"
)

// ErrAlreadyCreator refuses an application that is not needed.
var ErrAlreadyCreator = problem.New(http.StatusConflict, "already_creator", "You are a creator already.")

var applicants = store.NewDocs[bool](commands.Schema, "applicant") // those who wait

func init() {
	commands.Fold(func(s *commands.State, e *events.Event, _ events.CreatorApplied) { applicants.Put(s, e.Subject, true) })
	commands.Fold(func(s *commands.State, e *events.Event, _ events.CreatorApproved) { applicants.Delete(s, e.Subject) })
	commands.Fold(func(s *commands.State, e *events.Event, _ events.CreatorDeclined) { applicants.Delete(s, e.Subject) })
	commands.Fold(func(s *commands.State, e *events.Event, _ events.PersonErased) { applicants.Delete(s, e.Subject) })
}

// Application asks to be made a creator. It replaces any before it.
type Application struct {
	Pitch string `json:"pitch" minLength:"1" maxLength:"2000" doc:"Who you are, and what you want to publish"`
}

// Apply decides Application.
func Apply(tx *commands.Tx, c Application) error {
	switch c.Pitch = strings.TrimSpace(c.Pitch); {
	case tx.Actor.Is(access.Creator):
		return ErrAlreadyCreator
	case c.Pitch == "":
		return problem.ErrInvalid.Withf("Say what you want to publish.")
	}
	tx.Emit(tx.Actor.ID, events.CreatorApplied{Pitch: vault.Seal(tx, tx.Actor.ID, c.Pitch)})
	return nil
}

// Applicant names an application by its user.
type Applicant struct {
	ID string `path:"id" json:"-"`
}

// Approve grants an application.
func Approve(tx *commands.Tx, c Applicant) error {
	if !applicants.Has(tx, c.ID) {
		return album.ErrNoSuchApplication
	}
	tx.Emit(c.ID, events.CreatorApproved{})
	return nil
}

// DeclineApplicant turns an application down.
type DeclineApplicant struct {
	Applicant
	Reason string `json:"reason" minLength:"1" maxLength:"500" doc:"The applicant reads it"`
}

// Decline decides DeclineApplicant.
func Decline(tx *commands.Tx, c DeclineApplicant) error {
	if !applicants.Has(tx, c.ID) {
		return album.ErrNoSuchApplication
	}
	tx.Emit(c.ID, events.CreatorDeclined{Reason: vault.Seal(tx, c.ID, c.Reason)})
	return nil
}
