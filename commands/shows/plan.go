package shows

import (
	"crypto/sha256"
	"maps"
	"net/http"
	"slices"
	"strings"

	"github.com/goccy/go-json"

	"storyhall/commands"
	"storyhall/commands/orders"
	"storyhall/events"
	"storyhall/internal/ids"
	"storyhall/internal/problem"
	"storyhall/internal/seating"
)

// ErrNoSuchSeat refuses an id that is not in a show's plan.
var ErrNoSuchSeat = problem.New(http.StatusUnprocessableEntity, "no_such_seat", "The show has no such seat.")

// pagedPlan is a plan on its way into the log.
type pagedPlan struct {
	events.ShowPlan
	pages []seating.Plan
}

func paginate(plan *seating.Plan) pagedPlan {
	hall, pages := seating.NewHall(plan), plan.Pages()
	encoded, _ := json.Marshal(plan) // strings and numbers always encode
	hash := sha256.Sum256(encoded)
	p := pagedPlan{events.ShowPlan{ID: ids.Digest(hash[:]), Pages: len(pages), Seats: hall.Len()}, pages}
	for i, c := range plan.Categories {
		p.Categories = append(p.Categories, events.PlanCategory{Name: c.Name, Seats: hall.Size(i)})
	}
	return p
}

// store logs the pages that the site lacks, one after another so that other commands pass between, unless check refuses.
func (p pagedPlan) store(r *commands.Request, check func(*commands.Tx) error) error {
	err := r.Read(check)
	for page := 0; err == nil && page < len(p.pages); page++ {
		err = r.Submit(func(tx *commands.Tx) error { p.storePage(tx, page); return nil })()
	}
	return err
}

func (p pagedPlan) storePage(tx *commands.Tx, page int) {
	if !Tables.HasPage(tx, p.ID, page) {
		tx.Emit(p.ID, events.PlanPageStored{Page: page, Part: p.pages[page]})
	}
}

// StorePlan stores a plan that fits in one commit.
func StorePlan(tx *commands.Tx, plan *seating.Plan) events.ShowPlan {
	p := paginate(plan)
	for page := range p.pages {
		p.storePage(tx, page)
	}
	return p.ShowPlan
}

// PreparePlan stores a plan of any size, and returns the decision that gives it to a show.
func PreparePlan(r *commands.Request, id string, plan *seating.Plan) (commands.Decision[events.ShowPlan], error) {
	p := paginate(plan)
	r.Content = p.ID
	return func(tx *commands.Tx) (events.ShowPlan, error) { return p.ShowPlan, SetPlan(tx, id, p.ShowPlan) },
		p.store(r, func(tx *commands.Tx) error { return mayChangePlan(tx, id) })
}

func preparePlanFile(r *commands.Request, c One) (commands.Decision[events.ShowPlan], error) {
	if err := r.Read(func(tx *commands.Tx) error { return mayChangePlan(tx, c.ID) }); err != nil {
		return nil, err
	}
	plan, err := seating.Read(r.HTTP.Body)
	if err != nil {
		return nil, err
	}
	return PreparePlan(r, c.ID, plan)
}

// DrawPlan makes a show's plan from sections, rows and aisles.
type DrawPlan struct {
	One
	seating.Layout
}

func prepareLayout(r *commands.Request, c DrawPlan) (commands.Decision[events.ShowPlan], error) {
	if err := r.Read(func(tx *commands.Tx) error { return mayChangePlan(tx, c.ID) }); err != nil {
		return nil, err
	}
	plan, err := seating.Make(c.Layout)
	if err != nil {
		return nil, err
	}
	return PreparePlan(r, c.ID, plan)
}

func mayChangePlan(tx *commands.Tx, id string) error {
	switch s, err := Open(tx, id); {
	case err != nil:
		return err
	case Tables.Stock(tx, id).Begun():
		return ErrHasOrders
	case s.Listed():
		return ErrPublished
	}
	return nil
}

// SetPlan gives a show a stored plan, or none. A tier whose category the plan lacks must be mended before it is published.
func SetPlan(tx *commands.Tx, id string, plan events.ShowPlan) error {
	err := mayChangePlan(tx, id)
	if err == nil && Tables.Shows.Get(tx, id).Plan.ID != plan.ID {
		tx.Emit(id, events.ShowPlanChanged{Plan: plan})
		reviewAgain(tx, id)
	}
	return err
}

// mostPlanWordBytes bounds what a review is shown of a plan.
const mostPlanWordBytes = 20_000

// wordsOfPlan returns the names that a plan shows, each once.
func wordsOfPlan(hall *seating.Hall) string {
	if hall == nil {
		return ""
	}
	words := map[string]bool{hall.Name: true}
	for _, c := range hall.Categories {
		words[c.Name] = true
	}
	for _, area := range hall.Areas {
		words[area.Text] = true
	}
	for _, row := range hall.Rows {
		words[row.Zone], words[row.Name], words[row.Label], words[row.SeatLabel] = true, true, true, true
		for _, number := range row.Numbers {
			words[number] = true
		}
	}
	text := strings.TrimSpace(strings.Join(slices.Sorted(maps.Keys(words)), " "))
	return strings.ToValidUTF8(text[:min(len(text), mostPlanWordBytes)], "")
}

// BlockSeats keeps seats from sale, or puts them back.
type BlockSeats struct {
	One
	SeatIDs []string `json:"seat_ids" minItems:"1" maxItems:"10000"`
}

// Block decides BlockSeats. It refuses if any of the seats is held or sold.
func Block(tx *commands.Tx, c BlockSeats) error { return c.decide(tx, true) }

// Unblock undoes Block.
func Unblock(tx *commands.Tx, c BlockSeats) error { return c.decide(tx, false) }

func (c BlockSeats) decide(tx *commands.Tx, block bool) error {
	s, err := Open(tx, c.ID)
	if err != nil {
		return err
	}
	hall, byCategory := Tables.Hall(tx, s.Plan), make([][]int, len(s.Plan.Categories))
	taken, blocked := Tables.Seats(tx, c.ID, s.Plan)
	for _, id := range c.SeatIDs {
		seat, err := findSeat(hall, id)
		switch {
		case err != nil:
			return err
		case blocked.Has(seat) == block:
		case block && taken.Has(seat):
			return orders.ErrSoldOut.Withf("%s is held or sold.", hall.Seat(seat).Label)
		default:
			blocked.Set(seat, block)
			byCategory[hall.CategoryOf(seat)] = append(byCategory[hall.CategoryOf(seat)], seat)
		}
	}
	for category, seats := range byCategory {
		if d := (events.SeatsBlocked{Category: s.Plan.Categories[category].Name, Seats: seats}); seats != nil && block {
			tx.Emit(c.ID, d)
		} else if seats != nil {
			tx.Emit(c.ID, events.SeatsUnblocked(d))
		}
	}
	return nil
}

func findSeat(hall *seating.Hall, id string) (int, error) {
	if hall != nil {
		if seat, found := hall.Find(id); found {
			return seat, nil
		}
	}
	return 0, ErrNoSuchSeat.Withf("The show has no seat with the id “%.100s”.", id)
}
