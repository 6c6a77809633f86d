package search

import (
	"iter"
	"unicode"

	"storyhall/internal/hanzi"
)

type class uint8

const (
	symbol class = iota
	letter
	digit
	wide // of a script that puts no spaces between its words
)

// char is a folded letter, digit or wide character, and where it came from.
type char struct {
	r, typed   rune
	at         int32 // the typed character's offset in bytes
	class      class
	apart      bool // a space or a symbol comes before it
	apostrophe bool // and that is an apostrophe
}

// scan appends the characters of text. The symbols between them go to symbols, if that is set.
func scan(chars []char, text string, symbols func(rune)) []char {
	var folded [20]rune
	var apart, apostrophe bool
	for at, typed := range text {
		for _, r := range hanzi.AppendFolded(folded[:0], typed) {
			if class := classOf(r); class != symbol {
				chars = append(chars, char{r, typed, int32(at), class, apart, apostrophe})
				apart, apostrophe = false, false
				continue
			}
			apart, apostrophe = true, !apart && (r == '\'' || r == '’')
			if symbols != nil && !unicode.IsSpace(r) {
				symbols(r)
			}
		}
	}
	return chars
}

func classOf(r rune) class {
	switch {
	case r >= 'a' && r <= 'z':
		return letter
	case r >= '一' && r <= '鿿':
		return wide
	case unicode.IsDigit(r):
		return digit
	case r < unicode.MaxASCII:
		return symbol
	case unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Hangul, unicode.Bopomofo, unicode.Thai):
		return wide
	case unicode.IsLetter(r) || unicode.IsMark(r):
		return letter
	}
	return symbol
}

// parts yields each word, number and unbroken run of wide characters, with its index in chars.
func parts(chars []char) iter.Seq2[int, []char] {
	return func(yield func(int, []char) bool) {
		for from, to := 0, 1; from < len(chars); to++ {
			if to == len(chars) || chars[to].apart || chars[to].class != chars[from].class {
				if !yield(from, chars[from:to]) {
					return
				}
				from = to
			}
		}
	}
}

// lineOf returns chars with a space between two words or numbers, and nothing else between them.
func lineOf(chars []char) []char {
	line := make([]char, 0, len(chars)+len(chars)/2)
	for i, c := range chars {
		if c.apart && i > 0 && c.class != wide && chars[i-1].class != wide {
			line = append(line, char{r: ' '})
		}
		line = append(line, c)
	}
	return line
}

// gramAt returns the longest run at the start of line that is a term: two characters, or four if none is wide.
func gramAt(line []char) []char {
	n := 0
	for n < min(4, len(line)) && line[n].class != wide {
		n++
	}
	return line[:max(n, min(2, len(line)))]
}

// spelling returns chars as a string.
func spelling(chars []char) string {
	runes := make([]rune, len(chars))
	for i, c := range chars {
		runes[i] = c.r
	}
	return string(runes)
}
