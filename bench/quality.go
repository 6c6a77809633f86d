package main

import (
	"fmt"
	"math/rand/v2"
	"net/url"
	"os/exec"
	"slices"
	"strings"
)

// The race "quality" times nothing. It counts how often the album that a query was drawn from is in the first ten.
func init() {
	racesByName["quality"] = func(r *rig) {
		entries := slices.Concat(sampleCatalogues()...)
		if entries == nil {
			panic("name a folder of real catalogues with -samples, or in STORYHALL_SAMPLES")
		}
		documents := make([]object, len(entries))
		for i, e := range entries {
			documents[i] = object{"id": i, "title": e.Title, "author": e.Author, "intro": e.Intro}
		}
		s, theirs := r.product(), r.meilisearch(nil, documents)
		ids := s.publish(len(entries), func(i int) object { return entries[i].fields() })
		s.caughtUp()

		fmt.Printf("\n%d albums\n\n| Query | With at most ten matches | Ours | Meilisearch | All queries | Ours | Meilisearch |\n|---|--:|--:|--:|--:|--:|--:|\n", len(entries))
		for _, kind := range slices.Insert(slices.Clone(queryKinds), 2, traditionalKind(entries)) {
			queries, texts := drawQueries(kind, entries, scaled(1000)), make([]string, len(entries))
			for i, e := range entries {
				texts[i] = kind.text(e)
			}
			ours := calls[struct{ Items []created }](s, len(queries), func(i int) (string, user, any) {
				return "GET /search?limit=10&q=" + url.QueryEscape(queries[i].typed), user{}, nil
			})
			var narrow, all tally
			for i, q := range queries {
				us := slices.Contains(ours[i].Items, created{ids[q.source]})
				them := slices.Contains(theirs.call(meilisearchQuery, object{"q": q.typed, "limit": 10}).Hits, struct{ ID int }{q.source})
				if all.add(us, them); atMostTen(texts, q.meant) {
					narrow.add(us, them)
				}
			}
			fmt.Printf("| %s | %s | %s |\n", kind.name, narrow, all)
		}
	}
}

func (e entry) fields() object { return object{"title": e.Title, "author": e.Author, "intro": e.Intro} }

// traditionalKind has ICU, which owes nothing to our tables, write fragments in traditional characters.
func traditionalKind(entries []entry) queryKind {
	var runs []string
	for _, e := range entries {
		runs = append(runs, chinese.FindAllString(e.Title, -1)...)
	}
	convert := exec.Command(program("uconv"), "-f", "utf-8", "-t", "utf-8", "-x", "Hans-Hant")
	convert.Stdin = strings.NewReader(strings.Join(runs, "\n"))
	traditional := map[string][]rune{}
	for i, run := range strings.Split(string(must(convert.Output())), "\n") {
		traditional[runs[i]] = []rune(run)
	}
	return queryKind{"Traditional fragment", func(random *rand.Rand, title string) (typed, meant string) {
		meant = fragment(random, chinese, title, 2, 5)
		for _, run := range chinese.FindAllString(title, -1) {
			if before, _, found := strings.Cut(run, meant); found && len(traditional[run]) == len([]rune(run)) {
				typed = string(traditional[run][len([]rune(before)):][:len([]rune(meant))])
			}
		}
		if typed == meant {
			return "", ""
		}
		return typed, meant
	}, allText}
}

func atMostTen(texts []string, meant string) bool {
	matches := 0
	for i := 0; i < len(texts) && matches <= 10; i++ {
		if strings.Contains(texts[i], meant) {
			matches++
		}
	}
	return matches <= 10
}

type tally struct{ queries, us, them float64 }

func (t *tally) add(us, them bool) {
	if t.queries++; us {
		t.us++
	}
	if them {
		t.them++
	}
}

func (t tally) String() string {
	return fmt.Sprintf("%.0f | %.1f%% | %.1f%%", t.queries, 100*t.us/t.queries, 100*t.them/t.queries)
}
