// Package shows decides about live shows and their tickets, which are one more kind in the checkout.
package shows

import (
	"net/http"

	"storyhall/commands"
	"storyhall/commands/identity"
	"storyhall/events"
	"storyhall/internal/problem"
	"storyhall/internal/show"
	"storyhall/internal/store"
)

// The refusals of a change to a show.
var (
	ErrCancelled = problem.New(http.StatusConflict, "show_cancelled", "That show was cancelled.")
	ErrOver      = problem.New(http.StatusConflict, "show_over", "That show is over.")
	ErrShowsOpen = problem.New(http.StatusConflict, "shows_open", "You have a show to come. Cancel it, or unpublish it if it has sold nothing.")
)

// Tables holds shows, their stock and their waiting lists.
var Tables = show.NewTables(commands.Schema)

var toCome = store.NewSets(commands.Schema, "shows-to-come") // by owner

// Owner admits a show's owner and administrators.
var Owner = commands.OwnerOf("show", func(tx *commands.Tx, id string) (string, error) {
	s, found := Tables.Shows.Find(tx, id)
	if !found {
		return "", show.ErrNoSuchShow
	}
	return s.Owner, nil
})

func init() {
	commands.Fold(func(s *commands.State, e *events.Event, _ events.ShowChange) {
		fileAtVenue(s, e.Subject, store.Sets.Remove)
		Tables.FoldShow(s, e)
		fileAtVenue(s, e.Subject, store.Sets.Add)
		switch e.Data.(type) {
		case events.ShowSubmitted:
			toCome.Add(s, Tables.Shows.Get(s, e.Subject).Owner, e.Subject)
		case events.ShowCancelled, events.ShowHappened:
			toCome.Remove(s, Tables.Shows.Get(s, e.Subject).Owner, e.Subject)
		}
	})
	commands.Fold(func(s *commands.State, e *events.Event, d events.PlanPageStored) { Tables.FoldPage(s, e, d) })
	commands.Fold(func(s *commands.State, e *events.Event, _ events.StockChange) {
		foldQueue(s, e)
		Tables.FoldStock(s, e)
	})
	identity.HoldErasure(func(tx *commands.Tx, user string) error {
		for id := range toCome.All(tx, user) {
			s := Tables.Shows.Get(tx, id)
			if s.Offered() || hasTickets(Tables.Stock(tx, id)) {
				return ErrShowsOpen
			}
		}
		return nil
	})
}

func hasTickets(stock *show.Stock) bool {
	for _, c := range stock.Counts {
		if c.Held+c.Sold > 0 {
			return true
		}
	}
	return false
}

// One names the show, ticket or holder of a command.
type One struct {
	ID string `path:"id" json:"-"`
}

// Open returns a show that can still be changed.
func Open(tx *commands.Tx, id string) (*show.Show, error) {
	switch s, found := Tables.Shows.Find(tx, id); {
	case !found:
		return nil, show.ErrNoSuchShow
	case s.Off():
		return nil, ErrCancelled
	case s.Happened:
		return nil, ErrOver
	default:
		return &s, nil
	}
}
