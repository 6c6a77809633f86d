package discovery

import (
	"time"

	"storyhall/commands"
	"storyhall/commands/identity"
	"storyhall/events"
	"storyhall/internal/searches"
	"storyhall/internal/store"
	"storyhall/internal/vault"
)

var clearedAt = store.NewDocs[time.Time](commands.Schema, "searches-cleared")

func init() {
	commands.Fold(func(s *commands.State, e *events.Event, _ events.SearchesCleared) {
		clearedAt.Put(s, e.Subject, e.Time)
	})
	commands.Fold(func(s *commands.State, e *events.Event, _ events.PersonErased) { clearedAt.Delete(s, e.Subject) })
}

// NoteSearches carries signals to the writer. A few listeners' fit in a commit, whatever they typed.
var NoteSearches = commands.NewMessage("note-searches", Note)

// SignalsPerMessage is how many signals one NoteSearches may carry.
const SignalsPerMessage = 8

// Note logs the searches that their listeners have not cleared meanwhile.
func Note(tx *commands.Tx, signals []searches.Signal) error {
	for _, signal := range signals {
		if !identity.Users.Has(tx, signal.User) {
			continue
		}
		var noted events.SearchesNoted
		for _, s := range searches.Latest(clearedAt.Get(tx, signal.User), signal.Searches...) {
			noted.Searches = append(noted.Searches, events.Search{At: s.At.UTC(), Text: vault.Seal(tx, signal.User, s.Text)})
		}
		if noted.Searches != nil {
			tx.Emit(signal.User, noted)
		}
	}
	return nil
}

// Clear has recommendations forget the actor's searches and listening so far.
func Clear(tx *commands.Tx, _ struct{}) error {
	tx.Emit(tx.Actor.ID, events.SearchesCleared{})
	return nil
}
