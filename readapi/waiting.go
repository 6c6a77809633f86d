package readapi

import (
	"time"

	"storyhall/internal/show"
	"storyhall/projections/shows"
)

// Wait is the caller's entry on a waiting list.
type Wait struct {
	ShowID       string    `json:"show_id"`
	Title        string    `json:"title"`
	Tier         string    `json:"tier"`
	Quantity     int       `json:"quantity"`
	Split        bool      `json:"split,omitempty"`
	OfferedUntil time.Time `json:"offered_until,omitzero" doc:"Until then, an order for that tier gets the places that are held"`
	SeatIDs      []string  `json:"seat_ids,omitempty" doc:"Those that are held"`
}

// WaitFor returns the caller's entry on a show's waiting list, while that show sells.
func (q *Query) WaitFor(id string) (Wait, bool) {
	wait, waiting := shows.Tables.Waits.Find(q, show.Key(id, q.Actor.ID))
	if !waiting {
		return Wait{}, false
	}
	s, err := VisibleShow(q, id)
	if err != nil || !s.view.Selling(q.Now) {
		return Wait{}, false
	}
	out := Wait{id, s.Title, s.view.Tiers[wait.Tier].Name, wait.Quantity, wait.Split, wait.Until.In(s.StartsAt.Location()), nil}
	for _, place := range wait.Offered {
		if hall := shows.Tables.Hall(q, s.Plan); hall != nil && place.Seat != show.NoSeat {
			out.SeatIDs = append(out.SeatIDs, hall.ID(place.Seat))
		}
	}
	return out, true
}

// MyWaits lists the waiting lists that the caller is on.
func MyWaits(q *Query, p Paging) (List[Wait], error) {
	return list(q, shows.Waiting, q.Actor.ID, Descending, p, q.WaitFor), nil
}

func init() { DownloadList("waiting_lists", MyWaits) }
