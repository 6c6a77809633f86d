// Package seating knows where the seats of a hall are, which of them adjoin, and which are the best that are left.
//
// A Plan is what is stored. A Hall is a plan laid out for look-up, in which each seat has an index. An Index picks seats.
package seating

import (
	"net/http"
	"strconv"

	"github.com/goccy/go-json"

	"storyhall/internal/problem"
)

// The limits of a plan.
const (
	MaxFileBytes   = 48 << 20
	MaxSeats       = 100_000
	MaxSeatsInRow  = 500
	MaxCategories  = 100
	maxAreas       = 2000
	maxCorners     = 500
	maxNameLetters = 100
	maxCoordinate  = 1_000_000
	pageBytes      = 128 << 10
)

// ErrPlan refuses a plan; its detail names the cause.
var ErrPlan = problem.New(http.StatusUnprocessableEntity, "invalid_seating_plan", "The seating plan is not valid.")

// Plan is a hall's seats and drawings. Lengths are whole pixels.
type Plan struct {
	Name       string     `json:"name,omitempty"`
	Stage      Point      `json:"stage" doc:"The nearer to this, the better the seat"`
	Categories []Category `json:"categories,omitempty"`
	Areas      []Area     `json:"areas,omitempty"`
	Rows       []Row      `json:"rows,omitempty" doc:"Seats are indexed from 0, row after row"`
}

// Point is a place on a plan.
type Point struct {
	X int `json:"x"`
	Y int `json:"y"`
}

// Category is a kind of seat, which a tier may put on sale.
type Category struct {
	Name  string `json:"name"`
	Color string `json:"color,omitempty"`
}

// Area is a drawing, such as the stage. All but At is relative to At, and turned about it.
type Area struct {
	Shape     string  `json:"shape" enum:"rectangle,ellipse,polygon,text"`
	At        Point   `json:"at"`
	Rotation  int     `json:"rotation,omitempty" doc:"Degrees clockwise"`
	Size      Point   `json:"size" doc:"A rectangle's sides, or an ellipse's radii"`
	Corners   []Point `json:"corners,omitempty"`
	Color     string  `json:"color,omitempty"`
	Border    string  `json:"border,omitempty"`
	Text      string  `json:"text,omitempty"`
	TextAt    Point   `json:"text_at"`
	TextSize  int     `json:"text_size,omitempty"`
	TextColor string  `json:"text_color,omitempty"`
}

// Row holds its seats from one end to the other, a column for each of their fields. What is regular is left out.
type Row struct {
	Zone       string   `json:"zone,omitempty"`
	Name       string   `json:"name"`
	Label      string   `json:"label,omitempty" doc:"What the plan calls the row, if not just its name"`
	SeatLabel  string   `json:"seat_label,omitempty" doc:"What the plan calls a seat; %s is its number"`
	Radius     int      `json:"radius"`
	X          []int    `json:"x" doc:"The first seat's place, then the step to each next one"`
	Y          []int    `json:"y"`
	Gaps       []int    `json:"gaps,omitempty" doc:"The seats, counted from 0, that don't adjoin the one before"`
	Categories []int    `json:"categories" doc:"Each seat's category, or one for all"`
	Numbers    []string `json:"numbers,omitempty" doc:"If absent, seats count up from first"`
	First      int      `json:"first,omitempty"`
	IDs        []string `json:"ids,omitempty" doc:"If absent, a seat's id is prefix and its number"`
	Prefix     string   `json:"prefix,omitempty"`
}

func (r *Row) number(i int) string {
	if r.Numbers == nil {
		return strconv.Itoa(r.First + i)
	}
	return r.Numbers[i]
}

func (r *Row) id(i int) string {
	if r.IDs == nil {
		return r.Prefix + r.number(i)
	}
	return r.IDs[i]
}

func (r *Row) category(i int) int { return r.Categories[min(i, len(r.Categories)-1)] }

// Pages cuts the plan into parts of about 128 KiB of JSON, each small enough for a commit. Join undoes it.
func (p *Plan) Pages() []Plan {
	pages := []Plan{{Name: p.Name, Stage: p.Stage, Categories: p.Categories}}
	used := jsonBytes(pages[0])
	withRoomFor := func(part any) *Plan {
		size := jsonBytes(part)
		if used += size; used > pageBytes {
			pages, used = append(pages, Plan{}), size
		}
		return &pages[len(pages)-1]
	}
	for _, area := range p.Areas {
		page := withRoomFor(area)
		page.Areas = append(page.Areas, area)
	}
	for _, row := range p.Rows {
		page := withRoomFor(row)
		page.Rows = append(page.Rows, row)
	}
	return pages
}

func jsonBytes(v any) int {
	encoded, _ := json.Marshal(v) // strings and numbers always encode
	return len(encoded) + 1
}

// Join makes a plan of its pages, which must be all there and in order.
func Join(pages []Plan) *Plan {
	whole := &Plan{}
	for i, page := range pages {
		if i == 0 {
			whole.Name, whole.Stage, whole.Categories = page.Name, page.Stage, page.Categories
		}
		whole.Areas = append(whole.Areas, page.Areas...)
		whole.Rows = append(whole.Rows, page.Rows...)
	}
	return whole
}
