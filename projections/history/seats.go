package history

import "storyhall/events"

// Seat returns the filter for the events that took or freed a seat, by its index in the show's plan.
func Seat(show string, seat int) Filter { return Filter{ID: show, seat: seat + 1} }

// seatsOf passes on the seats that an event names. Raise version when that changes.
func seatsOf(e *events.Event, found func(show string, seat int)) {
	var party events.Party
	var seats []int
	switch d := e.Data.(type) {
	case events.TicketsHeld:
		party = d.Party
	case events.TicketsReleased:
		party = d.Party
	case events.TicketsIssued:
		party = d.Party
	case events.TicketsRevoked:
		party = d.Party
	case events.WaitOffered:
		party = events.Party{Show: e.Subject, Places: d.Places}
	case events.WaitEnded:
		party = events.Party{Show: e.Subject, Places: d.Places}
	case events.SeatsBlocked:
		seats = d.Seats
	case events.SeatsUnblocked:
		seats = d.Seats
	}
	for _, place := range party.Places {
		if place.Seat >= 0 {
			found(party.Show, place.Seat)
		}
	}
	for _, seat := range seats {
		found(e.Subject, seat)
	}
}
