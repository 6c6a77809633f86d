// Package door is a link that lets its holder admit a show's tickets, and do nothing else.
package door

import (
	"net/http"
	"time"

	"storyhall/events"
	"storyhall/internal/ids"
	"storyhall/internal/problem"
	"storyhall/internal/show"
	"storyhall/internal/store"
	"storyhall/internal/vault"
)

// ErrNoSuchDoor refuses a link that was never made, was revoked, or is for a show that is long over.
var ErrNoSuchDoor = problem.New(http.StatusNotFound, "no_such_door", "This door link does not work any more. Ask the organiser for a new one.")

const (
	// MostPerShow bounds a show's open doors.
	MostPerShow = 200

	tokenPurpose = "door"
	afterlife    = 24 * time.Hour // for which a link works after its show's end
)

// Door is a link, which is kept when it is revoked because admissions name it.
type Door struct {
	events.DoorOpened
	Closed bool `json:",omitempty"`
}

// Doors holds the doors by id, and the ids of each show's open ones, in the state or in the views.
type Doors struct {
	store.Docs[Door]
	Open store.Sets
}

// NewDoors declares the tables.
func NewDoors(schema *store.Schema) Doors {
	return Doors{store.NewDocs[Door](schema, "door"), store.NewSets(schema, "doors-by-show")}
}

// Apply folds in an events.DoorChange.
func (t Doors) Apply(w store.Writer, e *events.Event) {
	switch d := e.Data.(type) {
	case events.DoorOpened:
		t.Put(w, e.Subject, Door{DoorOpened: d})
		t.Open.Add(w, d.Show, e.Subject)
	case events.DoorClosed:
		t.Edit(w, e.Subject).Closed = true
		t.Open.Remove(w, d.Show, e.Subject)
	}
}

// Token returns the secret part of a door's link.
func Token(k vault.Keyring, id string) string { return id + k.Signer(tokenPurpose).Digest(id) }

// Unlock returns the open door that a token is for.
func (t Doors) Unlock(r store.Reader, k vault.Keyring, token string, shows store.Docs[show.Show], now time.Time) (id string, d Door, err error) {
	if id = token[:min(len(token), ids.Len)]; k.Signer(tokenPurpose).Check(id, token[len(id):]) {
		if d, found := t.Find(r, id); found && !d.Closed && now.Before(shows.Get(r, d.Show).EndsAt.Add(afterlife)) {
			return id, d, nil
		}
	}
	return "", d, ErrNoSuchDoor
}
