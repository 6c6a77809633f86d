package main

import (
	"flag"
	"fmt"
	"log"
	"math/rand/v2"
	"net/url"
	"slices"
	"time"
)

var soakTime = flag.Duration("soak", 30*time.Minute, "how long the race soak lasts")

// mixed sends a second's worth of what a busy site gets. No two turns ask for the same.
func (s *stocked) mixed(random *rand.Rand, typed []string) {
	anyone := func() user { return s.Users[random.IntN(len(s.Users))] }
	album := func() string { return s.Albums[random.IntN(len(s.Albums))] }
	var requests [][]byte
	add := func(count int, route func() string) {
		for range count {
			requests = append(requests, request(route(), anyone().Token, nil))
		}
	}
	add(400, func() string { return "GET /api/v1/albums/" + album() })
	add(50, func() string { return "GET /albums/" + album() })
	add(100, func() string { return "GET /api/v1/search?q=" + url.QueryEscape(typed[random.IntN(len(typed))]) })
	add(50, func() string {
		return []string{"GET /", "GET /me/orders", "GET /api/v1/me/feed", "GET /charts"}[random.IntN(4)]
	})
	add(100, func() string {
		return []string{"PUT", "DELETE"}[random.IntN(2)] + " /api/v1/albums/" + album() + "/like"
	})
	random.Shuffle(len(requests), func(i, j int) { requests[i], requests[j] = requests[j], requests[i] })
	load{address: s.address, count: len(requests), connections: 32, request: cycle(requests)}.run()

	fresh, first := s.publish(1, paidAlbum)[0], random.IntN(len(s.Users))
	buyer := func(i int) user { return s.Users[(first+i)%len(s.Users)] }
	quotes := calls[struct{ Quote string }](s.site, 100, func(i int) (string, user, any) {
		return "POST /quotes", buyer(i), object{"kind": "album", "album_id": fresh}
	})
	calls[created](s.site, len(quotes), func(i int) (string, user, any) {
		return "POST /orders", buyer(i), object{"quote": quotes[i].Quote, "pay_with": "wallet"}
	})
}

func init() {
	racesByName["soak"] = func(r *rig) {
		s, random := r.stocked(largeSize()), rand.New(rand.NewPCG(7, 7))
		s.searchable()
		typed, pace := typedFor(grownCatalogue(s.size.albums)), time.Tick(time.Second)
		const parts = 6
		var resident, heap []int64
		for range parts {
			var peak int64
			for end := time.Now().Add(*soakTime / parts); time.Now().Before(end); <-pace {
				s.mixed(random, typed)
				peak = max(peak, s.resident())
			}
			resident, heap = append(resident, peak/1e6), append(heap, int64(s.liveHeap())/1e6)
			log.Printf("  Resident %v MB, live heap %v MB", resident, heap)
		}
		work := fmt.Sprintf(" of the large site in each %v of mixed load", *soakTime/parts)
		r.note("Peak resident memory"+work, fmt.Sprintf("%v MB: at most %d", resident, slices.Max(resident)), "level, under 1500 MB")
		r.note("Live heap"+work, fmt.Sprintf("%v MB", heap), "level")
	}
}
