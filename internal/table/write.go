package table

import (
	"bufio"
	"encoding/csv"
	"fmt"
	"io"
	"strings"
	"time"
	"unicode"

	"golang.org/x/text/width"
)

// MediaType is that of what a Writer writes.
const MediaType = "text/csv; charset=utf-8"

// Number is a number that we formatted, such as "-12.50". Unlike text, it may start with a sign.
type Number string

// Writer writes CSV that spreadsheets open as UTF-8, and in which no text becomes a formula.
type Writer struct{ records *csv.Writer }

// NewWriter starts a file with its header.
func NewWriter(to io.Writer, header ...string) *Writer {
	buffer := bufio.NewWriter(to)
	_, _ = buffer.WriteString("\ufeff") // Flush reports any error
	w := &Writer{csv.NewWriter(buffer)}
	w.records.UseCRLF = true
	_ = w.records.Write(header)
	return w
}

// Row adds a row. Integers and Numbers stay numbers, a time is RFC 3339 (empty if zero), and all else is text.
func (w *Writer) Row(cells ...any) {
	record := make([]string, len(cells))
	for i, cell := range cells {
		switch cell := cell.(type) {
		case Number, int, int64, uint64:
			record[i] = fmt.Sprint(cell)
		case time.Time:
			if !cell.IsZero() {
				record[i] = cell.Format(time.RFC3339)
			}
		default:
			if record[i] = fmt.Sprint(cell); runs(record[i]) {
				record[i] = "'" + record[i]
			}
		}
	}
	_ = w.records.Write(record) // Flush reports any error
}

// Flush ends the file, and returns the first error in writing it.
func (w *Writer) Flush() error {
	w.records.Flush()
	return w.records.Error()
}

// runs reports whether a spreadsheet might take text for a formula. It looks past apostrophes, so that unguard is exact.
func runs(text string) bool {
	text = strings.TrimLeftFunc(text, func(r rune) bool { return r == '\'' || unicode.IsSpace(r) })
	for _, first := range text {
		return strings.ContainsAny(width.Fold.String(string(first)), "=+-@")
	}
	return false
}

// unguard takes off the apostrophe that a Writer put before text.
func unguard(text string) string {
	if rest, guarded := strings.CutPrefix(text, "'"); guarded && runs(rest) {
		return rest
	}
	return text
}
