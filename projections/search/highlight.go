package search

import (
	"html"
	"slices"
	"strings"
	"unicode/utf8"

	"storyhall/internal/hanzi"
)

// Highlighter marks what a query matches in texts. It is for one goroutine.
type Highlighter struct {
	parts   [][]char
	letters []string // of each part
	chars   []char
	marked  []bool
}

// NewHighlighter returns the highlighter of a query.
func NewHighlighter(query string) *Highlighter {
	h := new(Highlighter)
	for _, part := range parts(scan(nil, query, nil)) {
		h.parts, h.letters = append(h.parts, part), append(h.letters, spelling(part))
	}
	return h
}

// HTML returns text, escaped, with each match in a <mark> element.
func (h *Highlighter) HTML(text string) string {
	if !h.mark(text, true) {
		return html.EscapeString(text)
	}
	return h.render(text, 0, len(text))
}

// Excerpt is HTML for about length characters of a long text, from just before its first match.
func (h *Highlighter) Excerpt(text string, length int) string {
	h.mark(text, false)
	first, from, to := max(0, slices.Index(h.marked, true)-length/4), 0, len(text)
	for limit := max(0, first-longestWord); first > limit && h.chars[first].class != wide && !h.chars[first].apart; {
		first--
	}
	var before, after string
	if first > 0 {
		before, from = "…", int(h.chars[first].at)
	}
	if first+length < len(h.chars) {
		after, to = "…", int(h.chars[first+length].at)
	}
	return before + h.render(text, from, to) + after
}

func (h *Highlighter) render(text string, from, to int) string {
	var out strings.Builder
	out.Grow(to - from + 32)
	for i := 0; i < len(h.chars); i++ {
		start := int(h.chars[i].at)
		if !h.marked[i] || start < from || start >= to {
			continue
		}
		for i+1 < len(h.chars) && h.marked[i+1] && !h.chars[i+1].apart && int(h.chars[i+1].at) < to {
			i++
		}
		_, size := utf8.DecodeRuneInString(text[h.chars[i].at:])
		end := int(h.chars[i].at) + size
		for _, piece := range [...]string{html.EscapeString(text[from:start]), "<mark>", html.EscapeString(text[start:end]), "</mark>"} {
			out.WriteString(piece)
		}
		from = end
	}
	out.WriteString(html.EscapeString(text[from:to]))
	return out.String()
}

// mark finds each part of the query in text, in the best way that it is there. Only a short text matches inside
// its words or by its sound.
func (h *Highlighter) mark(text string, short bool) (found bool) {
	h.chars = scan(h.chars[:0], text, nil)
	h.marked = append(h.marked[:0], make([]bool, len(h.chars))...)
	for i, part := range h.parts {
		switch {
		case part[0].class != wide:
			found = h.markRuns(part, true) || short && (h.markRuns(part, false) || h.markSounds(h.letters[i])) || h.markTypos(part) || found
		case h.markRuns(part, false):
			found = true
		default:
			for at := range len(part) - 1 {
				found = h.markRuns(part[at:at+2], false) || found
			}
		}
	}
	return found
}

func (h *Highlighter) set(from, to int) bool {
	for i := from; i < to; i++ {
		h.marked[i] = true
	}
	return from < to
}

func same(a, b []char) bool {
	return slices.EqualFunc(a, b, func(a, b char) bool { return a.r == b.r })
}

func (h *Highlighter) markRuns(run []char, startsWord bool) (found bool) {
	for at := 0; at+len(run) <= len(h.chars); at++ {
		if c := h.chars[at]; c.r == run[0].r && (!startsWord || at == 0 || c.apart || c.class != h.chars[at-1].class) && same(h.chars[at:at+len(run)], run) {
			found = h.set(at, at+len(run))
		}
	}
	return found
}

func (h *Highlighter) markSounds(letters string) (found bool) {
	for at, c := range h.chars {
		if c.class != wide {
			continue
		}
		n := sounded(h.chars[at:], letters, false)
		if n == 0 && len(letters) > 1 {
			n = sounded(h.chars[at:], letters, true)
		}
		if n > 1 || n == 1 && slices.Contains(hanzi.Readings(c.typed), letters) {
			found = h.set(at, at+n)
		}
	}
	return found
}

// sounded returns how many of chars the letters spell in pinyin, or in initials, or 0.
func sounded(chars []char, letters string, initials bool) int {
	if len(chars) == 0 {
		return 0
	}
	tried := ""
	for _, reading := range hanzi.Readings(chars[0].typed) {
		if initials {
			reading = reading[:1]
		}
		if strings.HasPrefix(reading, letters) {
			return 1
		}
		if rest, ok := strings.CutPrefix(letters, reading); ok && reading != tried {
			if n := sounded(chars[1:], rest, initials); n > 0 {
				return 1 + n
			}
			tried = reading
		}
	}
	return 0
}

func (h *Highlighter) markTypos(typed []char) (found bool) {
	if len(typed) < shortestTypo || typed[0].class != letter {
		return false
	}
	for at, w := range parts(h.chars) {
		a, b := w, typed
		for len(a) > 0 && len(b) > 0 && a[0].r == b[0].r {
			a, b = a[1:], b[1:]
		}
		for len(a) > 0 && len(b) > 0 && a[len(a)-1].r == b[len(b)-1].r {
			a, b = a[:len(a)-1], b[:len(b)-1]
		}
		if len(a) <= 1 && len(b) <= 1 || len(a) == 2 && len(b) == 2 && a[0].r == b[1].r && a[1].r == b[0].r {
			found = h.set(at, at+len(w))
		}
	}
	return found
}
