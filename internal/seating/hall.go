package seating

import (
	"cmp"
	"slices"
	"strings"
)

// Hall is a plan laid out for look-up. It never changes, so all may share it. Making one takes time in proportion to
// its seats (some milliseconds for a stadium): keep it.
type Hall struct {
	*Plan
	seats   []place
	byID    map[string]int
	runs    [][]run // of each category, the best first
	sizes   []int   // of each category
	unzoned bool    // there is one zone, which labels need not name
}

type place struct {
	id                      string
	row, nth, run, category int32
}

// run is as many seats of one category as adjoin.
type run struct {
	from, to int // its seats
	best     int // the one nearest to the stage
	distance int // of that one, squared
}

// Seat is what a ticket says about its seat.
type Seat struct {
	ID       string `json:"id"`
	Zone     string `json:"zone,omitempty"`
	Row      string `json:"row"`
	Number   string `json:"number"`
	Label    string `json:"label" doc:"Zone, row and number in English, or in the plan's own words"`
	Category string `json:"category"`
}

// NewHall lays out a plan that came from Parse or Make.
func NewHall(plan *Plan) *Hall {
	h := &Hall{Plan: plan, runs: make([][]run, len(plan.Categories)), sizes: make([]int, len(plan.Categories)), unzoned: true}
	for r := range plan.Rows {
		h.addRow(r)
		h.unzoned = h.unzoned && plan.Rows[r].Zone == plan.Rows[0].Zone
	}
	h.byID = make(map[string]int, len(h.seats))
	for i, seat := range h.seats {
		h.byID[seat.id] = i
	}
	for _, runs := range h.runs {
		slices.SortStableFunc(runs, func(a, b run) int { return cmp.Compare(a.distance, b.distance) })
		for r, run := range runs {
			for seat := run.from; seat < run.to; seat++ {
				h.seats[seat].run = int32(r)
			}
		}
	}
	return h
}

func (h *Hall) addRow(r int) {
	row := &h.Rows[r]
	x, y := -h.Stage.X, -h.Stage.Y
	for i := range row.X {
		x, y = x+row.X[i], y+row.Y[i]
		seat, category, distance := len(h.seats), row.category(i), x*x+y*y
		if i == 0 || category != row.category(i-1) || slices.Contains(row.Gaps, i) {
			h.runs[category] = append(h.runs[category], run{from: seat, best: seat, distance: distance})
		}
		last := &h.runs[category][len(h.runs[category])-1]
		if last.to = seat + 1; distance < last.distance {
			last.best, last.distance = seat, distance
		}
		h.sizes[category]++
		h.seats = append(h.seats, place{id: row.id(i), row: int32(r), nth: int32(i), category: int32(category)})
	}
}

// Len is the number of seats. Their indexes run from 0.
func (h *Hall) Len() int { return len(h.seats) }

// Find returns the index of the seat with an id.
func (h *Hall) Find(id string) (seat int, ok bool) {
	seat, ok = h.byID[id]
	return seat, ok
}

// ID returns a seat's id, which no other seat of the plan has.
func (h *Hall) ID(seat int) string { return h.seats[seat].id }

// Category returns the index of the category with a name, or -1.
func (h *Hall) Category(name string) int {
	return slices.IndexFunc(h.Categories, func(c Category) bool { return c.Name == name })
}

// CategoryOf returns the index of a seat's category.
func (h *Hall) CategoryOf(seat int) int { return int(h.seats[seat].category) }

// Size is the number of seats in a category.
func (h *Hall) Size(category int) int { return h.sizes[category] }

// Adjoin says whether a seat and the one with the next index are side by side.
func (h *Hall) Adjoin(seat int) bool {
	if seat+1 >= len(h.seats) {
		return false
	}
	next := h.seats[seat+1]
	return next.nth > 0 && !slices.Contains(h.Rows[next.row].Gaps, int(next.nth))
}

// Seat describes a seat.
func (h *Hall) Seat(seat int) Seat {
	at := h.seats[seat]
	row := &h.Rows[at.row]
	s := Seat{ID: at.id, Row: row.Name, Number: row.number(int(at.nth)), Category: h.Categories[at.category].Name}
	s.Label = cmp.Or(row.Label, "Row "+row.Name) + ", " + strings.Replace(cmp.Or(row.SeatLabel, "Seat %s"), "%s", s.Number, 1)
	if !h.unzoned && row.Zone != "" {
		s.Zone, s.Label = row.Zone, row.Zone+", "+s.Label
	}
	return s
}

// AddCategory puts all the seats of a category in a set.
func (h *Hall) AddCategory(set Bits, category int) {
	for _, run := range h.runs[category] {
		for seat := run.from; seat < run.to; seat++ {
			set.Set(seat, true)
		}
	}
}
