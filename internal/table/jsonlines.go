package table

import (
	"encoding/json"
	"io"
	"strings"

	"github.com/tidwall/gjson"

	"storyhall/internal/problem"
)

// JSONLines reads a file with one JSON object on each line, whose keys are the columns. See Text for the charset.
func JSONLines(file io.Reader, charset string, columns ...Column) ([]Row, error) {
	text, err := Text(file, charset)
	if err != nil {
		return nil, err
	}
	if first, _, _ := strings.Cut(trim(text), "\n"); strings.HasPrefix(first, "[") || trim(first) == "{" {
		return nil, ErrUnreadable.Withf("That is one JSON document, not JSON Lines: put each object on a line of its own, with no [ ] around them.")
	}
	var rows []Row
	wanted, number := namesOf(columns), 0
	for line := range strings.Lines(text) {
		if number, line = number+1, trim(line); line != "" {
			row := newRow(number, columns)
			row.Err = row.fill(line, wanted)
			rows = append(rows, row.checked())
		}
	}
	return rows, nil
}

func (r Row) fill(line string, wanted names) (err error) {
	if err := json.Unmarshal([]byte(line), &struct{}{}); err != nil || line[0] != '{' {
		if syntax, ok := err.(*json.SyntaxError); ok { //nolint:errorlint // it is never wrapped
			return problem.ErrInvalid.Withf("The line is not JSON: %v, at byte %d.", syntax, syntax.Offset)
		}
		return problem.ErrInvalid.Withf("The line is not a JSON object.")
	}
	for key, value := range gjson.Parse(line).ForEach {
		i, ok := wanted.find(key.Str)
		if !ok {
			continue
		}
		c := cell{text: trim(value.String())}
		if value.IsArray() {
			c.items = []string{}
			for _, item := range value.Array() {
				c.items = append(c.items, item.String())
			}
			c.text = strings.Join(c.items, ", ")
		}
		switch earlier := r.cells[i].text; {
		case value.IsObject():
			err = problem.ErrInvalid.Withf("%s must be text, a number or a list, not an object.", r.columns[i].Name)
		case earlier == "":
			r.cells[i] = c
		case c.text != "" && c.text != earlier:
			err = problem.ErrInvalid.Withf("%s is given twice.", r.columns[i].Name)
		}
	}
	return err
}
