// Package wordlist finds listed words in a text, in time that does not depend on how many there are.
//
// Case, width, accents and traditional characters make no difference, and nor do spaces or invisible characters
// between Chinese ones. A word in an alphabet, or a number, counts only as a whole: "ass" is not in "class".
package wordlist

import (
	"strings"
	"unicode"

	"storyhall/internal/hanzi"
)

// List is a set of words. It does not change, so any goroutine may use it.
//
// It is a sparse trie: the tables of an Aho-Corasick automaton grow with the alphabet, which for Chinese is large.
type List struct {
	next  map[step]int32
	words map[int32]string // by the node at which they end
}

type step struct {
	from int32
	by   rune
}

// edge stands at each end of a run of letters or of digits.
const edge = '\x00'

// New returns a list.
func New(words []string) *List {
	l := &List{map[step]int32{}, map[int32]string{}}
	for _, word := range words {
		var node int32
		for _, r := range spell(word) {
			s := step{node, r}
			if node = l.next[s]; node == 0 {
				node = int32(len(l.next) + 1)
				l.next[s] = node
			}
		}
		l.words[node] = word
	}
	return l
}

// Find returns the first listed word in the texts, as the list has it.
func (l *List) Find(texts ...string) (word string, found bool) {
	if len(l.next) == 0 {
		return "", false
	}
	for _, text := range texts {
		for rest := spell(text); len(rest) > 0; rest = rest[1:] {
			var node int32
			for _, r := range rest {
				if node = l.next[step{node, r}]; node == 0 {
					break
				}
				if word, found = l.words[node]; found {
					return word, true
				}
			}
		}
	}
	return "", false
}

// spell returns text in the form in which it is compared.
func spell(text string) []rune {
	const other, letter, digit = 0, 1, 2
	spelt, within := make([]rune, 0, len(text)), other
	for _, r := range hanzi.Fold(strings.ReplaceAll(text, string(edge), "")) + " " {
		class := other
		switch {
		case unicode.Is(unicode.Cf, r):
			continue
		case unicode.IsDigit(r):
			class = digit
		case unicode.IsLower(r):
			class = letter
		}
		if class != within && within != other {
			spelt = append(spelt, edge)
		}
		if class != within && class != other {
			spelt = append(spelt, edge)
		}
		if within = class; !unicode.IsSpace(r) {
			spelt = append(spelt, r)
		}
	}
	return spelt
}
