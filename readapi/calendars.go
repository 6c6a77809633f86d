package readapi

import (
	"net/http"
	"slices"
	"strings"

	"storyhall/internal/calendar"
	"storyhall/internal/show"
)

const calendarType = "text/calendar; charset=utf-8"

func showCalendar(w http.ResponseWriter, q *Query, in ByID) error {
	s, err := VisibleShow(q, in.ID)
	if err != nil {
		return err
	}
	return writeCalendar(w, q, s, "")
}

// ticketCalendar leaves the code out, as people share their calendars.
func ticketCalendar(w http.ResponseWriter, q *Query, in ByID) error {
	t, err := TicketByID(q, in)
	if err != nil {
		return err
	}
	s, err := shownShows.Get(q.Reader, t.ShowID)
	if err != nil {
		return err
	}
	return writeCalendar(w, q, s, t.Title)
}

func writeCalendar(w http.ResponseWriter, q *Query, s Show, seat string) error {
	lines := func(separator string, parts ...string) string {
		return strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), separator)
	}
	e := calendar.Event{
		UID: s.ID + "@storyhall", Sequence: s.view.Moves, Start: s.StartsAt, End: s.EndsAt, Cancelled: s.view.CalledOff,
		Summary: s.Title, Location: lines(", ", s.Place.Name, s.Place.Address, s.Place.City), Details: seat,
	}
	if e.Cancelled {
		e.Sequence++
	}
	if site := q.Site().PublicURL; site != "" {
		e.Details = lines("\n", seat, site+show.Path(s.ID))
	}
	if q.Err() == nil {
		w.Header().Set("Content-Disposition", `attachment; filename="show.ics"`)
		_, _ = w.Write(e.File(q.Now)) // a client that has left needs no answer
	}
	return nil
}
