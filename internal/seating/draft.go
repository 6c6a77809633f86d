package seating

import (
	"cmp"
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// spot is a place as a file gives it, before it is rounded.
type spot struct{ X, Y float64 }

func (s spot) plus(o spot) spot    { return spot{s.X + o.X, s.Y + o.Y} }
func (s spot) point() Point        { return Point{round(s.X), round(s.Y)} }
func (s spot) inRange() bool       { return max(math.Abs(s.X), math.Abs(s.Y)) <= maxCoordinate }
func (s spot) away(o spot) float64 { return math.Sqrt((s.X-o.X)*(s.X-o.X) + (s.Y-o.Y)*(s.Y-o.Y)) }

func round(v float64) int { return int(math.Round(min(max(v, -maxCoordinate), maxCoordinate))) }

// draft is a plan on its way in, from a file or from the studio.
type draft struct {
	Plan
	stage *spot
	rows  []draftRow
	seats int
}

type draftRow struct {
	Row
	seats     []draftSeat
	gapsKnown bool
}

type draftSeat struct {
	id, number string
	category   int
	at         spot
}

// category returns the index of the category with a name, which it adds if it is new.
func (d *draft) category(name, color string) (int, error) {
	if i := slices.IndexFunc(d.Categories, func(c Category) bool { return c.Name == name }); i >= 0 {
		return i, nil
	}
	if len(d.Categories) == MaxCategories {
		return 0, ErrPlan.Withf("A plan may have %d categories at most.", MaxCategories)
	}
	d.Categories = append(d.Categories, Category{name, color})
	return len(d.Categories) - 1, checkNames(name)
}

func (d *draft) add(row draftRow) error {
	d.seats += len(row.seats)
	switch {
	case len(row.seats) == 0:
		return nil
	case len(row.seats) > MaxSeatsInRow:
		return ErrPlan.Withf("Row %.20q has %d seats, and a row may have %d at most.", row.Name, len(row.seats), MaxSeatsInRow)
	case d.seats > MaxSeats:
		return ErrPlan.Withf("A plan may have %d seats at most.", MaxSeats)
	}
	for _, seat := range row.seats {
		if !seat.at.inRange() {
			return ErrPlan.Withf("Seat %.20q of row %.20q lies more than %d pixels out.", seat.number, row.Name, maxCoordinate)
		}
		if err := checkNames(seat.id, seat.number); err != nil {
			return err
		}
	}
	d.rows = append(d.rows, row)
	return checkNames(row.Zone, row.Name, row.Label, row.SeatLabel)
}

func checkNames(names ...string) error {
	for _, name := range names {
		if utf8.RuneCountInString(name) > maxNameLetters {
			return ErrPlan.Withf("The name that begins %.20q is longer than %d letters.", name, maxNameLetters)
		}
		if strings.ContainsFunc(name, unicode.IsControl) {
			return ErrPlan.Withf("The name %q has a line break or another control character in it.", name)
		}
	}
	return nil
}

// finish settles ids, order and adjacency. They are stored, so that no later rule changes a plan that is on sale.
func (d *draft) finish() (*Plan, error) {
	if d.seats == 0 {
		return nil, ErrPlan.Withf("The plan has no seats.")
	}
	d.makeIDsUnique()
	var steps []float64
	for i := range d.rows {
		d.rows[i].seats = chain(d.rows[i].seats)
		steps = append(steps, d.rows[i].steps()...)
	}
	usualStep := quartile(steps, 2)
	for _, row := range d.rows {
		packed := row.pack(usualStep)
		if jsonBytes(packed) > pageBytes {
			return nil, ErrPlan.Withf("The ids and numbers of the seats of row %.20q are too long.", row.Name)
		}
		d.Rows = append(d.Rows, packed)
	}
	front := d.rows[0].seats
	d.Stage = cmp.Or(d.stage, &front[len(front)/2].at).point()
	plan := d.Plan
	return &plan, checkNames(d.Name)
}

// makeIDsUnique leaves an id to the first seat that has it, and calls the next ones id~2, id~3 and so on.
func (d *draft) makeIDsUnique() {
	uses := make(map[string]int, d.seats)
	var repeats []*draftSeat
	for _, row := range d.rows {
		for i, seat := range row.seats {
			if uses[seat.id] > 0 {
				repeats = append(repeats, &row.seats[i])
			}
			uses[seat.id] = 1
		}
	}
	for _, seat := range repeats {
		for given := seat.id; uses[seat.id] > 0; {
			uses[given]++
			seat.id = given + "~" + strconv.Itoa(uses[given])
		}
		uses[seat.id] = 1
	}
}

// chain puts a row's seats in the order in which they stand, whatever their numbers and however the row bends: it
// starts with any seat, and keeps adding the seat that is nearest to either end.
func chain(seats []draftSeat) []draftSeat {
	line := make([]draftSeat, 2*len(seats))
	head, tail := len(seats), len(seats)
	line[head] = seats[0]
	for rest := seats[1:]; len(rest) > 0; rest = rest[1:] {
		nearest, least, atHead := 0, math.Inf(1), false
		for i := range rest {
			if far := rest[i].at.away(line[tail].at); far < least {
				nearest, least, atHead = i, far, false
			}
			if far := rest[i].at.away(line[head].at); far < least {
				nearest, least, atHead = i, far, true
			}
		}
		rest[0], rest[nearest] = rest[nearest], rest[0]
		if atHead {
			head--
			line[head] = rest[0]
		} else {
			tail++
			line[tail] = rest[0]
		}
	}
	return line[head : tail+1]
}

// steps returns the distance from each seat to the next.
func (r *draftRow) steps() []float64 {
	steps := make([]float64, len(r.seats)-1)
	for i := range steps {
		steps[i] = r.seats[i].at.away(r.seats[i+1].at)
	}
	return steps
}

// quartile returns the first quartile of some values, or with 2 their median.
func quartile(values []float64, nth int) float64 {
	if len(values) == 0 {
		return 0
	}
	return slices.Sorted(slices.Values(values))[(len(values)-1)*nth/4]
}

// gaps finds the aisles: steps half as long again as the row's usual one. A short row can't tell what is usual, so it
// goes by the whole plan and by the size of its seats.
func (r *draftRow) gaps(usualInPlan float64) (gaps []int) {
	steps, snug := r.steps(), 2.5*float64(r.Radius)
	usual := min(quartile(steps, 2), max(quartile(steps, 1), snug)) // most steps may be aisles, as between pairs
	if len(steps) < 3 {
		usual = min(usual, max(1.25*usualInPlan, snug))
	}
	for i, step := range steps {
		if step > 1.5*usual {
			gaps = append(gaps, i+1)
		}
	}
	return gaps
}

func (r *draftRow) pack(usualStep float64) Row {
	row := r.Row
	if !r.gapsKnown {
		row.Gaps = r.gaps(usualStep)
	}
	first, _ := strconv.ParseInt(r.seats[0].number, 10, 32) // or 0, and the numbers are kept
	prefix := strings.TrimSuffix(r.seats[0].id, r.seats[0].number)
	counted, prefixed, alike := true, true, true
	var last Point
	for i, seat := range r.seats {
		at := seat.at.point()
		row.X, row.Y, last = append(row.X, at.X-last.X), append(row.Y, at.Y-last.Y), at
		row.Numbers, row.IDs = append(row.Numbers, seat.number), append(row.IDs, seat.id)
		row.Categories = append(row.Categories, seat.category)
		counted = counted && seat.number == strconv.Itoa(int(first)+i)
		prefixed = prefixed && seat.id == prefix+seat.number
		alike = alike && seat.category == row.Categories[0]
	}
	if counted {
		row.Numbers, row.First = nil, int(first)
	}
	if prefixed {
		row.IDs, row.Prefix = nil, prefix
	}
	if alike {
		row.Categories = row.Categories[:1]
	}
	return row
}
