package search

import (
	"cmp"
	"slices"
	"strings"

	"storyhall/internal/hanzi"
)

// mostSplits is how many ways to split letters into syllables are tried.
const mostSplits = 16

var shortInitials = strings.NewReplacer("zh", "z", "ch", "c", "sh", "s")

// sounds is met by a field whose pinyin or initials have the letters in them. Their start is looked for in first,
// and the rest in f. The last syllable may be cut short if the text is unfinished, or splits no other way.
func (p *planner) sounds(first, f field, letters string, unfinished bool) *condition {
	if strings.ContainsFunc(letters, func(r rune) bool { return r < 'a' || r > 'z' }) {
		return nil
	}
	choices := []*condition{p.initials(first, f, letters)}
	if short := shortInitials.Replace(letters); short != letters {
		choices = append(choices, p.initials(first, f, short))
	}
	splits := splitsOf(letters)
	for _, s := range splits[len(letters)] {
		choices = append(choices, p.syllables(first, f, s.syllables[:len(s.syllables)-1], s.syllables[len(s.syllables)-1:]))
	}
	if unfinished || splits[len(letters)] == nil {
		for at := max(0, len(letters)-hanzi.LongestSyllable+1); at < len(letters); at++ {
			if last := hanzi.Syllables(letters[at:]); len(last) > 0 && len(splits[at]) > 0 && (at > 0 || unfinished && len(letters) > 1) {
				choices = append(choices, p.syllables(first, f, splits[at][0].syllables, last))
			}
		}
	}
	return anyOf(choices...)
}

func (p *planner) initials(first, f field, letters string) *condition {
	var needs []*condition
	for at := 0; at == 0 || at+longestInitials <= len(letters); at++ {
		need := p.has(first.term(initials).letters(letters[at:min(len(letters), at+longestInitials)]))
		if need == nil {
			return nil
		}
		needs, first = append(needs, need), f
	}
	return allOf(needs...)
}

// syllables is met by the syllables before, followed by any of last.
func (p *planner) syllables(first, f field, before, last []string) *condition {
	var needs, endings []*condition
	t := first.term(sound)
	for i, s := range before {
		if i > 0 {
			need := p.has(t.syllable(s))
			if need == nil {
				return nil
			}
			needs, t = append(needs, need), f.term(sound)
		}
		t = t.syllable(s)
	}
	for _, s := range last {
		endings = append(endings, p.has(t.syllable(s)))
	}
	return allOf(append(needs, anyOf(endings...))...)
}

type split struct {
	syllables []string
	oddness   int // syllables that start with a vowel are rare
}

// splitsOf returns, for each length, the likeliest ways to split that many of the letters into syllables.
func splitsOf(letters string) [][]split {
	splits := make([][]split, len(letters)+1)
	splits[0] = []split{{}}
	for end := 1; end <= len(letters); end++ {
		for at := max(0, end-hanzi.LongestSyllable); at < end; at++ {
			s := letters[at:end]
			if splits[at] == nil || !hanzi.IsSyllable(s) {
				continue
			}
			for _, before := range splits[at] {
				odd := strings.Count("aoe", s[:1])
				splits[end] = append(splits[end], split{append(slices.Clip(before.syllables), s), before.oddness + odd})
			}
		}
		slices.SortStableFunc(splits[end], func(a, b split) int { return cmp.Compare(a.oddness, b.oddness) })
		splits[end] = splits[end][:min(len(splits[end]), mostSplits)]
	}
	return splits
}
