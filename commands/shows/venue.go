package shows

import (
	"net/http"

	"storyhall/commands"
	"storyhall/commands/notices"
	"storyhall/commands/venues"
	"storyhall/events"
	"storyhall/internal/album"
	"storyhall/internal/notice"
	"storyhall/internal/problem"
	"storyhall/internal/store"
	"storyhall/internal/venue"
)

// Eviction unpublishes the next page of the shows at a venue that is barred.
const Eviction commands.Timer = "venue.eviction"

const evictionsPerCommit = 50

// ErrVenueBarred refuses to sell tickets to a place that buyers are not shown.
var ErrVenueBarred = problem.New(http.StatusConflict, "venue_barred", "The show's venue was rejected or taken down. Move the show to another first.")

var atVenue = store.NewSets(commands.Schema, "shows-at-venue") // those to come that are published or in review

// fileAtVenue is called with store.Sets.Remove before a show changes, and with Add after.
func fileAtVenue(s *commands.State, id string, change album.SetChange) {
	if at := Tables.Shows.Get(s, id); at.Offered() && !at.Happened {
		change(atVenue, s, at.Venue, id)
	}
}

func barred(tx *commands.Tx, id string) bool {
	status := venues.Venues.Get(tx, id).Status
	return status == venue.Removed || status == venue.Rejected
}

// Evict stops the sale of the shows at a venue if it is barred, and tells their owners, who can move or cancel them.
func Evict(tx *commands.Tx, id string) error {
	if !barred(tx, id) {
		return nil
	}
	page := atVenue.Range(tx, id, store.Range{Limit: evictionsPerCommit})
	for _, evicted := range page {
		s := Tables.Shows.Get(tx, evicted)
		tx.Emit(evicted, events.ShowUnpublished{})
		reviewAgain(tx, evicted)
		notices.Send(tx, s.Owner, notice.ShowLostVenue, StudioPath(evicted)+"/date", s.Title)
	}
	if len(page) == evictionsPerCommit {
		Eviction.Set(tx, id, tx.Now)
	}
	return nil
}
