package shows

import (
	"cmp"
	"net/http"
	"strings"

	"storyhall/commands"
	"storyhall/events"
	"storyhall/internal/door"
	"storyhall/internal/problem"
	"storyhall/internal/show"
	"storyhall/internal/store"
)

// ErrTooManyDoors refuses one more link.
var ErrTooManyDoors = problem.New(http.StatusConflict, "too_many_doors", "A show may have 200 door links at most. Revoke one first.")

var doors = door.NewDoors(commands.Schema)

func init() {
	commands.Fold(func(s *commands.State, e *events.Event, _ events.DoorChange) { doors.Apply(s, e) })
}

// DoorRoutes serves the commands of doors.
func DoorRoutes(api *commands.API) {
	commands.Handle(api, "POST /shows/{id}/doors", "Make a link that can only admit a show's tickets", Owner, OpenDoor, commands.Creates, commands.Secret)
	commands.Perform(api, "DELETE /shows/{id}/doors/{door}", "Revoke a door's link", Owner, CloseDoor)
	commands.Handle(api, "POST /doors/{token}/admissions", "Admit a ticket at a door, once", commands.Anyone, AdmitAtDoor, commands.Creates, commands.Secret)
}

// NewDoor makes a door's link.
type NewDoor struct {
	One
	Name string `json:"name" minLength:"1" maxLength:"60" doc:"Other doors see it beside the tickets that it admitted"`
}

// OpenedDoor is a new door.
type OpenedDoor struct {
	commands.Created
	Token string `json:"token" doc:"Opens the page /door/{token} and the routes under /doors/{token}"`
}

// OpenDoor decides NewDoor.
func OpenDoor(tx *commands.Tx, c NewDoor) (opened OpenedDoor, err error) {
	name := strings.TrimSpace(c.Name)
	switch _, err = Open(tx, c.ID); {
	case err != nil:
		return opened, err
	case name == "":
		return opened, problem.ErrInvalid.Withf("A door needs a name.")
	case len(doors.Open.Range(tx, c.ID, store.Range{Limit: door.MostPerShow})) == door.MostPerShow:
		return opened, ErrTooManyDoors
	}
	opened.ID = tx.NewID()
	opened.Token = door.Token(tx.Keyring, opened.ID)
	tx.Emit(opened.ID, events.DoorOpened{Show: c.ID, Name: name})
	return opened, nil
}

// OneDoor names a door of a show.
type OneDoor struct {
	One
	Door string `path:"door" json:"-"`
}

// CloseDoor revokes a door's link.
func CloseDoor(tx *commands.Tx, c OneDoor) error {
	d := doors.Get(tx, c.Door)
	if d.Show != c.ID {
		return door.ErrNoSuchDoor
	} else if !d.Closed {
		tx.Emit(c.Door, events.DoorClosed{Show: c.ID})
	}
	return nil
}

// DoorScan is a ticket at a door: by its code or, after a search for a name, by its id.
type DoorScan struct {
	Token    string `path:"token" json:"-"`
	Code     string `json:"code,omitempty" maxLength:"5000" doc:"Whatever was scanned or typed"`
	TicketID string `json:"ticket_id,omitempty" maxLength:"64"`
}

// AdmitAtDoor decides DoorScan.
func AdmitAtDoor(tx *commands.Tx, c DoorScan) (Admitted, error) {
	id, d, err := doors.Unlock(tx, tx.Keyring, c.Token, Tables.Shows, tx.Now)
	if err != nil {
		return Admitted{}, err
	}
	return LetIn(tx, d.Show, cmp.Or(c.TicketID, show.TicketOf(tx.Keyring, c.Code)), id)
}
