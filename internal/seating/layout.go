package seating

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
)

// The measures of a plan that is made here, in pixels.
const (
	seatRadius = 10
	seatStep   = 25
	rowStep    = 32
	aisleWidth = 30
	sectionGap = 70
)

var palette = []string{"#d9480f", "#1971c2", "#2f9e44", "#9c36b5", "#e8a400", "#0c8599", "#c2255c", "#5f3dc4"}

// Layout describes a plain hall: a stage, and sections of straight rows that face it.
type Layout struct {
	Name     string    `json:"name,omitempty" maxLength:"100"`
	Sections []Section `json:"sections" minItems:"1" maxItems:"200" doc:"From the stage to the back"`
}

// Section is a block of rows.
type Section struct {
	Name     string `json:"name" minLength:"1" maxLength:"40"`
	Category string `json:"category,omitempty" maxLength:"100" doc:"The section's name, if absent"`
	Rows     int    `json:"rows" minimum:"1" maximum:"500"`
	Seats    int    `json:"seats" minimum:"1" maximum:"500" doc:"In each row"`
	Aisles   []int  `json:"aisles,omitempty" maxItems:"100" doc:"The seats after which an aisle runs"`
	FirstRow string `json:"first_row,omitempty" maxLength:"4" doc:"A number or a letter, from which rows count; 1 if absent"`
	Beside   bool   `json:"beside,omitempty" doc:"It stands to the right of the section before, not behind it"`
}

// Make draws the plan. A seat's id is its section, row and number: Stalls-A-12.
func Make(layout Layout) (*Plan, error) {
	d := draft{Plan: Plan{Name: oneLine(layout.Name)}, stage: &spot{}}
	y, widest, named := 110, 0, map[[2]string]bool{}
	for rest := slices.Clone(layout.Sections); len(rest) > 0; {
		abreast := 1
		for abreast < len(rest) && rest[abreast].Beside {
			abreast++
		}
		width, rows := -sectionGap, 0
		for i := range abreast {
			if err := rest[i].tidy(); err != nil {
				return nil, err
			}
			width, rows = width+rest[i].width()+sectionGap, max(rows, rest[i].Rows)
		}
		x := -width / 2
		for _, section := range rest[:abreast] {
			if err := d.addSection(section, Point{x, y}, named); err != nil {
				return nil, err
			}
			x += section.width() + sectionGap
		}
		y, widest, rest = y+(rows-1)*rowStep+sectionGap+rowStep, max(widest, width), rest[abreast:]
	}
	width := max(widest/2, 160)
	d.Areas = append(d.Areas, Area{Shape: "rectangle", At: Point{-width / 2, -25}, Size: Point{width, 50}, Text: "Stage", TextAt: Point{width / 2, 25}, TextSize: 22})
	return d.finish()
}

func (s *Section) tidy() error {
	s.Name, s.FirstRow = strings.TrimSpace(s.Name), cmp.Or(strings.ToUpper(strings.TrimSpace(s.FirstRow)), "1")
	s.Aisles = slices.Compact(slices.Sorted(slices.Values(s.Aisles)))
	switch {
	case s.Name == "":
		return ErrPlan.Withf("Every section needs a name.")
	case s.Rows < 1 || s.Seats < 1 || s.Seats > MaxSeatsInRow:
		return ErrPlan.Withf("Section %q needs at least one row, of 1 to %d seats.", s.Name, MaxSeatsInRow)
	case len(s.Aisles) > 0 && (s.Aisles[0] < 1 || s.Aisles[len(s.Aisles)-1] >= s.Seats):
		return ErrPlan.Withf("An aisle of section %q is not between two of its %d seats.", s.Name, s.Seats)
	case strings.Trim(s.FirstRow, "0123456789") != "" && strings.Trim(s.FirstRow, "ABCDEFGHIJKLMNOPQRSTUVWXYZ") != "":
		return ErrPlan.Withf("The first row of section %q must be a number or letters, such as 1 or A.", s.Name)
	}
	return nil
}

func (s *Section) width() int { return (s.Seats-1)*seatStep + len(s.Aisles)*aisleWidth }

func (d *draft) addSection(s Section, corner Point, named map[[2]string]bool) error {
	category, err := d.category(cmp.Or(strings.TrimSpace(s.Category), s.Name), palette[len(d.Categories)%len(palette)])
	if err != nil {
		return err
	}
	d.Areas = append(d.Areas, Area{Shape: "text", At: Point{corner.X + s.width()/2, corner.Y - rowStep}, Text: oneLine(s.Name), TextSize: 16})
	for r, name := 0, s.FirstRow; r < s.Rows; r, name = r+1, nextRow(name) {
		if named[[2]string{s.Name, name}] {
			return ErrPlan.Withf("Two sections are called %q and have a row %s. Rename one, or give it another first row.", s.Name, name)
		}
		named[[2]string{s.Name, name}] = true
		row := draftRow{Row: Row{Zone: s.Name, Name: name, Radius: seatRadius, Gaps: s.Aisles}, gapsKnown: true}
		for i := range s.Seats {
			aisles, _ := slices.BinarySearch(s.Aisles, i+1)
			number := strconv.Itoa(i + 1)
			at := spot{float64(corner.X + i*seatStep + aisles*aisleWidth), float64(corner.Y + r*rowStep)}
			row.seats = append(row.seats, draftSeat{s.Name + "-" + name + "-" + number, number, category, at})
		}
		if err := d.add(row); err != nil {
			return err
		}
	}
	return nil
}

// nextRow counts 1, 2, 3, or A, B … Z, AA, AB.
func nextRow(name string) string {
	if n, err := strconv.Atoi(name); err == nil {
		return strconv.Itoa(n + 1)
	}
	if name == "" {
		return "A"
	}
	head, last := name[:len(name)-1], name[len(name)-1]
	if last == 'Z' {
		return nextRow(head) + "A"
	}
	return head + string(rune(last+1))
}
