package main

import (
	"fmt"
	"math/rand/v2"
	"os"
	"slices"
	"time"
)

// A workload readies a stocked site for the work of one of the other races, and returns what times a round of it.
type workload struct {
	name  string
	ready func(s *stocked) func(round int) result
}

var workloads = []workload{
	{"Album page (API)", func(s *stocked) func(int) result {
		page := albumPages(s.wanted(100_000), s.Users[:20], scaled(100_000))
		return func(round int) result { return s.timed("album-"+s.size.name, round, page) }
	}},
	{"Audio in ranges of 1 MiB", func(s *stocked) func(int) result {
		parts := ranges(s.longTrack(), 1<<20)
		return func(round int) result { return s.timed("streaming-"+s.size.name, round, parts) }
	}},
	{"Wallet checkouts", func(s *stocked) func(int) result { return newShop(s.site, scaled(30_000)).checkout }},
	{"Claims on one voucher", func(s *stocked) func(int) result {
		return newFlashSale(s.site, s.Users[:100]).sellOut(scaled(mostGuests))
	}},
	{"Seat orders", func(s *stocked) func(int) result { return newBoxOffice(s.site, s.Users[:100]).sellOut }},
}

// wanted draws albums from the whole catalogue by Zipf's law, as listeners do.
func (s *stocked) wanted(count int) []string {
	rank := rand.NewZipf(rand.New(rand.NewPCG(6, 6)), 1.1, 1, uint64(len(s.Albums)-1))
	albums := make([]string, count)
	for i := range albums {
		albums[i] = s.Albums[rank.Uint64()*7919%uint64(len(s.Albums))]
	}
	return albums
}

// restart stops the site, starts it again, and returns how long it took from then until an order was taken.
func (s *stocked) restart(r *rig, stop os.Signal, flags ...string) time.Duration {
	album, admin, buyer := s.publish(1, paidAlbum)[0], s.admin, s.Users[0]
	s.stop(stop)
	began := time.Now()
	s.site = r.serve(append(flags, "--data", s.data)...)
	quote := call[struct{ Quote string }](s.site, "POST /quotes", buyer, object{"kind": "album", "album_id": album})
	call[created](s.site, "POST /orders", buyer, object{"quote": quote.Quote, "pay_with": "wallet"})
	took := time.Since(began)
	s.admin = admin
	s.searchable()
	s.rest()
	return took
}

// rest returns once the site has finished what it does in the background, so that none of it is timed as another's.
func (s *site) rest() {
	until("the site is idle", func() bool {
		before := s.cpu()
		time.Sleep(250 * time.Millisecond)
		return s.cpu()-before <= 20*time.Millisecond
	})
}

func (r *rig) compareRestarts(small, large *stocked, stop os.Signal, work, target string) {
	var took [2][]time.Duration
	for range *rounds {
		took[0], took[1] = append(took[0], small.restart(r, stop)), append(took[1], large.restart(r, stop))
	}
	a, b := slices.Sorted(slices.Values(took[1]))[*rounds/2], slices.Sorted(slices.Values(took[0]))[*rounds/2]
	r.note(work+" until it takes orders, large site against small",
		fmt.Sprintf("%v against %v: %.1fx", a.Round(time.Millisecond), b.Round(time.Millisecond), float64(a)/float64(b)), target)
}

// compareSizes races the large site against the small one.
func (r *rig) compareSizes(small, large *stocked, w workload) {
	rested := func(s *stocked) func(int) result {
		run := w.ready(s)
		return func(round int) result {
			defer s.rest()
			return run(round)
		}
	}
	r.compare(w.name+", large site", "the small site", 0.8, rested(large), rested(small))
}

func (r *rig) noteMemory(work string, s *site, target string) {
	r.note("Resident memory, "+work, fmt.Sprintf("%d MB", s.resident()/1e6), target)
}

func init() {
	races["large"] = func(r *rig) {
		idle := r.serve()
		idle.rest()
		r.noteMemory("idle new site", idle, "under 150 MB")
		idle.stop(os.Interrupt)

		small, large := r.stocked(smallSize()), r.stocked(largeSize())
		r.compareRestarts(small, large, os.Interrupt, "Restart", "within 2x")
		r.noteMemory("idle large site", large.site, "under 1500 MB")
		for _, w := range workloads {
			r.compareSizes(small, large, w)
		}
		r.noteMemory("large site after those races", large.site, "under 1500 MB")

		r.compareSizes(small, large, workload{"Search, uncached", func(s *stocked) func(int) result {
			s.restart(r, os.Interrupt, "--cache-mb", "0")
			return (&library{site: s.site, typed: typedFor(grownCatalogue(s.size.albums))}).searches("search-"+s.size.name, false)
		}})
		r.enter("Replay of all projections, events, large site", "the small site", 0.8, large.replay(*rounds), small.replay(0))
	}
}
