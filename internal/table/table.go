// Package table reads CSV and JSON Lines as people, Windows and spreadsheets save them, and writes CSV that is safe
// to open in a spreadsheet.
package table

import (
	"cmp"
	"io"
	"net/http"
	"regexp"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/htmlindex"
	unicodes "golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
	"golang.org/x/text/unicode/norm"

	"storyhall/internal/problem"
)

// MaxBytes bounds a file.
const MaxBytes = 64 << 20

// ErrUnreadable refuses a whole file. Its detail names the cause.
var ErrUnreadable = problem.New(http.StatusUnprocessableEntity, "unreadable_file", "That file can't be read.")

// Column is a column that the caller wants. Names match whatever their case, width, spaces and punctuation.
type Column struct {
	Name     string
	Also     []string // other names that people give it
	Required bool
}

// Row is one record that is not empty.
type Row struct {
	Line int   // where it starts in the file, from 1
	Err  error // why it is rejected, such as an empty required column; the other rows still count

	columns []Column
	cells   []cell
}

type cell struct {
	text  string
	items []string // those of a JSON array
}

func (r Row) cell(name string) cell {
	for i, c := range r.columns {
		if c.Name == name {
			return r.cells[i]
		}
	}
	panic("table: no column was asked for as " + name)
}

// Get returns a column's text without outer spaces, or nothing if the file lacks the column.
func (r Row) Get(name string) string { return r.cell(name).text }

// List returns the items of a JSON array, or else the column's text split at any of the separators.
func (r Row) List(name, separators string) (list []string) {
	c := r.cell(name)
	if c.items == nil {
		c.items = strings.FieldsFunc(c.text, func(r rune) bool { return strings.ContainsRune(separators, r) })
	}
	for _, item := range c.items {
		if item = trim(item); item != "" {
			list = append(list, item)
		}
	}
	return list
}

var wholeNumber = regexp.MustCompile(`^([+-]?\d+)(?:[.,]0{1,2})?$`)

// Int returns a column as a whole number, or 0 if it is empty. It refuses 1,000 and 1.000, which read two ways.
func (r Row) Int(name string) (int, error) {
	text := norm.NFKC.String(r.Get(name))
	if text == "" {
		return 0, nil
	}
	if match := wholeNumber.FindStringSubmatch(text); match != nil {
		if n, err := strconv.Atoi(match[1]); err == nil {
			return n, nil
		}
	}
	return 0, problem.ErrInvalid.Withf("%s must be a whole number in plain digits, not %.40q.", name, text)
}

func newRow(line int, columns []Column) Row {
	return Row{Line: line, columns: columns, cells: make([]cell, len(columns))}
}

func (r Row) checked() Row {
	for i, c := range r.columns {
		if r.Err == nil && c.Required && r.cells[i].text == "" {
			r.Err = problem.ErrInvalid.Withf("%s is empty.", c.Name)
		}
	}
	return r
}

// Text returns a file as UTF-8 with \n for line ends. A byte-order mark decides its charset; without one it is in
// charset, such as "gbk", or by default UTF-8.
func Text(file io.Reader, charset string) (string, error) {
	named, err := htmlindex.Get(cmp.Or(charset, "utf-8"))
	if err != nil {
		return "", ErrUnreadable.Withf("No encoding is named %.40q; try gbk, big5 or windows-1252.", charset)
	}
	if named == unicodes.UTF8 {
		named = encoding.Nop // so that wrong bytes are refused below, not replaced
	}
	limited := &io.LimitedReader{R: file, N: MaxBytes + 1}
	data, err := io.ReadAll(transform.NewReader(limited, unicodes.BOMOverride(named.NewDecoder())))
	if limited.N == 0 {
		return "", problem.ErrTooLarge.Withf("That file is larger than %d MiB; split it.", MaxBytes>>20)
	} else if err != nil {
		return "", err
	}
	text, number := lineEnds.Replace(string(data)), 0
	for line := range strings.Lines(text) {
		if number++; !utf8.ValidString(line) || strings.Contains(line, "\x00") {
			return "", ErrUnreadable.Withf("Line %d is not UTF-8 text. Save the file as UTF-8, or name its encoding, such as gbk or windows-1252.", number)
		}
	}
	return strings.TrimSuffix(text, "\x1a"), nil
}

var lineEnds = strings.NewReplacer("\r\r\n", "\n", "\r\n", "\n", "\r", "\n")

// names finds the place of a wanted column by a name that a file gives it.
type names map[string]int

func namesOf(columns []Column) names {
	n := names{}
	for i, c := range columns {
		for _, name := range append([]string{c.Name}, c.Also...) {
			n[fold(name)] = i
		}
	}
	return n
}

func (n names) find(name string) (int, bool) {
	i, ok := n[name]
	if !ok {
		i, ok = n[fold(name)]
	}
	return i, ok
}

func fold(name string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return unicode.ToLower(r)
		}
		return -1
	}, norm.NFKC.String(name))
}

func trim(text string) string {
	return strings.TrimFunc(text, func(r rune) bool { return unicode.IsSpace(r) || r == '\ufeff' || r == '\u200b' })
}
