package search

import (
	"slices"
	"strings"
)

// mostTypos is how many words of one query may have a typo.
const mostTypos = 8

// planner turns a query into conditions.
type planner struct {
	// size says how many documents have a term. An index that can't tell says 1.
	size  func(term) int
	typos int
}

// plan returns the ranking rules: the conditions that matches meet, the best first. The last one is met by every
// match. A blank text has none.
func (r Request) plan(size func(term) int) []*condition {
	if strings.TrimSpace(r.Text) == "" {
		return nil
	}
	p := &planner{size: size}
	var symbols []*condition
	chars := scan(nil, r.Text, func(r rune) { symbols = append(symbols, p.has(title.term(gram).with(r))) })
	if len(chars) == 0 {
		return []*condition{allOf(symbols...)}
	}

	var each [ways][]*condition
	for at, part := range parts(chars) {
		for way, c := range p.part(part, r.Typing && at+len(part) == len(chars)) {
			each[way] = append(each[way], c)
		}
	}
	exact, exactSound := p.has(title.term(whole).chars(chars)), p.has(title.term(wholeSound).chars(chars))
	line, typed := lineOf(chars), spelling(chars)
	var starts *condition
	if r.Typing {
		starts = anyOf(allOf(p.has(titleStart.term(gram).chars(gramAt(line))), p.grams(title, line)), p.sounds(titleStart, title, typed, true))
	}
	match := anyOf(exact, exactSound, starts, allOf(each[loosely]...))
	if !r.Sort.Relevance || match == nil {
		return []*condition{match}
	}

	words, titled := allOf(each[titleWords]...), allOf(each[inTitle]...)
	wordsInOrder, inOrder := words, words
	if len(each[inTitle]) > 1 {
		phrase := p.grams(title, line)
		wordsInOrder = allOf(words, phrase)
		inOrder = anyOf(words, allOf(titled, anyOf(phrase, p.sounds(title, title, typed, r.Typing))))
	}
	return []*condition{
		exact, starts, wordsInOrder, exactSound, inOrder, titled,
		allOf(each[inCreator]...), allOf(each[inIntro]...), allOf(each[nearTitle]...), match,
	}
}

// The ways in which one part of a query may match.
const (
	titleWords = iota // in the title as typed, and at the start of a word
	inTitle           // anywhere in the title, or as its pinyin
	inCreator         // so, or in the creator
	inIntro           // so, or in the introduction
	nearTitle         // in the title, with a typo or in pieces
	loosely           // in any way at all
	ways
)

func (p *planner) part(part []char, unfinished bool) (c [ways]*condition) {
	var near, nearAnywhere *condition
	if part[0].class == wide {
		c[titleWords] = p.grams(title, part)
		c[inTitle] = c[titleWords]
		c[inCreator] = anyOf(c[inTitle], p.grams(creator, part))
		c[inIntro] = anyOf(c[inCreator], p.grams(intro, part))
		near, nearAnywhere = p.pieces(part, title), p.pieces(part, title, creator, intro)
	} else {
		start := func(f field) *condition { return p.has(f.term(prefix).chars(part[:min(len(part), longestWord)])) }
		typed := spelling(part)
		c[titleWords] = start(title)
		c[inTitle] = anyOf(c[titleWords], p.grams(title, part), p.sounds(title, title, typed, unfinished))
		c[inCreator] = anyOf(c[inTitle], start(creator), p.sounds(creator, creator, typed, unfinished))
		c[inIntro] = anyOf(c[inCreator], start(intro))
		near, nearAnywhere = p.misspelt(part)
	}
	c[nearTitle], c[loosely] = anyOf(c[inTitle], near), anyOf(c[inIntro], nearAnywhere)
	return c
}

func (p *planner) has(t term) *condition {
	if size := p.size(t); size > 0 {
		return &condition{term: t, size: size}
	}
	return nil
}

// grams is met by a field that has the line in it.
func (p *planner) grams(f field, line []char) *condition {
	var needs []*condition
	for i, covered := 0, 0; covered < len(line); i++ {
		if g := gramAt(line[i:]); line[i].r != ' ' && i+len(g) > covered {
			need := p.has(f.term(gram).chars(g))
			if need == nil {
				return nil
			}
			needs, covered = append(needs, need), i+len(g)
		}
	}
	return allOf(needs...)
}

// pieces is met where a run of wide characters is there in pieces of two or more, as 郭德纲相声 is in 郭德纲经典相声.
func (p *planner) pieces(run []char, fields ...field) *condition {
	if len(run) < 4 {
		return nil
	}
	pairs := make([]*condition, len(run)+1) // each ends at the character with its index
	for i := 1; i < len(run); i++ {
		for _, f := range fields {
			pairs[i] = anyOf(pairs[i], p.has(f.term(gram).chars(run[i-1:i+1])))
		}
	}
	needs := []*condition{pairs[1], pairs[len(run)-1]}
	for i := 2; i < len(run)-2; i++ {
		needs = append(needs, anyOf(pairs[i], pairs[i+1]))
	}
	return allOf(needs...)
}

// misspelt is met by the words that are one typo away: in the title, and anywhere.
func (p *planner) misspelt(typed []char) (titled, all *condition) {
	if typed[0].class != letter || len(typed) < shortestTypo || len(typed) > longestWord || p.typos == mostTypos {
		return nil, nil
	}
	p.typos++
	var inTitles, inAny []*condition
	eachCorrection(typed, func(meant []char) {
		if c := p.has(wordTerm(meant)); c != nil {
			inTitles, inAny = append(inTitles, p.has(title.term(word).chars(meant))), append(inAny, c)
		}
	})
	return anyOf(inTitles...), anyOf(inAny...)
}

// eachCorrection tries typed with one letter dropped, changed or added, or two swapped. try must not keep its argument.
func eachCorrection(typed []char, try func([]char)) {
	meant := make([]char, 0, len(typed)+1)
	for i := range len(typed) + 1 {
		meant = slices.Insert(append(meant[:0], typed...), i, char{})
		for meant[i].r = 'a'; meant[i].r <= 'z'; meant[i].r++ {
			try(meant)
		}
		if i == len(typed) {
			return
		}
		try(slices.Delete(append(meant[:0], typed...), i, i+1))
		meant = append(meant[:0], typed...)
		for meant[i].r = 'a'; meant[i].r <= 'z'; meant[i].r++ {
			if meant[i].r != typed[i].r {
				try(meant)
			}
		}
		if i > 0 {
			meant[i-1], meant[i] = typed[i], typed[i-1]
			try(meant)
		}
	}
}
