package main

import (
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"

	"github.com/mozillazg/go-pinyin"
)

var (
	chinese      = regexp.MustCompile(`\p{Han}+`)
	englishWords = regexp.MustCompile(`[A-Za-z]+( [A-Za-z]+)*`)
)

// query is what somebody might type to find an album.
type query struct {
	source int    // the album's index
	typed  string // empty if the title has no query of that kind
	meant  string // what an album must have in it to match
}

// queryKind draws a query from a title.
type queryKind struct {
	name string
	draw func(random *rand.Rand, title string) (typed, meant string)
	// text returns what of an album the query's meaning is looked for in.
	text func(entry) string
}

func allText(e entry) string { return strings.ToLower(e.Title + "\n" + e.Author + "\n" + e.Intro) }

func soundKind(name string, style, shortest, longest int) queryKind {
	spell := func(text string) string { return strings.Join(pinyin.LazyPinyin(text, pinyin.Args{Style: style}), "") }
	return queryKind{name, func(random *rand.Rand, title string) (string, string) {
		letters := spell(fragment(random, chinese, title, shortest, longest))
		return letters, letters
	}, func(e entry) string { return spell(e.Title) + "\n" + spell(e.Author) + "\n" + strings.ToLower(e.Title) }}
}

func fragmentKind(name string, of *regexp.Regexp, shortest, longest int) queryKind {
	return queryKind{name, func(random *rand.Rand, title string) (string, string) {
		run := fragment(random, of, title, shortest, longest)
		return run, strings.ToLower(run)
	}, allText}
}

var queryKinds = []queryKind{
	{"Whole title", func(_ *rand.Rand, title string) (string, string) { return title, strings.ToLower(title) }, allText},
	fragmentKind("Chinese fragment", chinese, 2, 5),
	fragmentKind("English fragment", englishWords, 5, 12),
	soundKind("Pinyin", pinyin.Normal, 2, 5),
	soundKind("Initials", pinyin.FirstLetter, 3, 6),
	{"English typo", misspell, allText},
}

// fragment returns some characters in a row from one of the runs that a pattern finds in a title, or nothing.
func fragment(random *rand.Rand, of *regexp.Regexp, title string, shortest, longest int) string {
	runs := of.FindAllString(title, -1)
	if len(runs) == 0 {
		return ""
	}
	run, length := []rune(runs[random.IntN(len(runs))]), shortest+random.IntN(longest-shortest+1)
	if len(run) < length {
		return ""
	}
	from := random.IntN(len(run) - length + 1)
	return strings.TrimSpace(string(run[from : from+length]))
}

// misspell returns up to three words in a row from a title, with one typo in a word of six letters or more.
func misspell(random *rand.Rand, title string) (typed, meant string) {
	words := strings.Fields(strings.ToLower(englishWords.FindString(title)))
	if len(words) == 0 {
		return "", ""
	}
	from := random.IntN(len(words))
	words = words[from:min(len(words), from+1+random.IntN(3))]
	meant, chosen := strings.Join(words, " "), random.IntN(len(words))
	word := []byte(words[chosen])
	if len(word) < 6 {
		return "", ""
	}
	switch at, other := random.IntN(len(word)-1), byte('a'+random.IntN(26)); random.IntN(4) {
	case 0:
		word[at] = other
	case 1:
		word[at], word[at+1] = word[at+1], word[at]
	case 2:
		word = slices.Insert(word, at, other)
	default:
		word = slices.Delete(word, at, at+1)
	}
	if words[chosen] == string(word) {
		return "", ""
	}
	words[chosen] = string(word)
	return strings.Join(words, " "), meant
}

// drawQueries returns up to count queries of a kind, from albums that are drawn at random.
func drawQueries(kind queryKind, entries []entry, count int) (queries []query) {
	random := rand.New(rand.NewPCG(2, uint64(len(kind.name))))
	for tries := 0; len(queries) < count && tries < 1000*count; tries++ {
		q := query{source: random.IntN(len(entries))}
		if q.typed, q.meant = kind.draw(random, entries[q.source].Title); q.typed != "" {
			queries = append(queries, q)
		}
	}
	return queries
}
