package table

import (
	"encoding/csv"
	"errors"
	"io"
	"slices"
	"strings"

	"storyhall/internal/problem"
)

// headerWithin is how many lines may come before the header.
const headerWithin = 30

// separators start with one that no file has, so that nothing splits the rows of a file with one column.
const separators = "\x1f,;\t|，"

// CSV reads the rows under a file's header, which is the line that names most of the columns.
// Commas, semicolons, tabs or bars may separate the cells. See Text for the charset.
func CSV(file io.Reader, charset string, columns ...Column) ([]Row, error) {
	text, err := Text(file, charset)
	if err != nil {
		return nil, err
	}
	h, err := findHeader(text, columns)
	if err != nil {
		return nil, err
	}
	var rows []Row
	for records := newRecords(h.below, h.separator); ; {
		start := records.InputOffset()
		cells, err := records.Read()
		if errors.Is(err, io.EOF) {
			return rows, nil
		}
		var line int
		if bad, ok := errors.AsType[*csv.ParseError](err); !ok {
			line, _ = records.FieldPos(0)
		} else if line = bad.StartLine; errors.Is(err, csv.ErrBareQuote) && bad.Line == line {
			cells = splitLine(h.below[start:records.InputOffset()], h.separator)
		} else if bad.Line > line {
			return nil, ErrUnreadable.Withf("A quotation mark on line %d is not closed.", h.line+line)
		} else {
			row := newRow(h.line+line, columns)
			row.Err = problem.ErrInvalid.Withf("A cell starts with a quotation mark but does not end with one. Quote the whole cell, and double the marks inside it.")
			rows = append(rows, row)
			continue
		}
		if cells = tidy(cells); len(cells) > 0 && !slices.Equal(cells, h.cells) {
			rows = append(rows, h.row(h.line+line, cells, columns))
		}
	}
}

type header struct {
	line      int
	separator rune
	cells     []string
	width     int         // with the empty cells at its end
	places    map[int]int // of each column among the cells
	twice     string      // a column that it names twice
	below     string
}

func findHeader(text string, columns []Column) (best header, err error) {
	wanted := namesOf(columns)
	for number, rest := 1, text; number <= headerWithin && rest != ""; number++ {
		var line string
		line, rest, _ = strings.Cut(rest, "\n")
		for _, separator := range separators {
			cells := splitLine(line, separator)
			h := header{line: number, separator: separator, width: len(cells), cells: tidy(cells), places: map[int]int{}, below: rest}
			for place, name := range h.cells {
				if i, ok := wanted.find(name); ok && !strings.ContainsAny(name, separators) {
					if _, taken := h.places[i]; taken {
						h.twice = columns[i].Name
					}
					h.places[i] = place
				}
			}
			if len(h.places) > len(best.places) {
				best = h
			}
		}
	}
	var all []string
	for i, c := range columns {
		if _, found := best.places[i]; c.Required && !found && len(best.places) > 0 {
			return best, ErrUnreadable.Withf("The header on line %d has no column %q.", best.line, c.Name)
		}
		all = append(all, c.Name)
	}
	switch {
	case len(best.places) == 0:
		return best, ErrUnreadable.Withf("The file has no header: a line that names its columns (%s).", strings.Join(all, ", "))
	case best.twice != "":
		return best, ErrUnreadable.Withf("The header on line %d has two columns for %q.", best.line, best.twice)
	}
	return best, nil
}

func (h header) row(line int, cells []string, columns []Column) Row {
	row := newRow(line, columns)
	if len(cells) > h.width {
		row.Err = problem.ErrInvalid.Withf("The row has %d cells and the header %d. Put quotation marks around text with %q in it.", len(cells), h.width, h.separator)
	}
	for i, place := range h.places {
		if place < len(cells) {
			row.cells[i].text = unguard(cells[place])
		}
	}
	return row.checked()
}

func newRecords(text string, separator rune) *csv.Reader {
	r := csv.NewReader(strings.NewReader(text))
	r.Comma, r.FieldsPerRecord, r.TrimLeadingSpace = separator, -1, separator != '\t'
	return r
}

// splitLine takes stray quotation marks as text, which is safe within one line.
func splitLine(line string, separator rune) []string {
	r := newRecords(line, separator)
	r.LazyQuotes = true
	cells, _ := r.Read() // only an empty line fails
	return cells
}

// tidy trims cells, and drops the empty ones at the end.
func tidy(cells []string) []string {
	end := 0
	for i := range cells {
		if cells[i] = trim(cells[i]); cells[i] != "" {
			end = i + 1
		}
	}
	return cells[:end]
}
