package readapi

import (
	"net/http"

	"storyhall/internal/access"
	"storyhall/internal/problem"
	"storyhall/internal/seating"
	"storyhall/internal/show"
	"storyhall/internal/waitroom"
	"storyhall/projections"
	"storyhall/projections/shows"
)

// ErrNoPlan is the answer about the seats of a show that has only standing room.
var ErrNoPlan = problem.New(http.StatusNotFound, "no_seating_plan", "That show has no seating plan.")

// SeatingRoutes serves seating plans, availability, waiting rooms and the organiser's figures.
func SeatingRoutes(api *API) {
	Get(api, "GET /shows/{id}/plan", "Get a show's seating plan", access.Anyone, ShowPlan)
	Get(api, "GET /shows/{id}/availability", "See which of a show's seats can be had", access.Anyone, NewBoards().Availability)
	Get(api, "GET /shows/{id}/blocked", "See which of my show's seats are blocked", access.Listener, BlockedSeats)
	Get(api, "POST /plan-previews", "Read a seating plan in the format of pretix, which is the body, and store nothing", access.Creator, previewFile)
	Get(api, "POST /layout-previews", "Draw a seating plan from sections, rows and aisles, and store nothing", access.Creator,
		func(_ *Query, in struct{ Body seating.Layout }) (*seating.Plan, error) { return seating.Make(in.Body) })
	Get(api, "GET /shows/{id}/waiting-room/me", "See how I stand in a show's waiting room", access.Listener, MyTurn)
	Get(api, "GET /shows/{id}/figures", "See my show's sales, waiting room and admissions", access.Listener, FiguresOfShow)
}

// organisedShow returns a show to its owner and to administrators.
func organisedShow(q *Query, id string) (Show, error) {
	s, err := shownShows.Get(q.Reader, id)
	if err == nil && !q.Actor.Owns(s.view.Owner) {
		return Show{}, show.ErrNoSuchShow
	}
	return s, err
}

// PlanOfShow is a show's plan.
type PlanOfShow struct {
	ID string `json:"id"`
	seating.Plan
}

var seatingPlans = projections.NewCache(func(r *projections.Reader, id string) (*Encoded[PlanOfShow], error) {
	s := shows.Tables.Shows.Get(r, id)
	hall := shows.Tables.Hall(r, s.Plan)
	if hall == nil {
		return nil, ErrNoPlan
	}
	return Encode(PlanOfShow{s.Plan.ID, *hall.Plan}, s.Public())
})

// ShowPlan returns a show's seating plan.
func ShowPlan(q *Query, in ByID) (*Encoded[PlanOfShow], error) {
	if _, err := VisibleShow(q, in.ID); err != nil {
		return nil, err
	}
	return seatingPlans.Get(q.Reader, in.ID)
}

// Blocked is the seats that an organiser keeps from sale.
type Blocked struct {
	Blocked seating.Bits `json:"blocked" doc:"As the availability's taken"`
	Sold    seating.Bits `json:"sold" doc:"Held ones too"`
}

// BlockedSeats returns which of a show's seats are blocked, and which can't be.
func BlockedSeats(q *Query, in ByID) (b Blocked, _ error) {
	s, err := organisedShow(q, in.ID)
	if err == nil {
		b.Sold, b.Blocked = shows.Tables.Seats(q, in.ID, s.Plan)
		for i := range b.Sold {
			b.Sold[i] &^= b.Blocked[i]
		}
	}
	return b, err
}

func previewFile(q *Query, _ None) (*seating.Plan, error) { return seating.Read(q.HTTP.Body) }

// MyTurn returns how the caller stands in a show's waiting room.
func MyTurn(q *Query, in ByID) (waitroom.Turn, error) {
	_, err := VisibleShow(q, in.ID)
	return shows.Rooms.Turn(q, in.ID, q.Actor.ID, q.Now), err
}

func init() {
	Download("waiting_rooms", func(q *Query) (any, error) {
		type place struct {
			ShowID string `json:"show_id"`
			waitroom.Turn
		}
		all := []place{}
		for id := range shows.Entered.All(q, q.Actor.ID) {
			all = append(all, place{id, shows.Rooms.Turn(q, id, q.Actor.ID, q.Now)})
		}
		return all, nil
	})
}

// ShowFigures is how a show is going.
type ShowFigures struct {
	Total       TierFigures   `json:"total"`
	Tiers       []TierFigures `json:"tiers"`
	WaitingList int           `json:"waiting_list" doc:"People"`
	WaitingRoom struct {
		PerMinute int `json:"per_minute" doc:"0 while it is off"`
		Joined    int `json:"joined"`
		Waiting   int `json:"waiting"`
	} `json:"waiting_room"`
}

// TierFigures is what has become of some places.
type TierFigures struct {
	Name      string `json:"name,omitempty"`
	Capacity  int    `json:"capacity"`
	Sold      int    `json:"sold"`
	Held      int    `json:"held"`
	Blocked   int    `json:"blocked"`
	Remaining int    `json:"remaining"`
	Admitted  int    `json:"admitted"`
}

// FiguresOfShow returns how a show is going.
func FiguresOfShow(q *Query, in ByID) (f ShowFigures, _ error) {
	s, err := organisedShow(q, in.ID)
	if err != nil {
		return f, err
	}
	stock, all := shows.Tables.Stock(q, in.ID), &f.Total
	for i, tier := range s.view.Tiers {
		count := stock.Of(i)
		t := TierFigures{tier.Name, s.view.Capacity(i), count.Sold, count.Held, stock.Blocked[tier.Category], stock.Remaining(s.view, i), count.Admitted}
		*all = TierFigures{"", all.Capacity + t.Capacity, all.Sold + t.Sold, all.Held + t.Held, all.Blocked + t.Blocked, all.Remaining + t.Remaining, all.Admitted + t.Admitted}
		f.Tiers = append(f.Tiers, t)
	}
	f.WaitingList = stock.Waiting
	if room := shows.Rooms.Get(q, in.ID); room.PerMinute > 0 {
		f.WaitingRoom.PerMinute, f.WaitingRoom.Joined, f.WaitingRoom.Waiting = room.PerMinute, room.Joined(), room.Waiting(q.Now)
	}
	return f, nil
}
