package readapi

import (
	"cmp"
	"slices"
	"strings"

	"storyhall/events"
	"storyhall/internal/problem"
	"storyhall/internal/seating"
	"storyhall/internal/show"
	"storyhall/projections/history"
	"storyhall/projections/shows"
)

// seatNamed finds a seat of a show by its id or its label.
func seatNamed(q *Query, id, name string) (int, seating.Seat, error) {
	if hall := shows.Tables.Hall(q, shows.Tables.Shows.Get(q, id).Plan); hall != nil {
		if seat, found := hall.Find(name); found {
			return seat, hall.Seat(seat), nil
		}
		for seat := range hall.Len() {
			if s := hall.Seat(seat); strings.EqualFold(s.Label, name) {
				return seat, s, nil
			}
		}
		return 0, seating.Seat{}, problem.ErrNotFound.Withf("The show has no such seat. One of its seats is “%s”, with the id “%s”.", hall.Seat(0).Label, hall.ID(0))
	}
	return 0, seating.Seat{}, problem.ErrNotFound.Withf("That is not a show with a seating plan.")
}

// seatEvents returns up to limit events of a seat before a position, newest first. An admission names its ticket alone,
// so it is found through the event that issued that. No seat changes hands often enough for this to read much.
func (c Console) seatEvents(q *Query, id string, seat int, before uint64, limit int) ([]*events.Event, error) {
	const most = 10_000
	found, err := c.Index.Latest(q.Context(), history.Seat(id, seat), 0, most)
	for _, e := range found {
		issued, ok := e.Data.(events.TicketsIssued)
		if !ok || err != nil {
			continue
		}
		ticket := show.TicketID(e.Subject, slices.IndexFunc(issued.Places, func(p events.Place) bool { return p.Seat == seat }))
		var used []*events.Event
		used, err = c.Index.Latest(q.Context(), history.Filter{ID: ticket, Role: history.Subject}, 0, most)
		found = append(found, slices.DeleteFunc(used, func(e *events.Event) bool { return e.Subject != ticket })...)
	}
	found = slices.DeleteFunc(found, func(e *events.Event) bool { return before > 0 && e.Position >= before })
	slices.SortFunc(found, func(a, b *events.Event) int { return cmp.Compare(b.Position, a.Position) })
	return found[:min(len(found), limit)], err
}
