package search

import (
	"slices"

	"storyhall/internal/hanzi"
)

// analysisVersion must rise whenever a document's terms change, so that a stored index is built again.
const analysisVersion = 1

// term is a hash of a field, a kind and some characters.
type term uint64

type field rune

const (
	title      field = iota
	titleStart       // only what the title starts with
	creator
	intro
	anywhere
)

type kind rune

const (
	gram       kind = iota // a few characters in a row
	prefix                 // the start of a word or number
	word                   // a whole word, for typos to be compared with
	sound                  // one syllable of pinyin, or two in a row
	initials               // the first letters of up to four syllables in a row
	whole                  // all of a title
	wholeSound             // all of a title, in pinyin or in initials
)

const (
	longestWord     = 24 // letters after these don't count
	shortestTypo    = 5  // a shorter word of a query must be spelled right
	shortestInIntro = 3  // a shorter word of a query matches only a whole word of an introduction
	longestInitials = 4
	longestSounded  = 8 // a longer title has no wholeSound
	mostSounds      = 8 // ways to read one title
)

func (f field) term(k kind) term { return term(0x5EED).with(rune(f)).with(rune(k)) }

func (t term) with(r rune) term {
	t = (t ^ term(r)) * 0x9E3779B97F4A7C15
	return t ^ t>>29
}

func (t term) chars(chars []char) term {
	for _, c := range chars {
		t = t.with(c.r)
	}
	return t
}

func (t term) letters(letters string) term {
	for _, r := range letters {
		t = t.with(r)
	}
	return t
}

func (t term) syllable(letters string) term { return t.letters(letters).with(' ') }

// wordMark is set in the term of a whole word in any field. A typo has hundreds of those looked up, nearly all in
// vain, so an index may want to tell them from other terms.
const wordMark = 0xFFFF

func wordTerm(chars []char) term { return anywhere.term(word).chars(chars) | wordMark }

// analyser turns documents into terms, and keeps its buffers between them.
type analyser struct {
	chars []char
	terms []term
}

// analyse returns the terms of a document, some of them more than once.
func (a *analyser) analyse(d *Document) []term {
	a.terms = a.terms[:0]
	a.chars = scan(a.chars[:0], d.Title, func(r rune) { a.add(title.term(gram).with(r)) })
	a.add(title.term(whole).chars(a.chars))
	line := lineOf(a.chars)
	for i := range line {
		if line[i].r != ' ' {
			a.addEachStart(title.term(gram), gramAt(line[i:]), 1)
		}
	}
	a.addEachStart(titleStart.term(gram), gramAt(line), 1)
	a.addWords(title, 1)
	a.addSounds(title)

	a.chars = scan(a.chars[:0], d.Creator, nil)
	a.addWords(creator, 1)
	a.addSounds(creator)

	a.chars = scan(a.chars[:0], d.Intro, nil)
	a.addWords(intro, shortestInIntro)
	return slices.Clone(a.terms)
}

func (a *analyser) add(t term) { a.terms = append(a.terms, t) }

// addEachStart adds chars, and each start of them that is at least so long.
func (a *analyser) addEachStart(t term, chars []char, shortest int) {
	for i, c := range chars {
		if t = t.with(c.r); i+1 >= min(shortest, len(chars)) {
			a.add(t)
		}
	}
}

func (a *analyser) addWords(f field, shortest int) {
	before := 0
	for at, part := range parts(a.chars) {
		switch {
		case part[0].class != wide:
			if a.addWord(f, part, shortest); part[0].apostrophe { // "dont" finds "don't"
				a.addWord(f, a.chars[before:at+len(part)], at-before+1)
			}
		case f != title: // which has all its grams already
			for i := range part {
				a.addEachStart(f.term(gram), gramAt(part[i:]), 1)
			}
		}
		before = at
	}
}

func (a *analyser) addWord(f field, chars []char, shortest int) {
	a.addEachStart(f.term(prefix), chars[:min(len(chars), longestWord)], shortest)
	if chars[0].class == letter && len(chars) >= shortestTypo-1 {
		if a.add(wordTerm(chars)); f == title {
			a.add(title.term(word).chars(chars))
		}
	}
}

// addSounds adds the pinyin of the Chinese characters, as if nothing stood between them.
func (a *analyser) addSounds(f field) {
	var text [][]string
	for _, c := range a.chars {
		if readings := hanzi.Readings(c.typed); readings != nil {
			text = append(text, readings)
		} else if readings = hanzi.Readings(c.r); readings != nil {
			text = append(text, readings)
		}
	}
	for i := range text {
		a.addSoundsAt(f, text[i:], 2)
	}
	if f == title && len(text) > 0 {
		a.addSoundsAt(titleStart, text, 1)
		if len(text) <= longestSounded {
			a.addWholeSounds(text, term.letters)
			a.addWholeSounds(text, func(t term, s string) term { return t.letters(s[:1]) })
		}
	}
}

func (a *analyser) addSoundsAt(f field, text [][]string, fewestInitials int) {
	for _, first := range text[0] {
		t := f.term(sound).syllable(first)
		if a.add(t); len(text) > 1 {
			for _, second := range text[1] {
				a.add(t.syllable(second))
			}
		}
	}
	a.addInitials(f.term(initials), text[:min(len(text), longestInitials)], fewestInitials)
}

func (a *analyser) addInitials(before term, text [][]string, fewest int) {
	for i, reading := range text[0] {
		if slices.ContainsFunc(text[0][:i], func(other string) bool { return other[0] == reading[0] }) {
			continue
		}
		t := before.letters(reading[:1])
		if fewest <= 1 {
			a.add(t)
		}
		if len(text) > 1 {
			a.addInitials(t, text[1:], fewest-1)
		}
	}
}

func (a *analyser) addWholeSounds(text [][]string, add func(term, string) term) {
	ways := []term{title.term(wholeSound)}
	for _, readings := range text {
		longer := make([]term, 0, mostSounds)
		for _, t := range ways {
			for _, reading := range readings {
				if next := add(t, reading); len(longer) < mostSounds && !slices.Contains(longer, next) {
					longer = append(longer, next)
				}
			}
		}
		ways = longer
	}
	a.terms = append(a.terms, ways...)
}
