package main

import (
	"fmt"
	"math/rand/v2"
	"net/http"
	"net/url"
	"os"
	"time"
)

const (
	searchCategories  = 10
	searchConnections = 32
)

var accessKinds = []string{"free", "free", "paid"}

// library is a site with a catalogue, and with its result caches off.
type library struct {
	*site
	flags      []string
	entries    []entry
	categories []string
	heat       []int // subscriptions, by album
	typed      []string
}

func newLibrary(r *rig, albums int) *library {
	l := &library{flags: []string{"--cache-mb", "0", "--data", r.folder("library")}, entries: grownCatalogue(albums), heat: make([]int, albums)}
	l.site = r.product(l.flags...)
	for i := range searchCategories {
		l.categories = append(l.categories, call[created](l.site, "POST /categories", l.admin, object{"name": object{"en": fmt.Sprint("Shelf ", i)}}).ID)
	}
	ids := l.publish(albums, func(i int) object {
		fields := l.entries[i].fields()
		fields["category_id"], fields["access"], fields["price"] = l.categories[i%searchCategories], accessKinds[i%len(accessKinds)], 100
		return fields
	})
	const mostFans = 8
	crowds := 1 + albums/30_000 // one listener may have only so many subscriptions
	users, random := l.signUp(mostFans*crowds, 1), rand.New(rand.NewPCG(3, 3))
	var subscribed [][2]int
	for range albums / 20 {
		for album, fans := random.IntN(albums), 1+random.IntN(mostFans); l.heat[album] < fans; l.heat[album]++ {
			subscribed = append(subscribed, [2]int{album, l.heat[album]})
		}
	}
	calls[object](l.site, len(subscribed), func(i int) (string, user, any) {
		return "PUT /albums/" + ids[subscribed[i][0]] + "/subscription", users[subscribed[i][0]%crowds*mostFans+subscribed[i][1]], nil
	})
	l.caughtUp()

	l.typed = typedFor(l.entries)
	return l
}

// typedFor returns queries of every kind for a catalogue, shuffled.
func typedFor(entries []entry) (typed []string) {
	for _, kind := range queryKinds {
		for _, q := range drawQueries(kind, entries, 300) {
			typed = append(typed, q.typed)
		}
	}
	rand.New(rand.NewPCG(5, 5)).Shuffle(len(typed), func(i, j int) { typed[i], typed[j] = typed[j], typed[i] })
	return typed
}

// searches returns a round of the queries: plain, or for the free albums of a category by heat.
func (l *library) searches(name string, filtered bool) func(round int) result {
	requests := make([][]byte, len(l.typed))
	for i, text := range l.typed {
		route := "GET /api/v1/search?q=" + url.QueryEscape(text)
		if filtered {
			route += "&access=free&sort=heat&category=" + l.categories[i%searchCategories]
		}
		requests[i] = request(route, "", nil)
	}
	return func(round int) result {
		return l.timed(name, round, load{count: 10 * len(requests), connections: searchConnections, request: cycle(requests)})
	}
}

// restart enters how long the site takes to stop, and from then to serve and to search.
func (l *library) restart(r *rig, stop os.Signal, work string) {
	const step = 10 * time.Millisecond
	began := time.Now()
	l.stop(stop)
	stops, began := time.Since(began), time.Now()
	l.site = r.product(l.flags...)
	serves := time.Since(began)
	l.searchable()
	r.note(fmt.Sprintf("%s with %d albums", work, len(l.entries)),
		fmt.Sprintf("stops in %v, serves in %v, searches in %v", stops.Round(step), serves.Round(step), time.Since(began).Round(step)), "")
}

// searchable returns once the index has loaded.
func (s *site) searchable() {
	until("search answers", func() bool { status, _ := s.fetch("/search?q=a", user{}); return status == http.StatusOK })
}

// noteRestarts enters the times of a start after a crash and after a clean stop, and the heap between them. Nearly all
// of that is the index, as it is built from the views: one that is read from its file is smaller.
func (l *library) noteRestarts(r *rig, memoryTarget string) {
	l.restart(r, os.Kill, "Start after a crash")
	r.note(fmt.Sprintf("Live heap with the index of %d albums", len(l.entries)), fmt.Sprintf("%d MB", l.liveHeap()/1e6), memoryTarget)
	l.restart(r, os.Interrupt, "Start after a clean stop")
}

func init() {
	races["search"] = func(r *rig) {
		l := newLibrary(r, scaled(100_000))
		l.noteRestarts(r, "")
		documents := make([]object, len(l.entries))
		for i, e := range l.entries {
			documents[i] = e.fields()
			documents[i]["id"], documents[i]["heat"] = i, l.heat[i]
			documents[i]["category"], documents[i]["access"] = i%searchCategories, accessKinds[i%len(accessKinds)]
		}
		theirs := r.meilisearch(object{
			"searchableAttributes": []string{"title", "author", "intro"}, "displayedAttributes": []string{"id", "title", "author", "access", "heat"},
			"filterableAttributes": []string{"category", "access"}, "sortableAttributes": []string{"heat"},
		}, documents)

		for _, race := range []struct {
			name, work string
			filtered   bool
		}{{"search", "Search", false}, {"search-filtered", "Search with filters and a sort", true}} {
			requests := make([][]byte, len(l.typed))
			for i, text := range l.typed {
				body := object{"q": text, "attributesToHighlight": []string{"title", "author"}}
				if race.filtered {
					body["filter"], body["sort"] = fmt.Sprintf("access = free AND category = %d", i%searchCategories), []string{"heat:desc"}
				}
				requests[i] = request(meilisearchQuery, "", body)
			}
			r.compare(race.work, "Meilisearch", 5, l.searches(race.name, race.filtered), func(int) result {
				return load{address: theirs.address, count: len(requests), connections: searchConnections, request: cycle(requests)}.run()
			})
		}
	}

	racesByName["search-million"] = func(r *rig) {
		small, large := newLibrary(r, scaled(100_000)), newLibrary(r, scaled(1_000_000))
		large.noteRestarts(r, "under 1500 MB")
		large.typed = small.typed
		var p99 [2]time.Duration
		for i, l := range []*library{small, large} {
			run, results := l.searches(fmt.Sprint("search-", len(l.entries)), false), make([]result, 1+*rounds)
			for round := range results {
				results[round] = run(round)
			}
			p99[i] = median(results[1:]).p99
		}
		r.note(fmt.Sprintf("Search p99 with %d albums against %d", len(large.entries), len(small.entries)),
			fmt.Sprintf("%v against %v: %.1fx", p99[1].Round(time.Microsecond), p99[0].Round(time.Microsecond), float64(p99[1])/float64(p99[0])), "at most 10x")
	}
}
