// Package hanzi makes alike the ways in which people write the same text.
//
// Its tables come from Unicode's Unihan database, by `go run ./generate /usr/share/unicode`.
package hanzi

import (
	_ "embed"
	"iter"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// The block that holds nearly every character in use. Its characters need no normalising.
const firstCommon, lastCommon = 0x4E00, 0x9FFF

//go:embed simplified.txt
var simplifiedTable string

var simplified = sync.OnceValue(func() map[rune]rune {
	forms := map[rune]rune{}
	for plain, variants := range rows(simplifiedTable) {
		for _, r := range variants {
			forms[r], _ = utf8.DecodeRuneInString(plain)
		}
	}
	return forms
})

// unaccented has the letters whose marks Unicode does not take apart.
var unaccented = map[rune]string{'ß': "ss", 'æ': "ae", 'œ': "oe", 'ø': "o", 'đ': "d", 'ł': "l", 'ı': "i", 'ς': "σ"}

// Fold returns text without differences of case, width or accents, and with traditional characters simplified.
func Fold(text string) string {
	folded := make([]rune, 0, len(text))
	for _, r := range text {
		folded = AppendFolded(folded, r)
	}
	return string(folded)
}

// AppendFolded appends what Fold makes of one character: mostly one other, but it may be none or several.
func AppendFolded(to []rune, r rune) []rune {
	switch {
	case r < utf8.RuneSelf:
		return append(to, unicode.ToLower(r))
	case r >= firstCommon && r <= lastCommon:
		return append(to, simplify(r))
	case unicode.Is(unicode.Hangul, r): // a syllable stays whole
		return append(to, r)
	}
	var encoded [utf8.UTFMax]byte
	parts := norm.NFKD.Properties(utf8.AppendRune(encoded[:0], r)).Decomposition()
	if parts == nil {
		return appendPlain(to, r)
	}
	for _, part := range string(parts) {
		to = appendPlain(to, part)
	}
	return to
}

func appendPlain(to []rune, r rune) []rune {
	if r = unicode.ToLower(r); unicode.Is(unicode.Mn, r) {
		return to
	} else if plain, ok := unaccented[r]; ok {
		return append(to, []rune(plain)...)
	}
	return append(to, simplify(r))
}

func simplify(r rune) rune {
	if plain, ok := simplified()[r]; ok {
		return plain
	}
	return r
}

// rows yields the two columns of each line of a table.
func rows(table string) iter.Seq2[string, string] {
	return func(yield func(string, string) bool) {
		for line := range strings.Lines(table) {
			if key, value, _ := strings.Cut(strings.TrimSpace(line), " "); key != "#" && !yield(key, value) {
				return
			}
		}
	}
}
