package shows

import (
	"net/http"
	"slices"

	"storyhall/commands"
	"storyhall/commands/orders"
	"storyhall/events"
	"storyhall/internal/problem"
	"storyhall/internal/show"
	"storyhall/internal/store"
	"storyhall/internal/vault"
)

const mostHolders = show.MostPerOrder

// The refusals of a holder.
var (
	ErrNoSuchHolder    = problem.New(http.StatusNotFound, "no_such_holder", "You have saved no such holder.")
	ErrTooManyHolders  = problem.New(http.StatusConflict, "too_many_holders", "Remove a saved holder first.")
	ErrHolderSaved     = problem.New(http.StatusConflict, "holder_saved", "You have saved a holder with that ID already.")
	ErrHoldersRequired = problem.New(http.StatusUnprocessableEntity, "holders_required", "This show asks for real names: each ticket needs a saved holder of its own.")
	ErrIDHasTicket     = problem.New(http.StatusConflict, "id_has_ticket", "One of those IDs has a ticket for this show already.")
)

var (
	// digests holds the digest of each holder's ID number and, by show/digest, the user who has that ID's ticket.
	digests = store.NewDocs[string](commands.Schema, "id-digest")
	// traces holds the keys in digests that go when a user is erased.
	traces = store.NewSets(commands.Schema, "id-traces")
)

func init() {
	commands.Fold(func(s *commands.State, e *events.Event, d events.HolderSaved) {
		Tables.FoldHolder(s, e)
		if id := d.Identity.Open(s); id.IDNumber != "" {
			digests.Put(s, d.Holder, digestOf(s.Keyring, id))
			traces.Add(s, e.Subject, d.Holder)
		}
	})
	commands.Fold(func(s *commands.State, e *events.Event, _ events.HolderRemoved) { Tables.FoldHolder(s, e) })
	commands.Fold(func(s *commands.State, e *events.Event, _ events.PersonErased) {
		for _, key := range slices.Collect(traces.All(s, e.Subject)) {
			digests.Delete(s, key)
			traces.Remove(s, e.Subject, key)
		}
	})
}

// digestOf leaves the kind out, so that no number gets a second ticket as another kind of document.
func digestOf(k vault.Keyring, id events.Identity) string {
	return k.Signer("id number").Digest(id.IDNumber)
}

// foldIDs notes that the holders of some places have a ticket, or have none any more.
func foldIDs(s *commands.State, p events.Party, have bool) {
	for _, place := range p.Places {
		if place.Holder == "" {
			continue
		}
		switch digest := digests.Get(s, place.Holder); {
		case digest == "":
		case have:
			digests.Put(s, show.Key(p.Show, digest), p.User)
			traces.Add(s, p.User, show.Key(p.Show, digest))
		default:
			digests.Delete(s, show.Key(p.Show, digest))
			traces.Remove(s, p.User, show.Key(p.Show, digest))
		}
	}
}

// SaveHolder keeps an identity for the actor to put on tickets.
type SaveHolder struct {
	Name     commands.Credential `json:"name" minLength:"1" maxLength:"100" doc:"As the document has it"`
	IDKind   string              `json:"id_kind" enum:"mainland_id,passport,hk_macau_permit,taiwan_permit,residence_permit,foreign_resident_id"`
	IDNumber commands.Credential `json:"id_number" minLength:"1" maxLength:"40"`
}

// Save decides SaveHolder.
func Save(tx *commands.Tx, c SaveHolder) (created commands.Created, _ error) {
	id, err := show.CheckIdentity(events.Identity{Name: string(c.Name), IDKind: c.IDKind, IDNumber: string(c.IDNumber)}, tx.Now)
	switch saved, digest := Tables.Saved.Get(tx, tx.Actor.ID), digestOf(tx.Keyring, id); {
	case err != nil:
		return created, err
	case slices.ContainsFunc(saved, func(holder string) bool { return digests.Get(tx, holder) == digest }):
		return created, ErrHolderSaved
	case len(saved) >= mostHolders:
		return created, ErrTooManyHolders
	}
	created.ID = tx.NewID()
	tx.Emit(tx.Actor.ID, events.HolderSaved{Holder: created.ID, Identity: vault.Seal(tx, tx.Actor.ID, id)})
	return created, nil
}

// RemoveHolder takes a holder off the actor's list.
func RemoveHolder(tx *commands.Tx, c One) error {
	if !slices.Contains(Tables.Saved.Get(tx, tx.Actor.ID), c.ID) {
		return ErrNoSuchHolder
	}
	tx.Emit(tx.Actor.ID, events.HolderRemoved{Holder: c.ID})
	return nil
}

// checkHolders refuses a wish for a show with real names unless it names one of the buyer's holders for each ticket.
func checkHolders(tx *commands.Tx, b orders.Buyer, s *show.Show, holders []string, tickets int) error {
	if !s.RealNames || b.Granted && len(holders) == 0 {
		return nil
	} else if len(holders) != tickets {
		return ErrHoldersRequired
	}
	for _, id := range holders {
		if !slices.Contains(Tables.Saved.Get(tx, b.ID), id) {
			return ErrNoSuchHolder
		}
	}
	return nil
}

// admitHolders refuses an ID that has a ticket. A gift that names no holders goes to the first of the buyer's who have none.
func (c *counter) admitHolders(lines []events.Line, granted bool) *problem.Problem {
	var seen []string
	hasTicket := func(holder string) bool {
		digest := digests.Get(c.tx, holder)
		return slices.Contains(seen, digest) || digests.Has(c.tx, show.Key(c.id, digest))
	}
	for i, line := range lines {
		d := show.DetailOf(line)
		if d.Holder == "" {
			spare := slices.DeleteFunc(slices.Clone(Tables.Saved.Get(c.tx, c.buyer)), hasTicket)
			if !granted || len(spare) == 0 {
				return ErrHoldersRequired
			}
			d.Holder = spare[0]
			lines[i].Detail = d.String()
		} else if hasTicket(d.Holder) {
			return ErrIDHasTicket
		}
		seen = append(seen, digests.Get(c.tx, d.Holder))
	}
	return nil
}
