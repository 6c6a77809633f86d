package main

import (
	"fmt"
	"os"
	"strings"
	"sync"
	"sync/atomic"
	"time"
)

// flooders is how many connections log in without pause.
const flooders = 200

func init() {
	races["authenticated"] = func(r *rig) {
		s := r.product()
		users, albums := s.signUp(buyers, 1), s.publish(1000, paidAlbum)
		reads := func(name string, token func(i int) string) func(int) result {
			requests := make([][]byte, len(albums))
			for i, id := range albums {
				requests[i] = request("GET /api/v1/albums/"+id, token(i), nil)
			}
			return func(round int) result {
				return s.timed(name, round, load{count: scaled(150_000), request: cycle(requests)})
			}
		}
		r.compare("Album page (API), logged in", "the same for a stranger", 1/1.1,
			reads("authenticated", func(i int) string { return users[i%len(users)].Token }), reads("anonymous", func(int) string { return "" }))
	}

	// Rate limits are off, as against a flood from so many addresses that no limit sees it.
	races["login-flood"] = func(r *rig) {
		orders := scaled(20_000)
		s := newShop(r.product(), 3*orders) // albums for both sides of each round, and for the round before them
		s.orders = orders
		s.checkout(0)
		quiet := s.peakMemoryMB()
		next, logins := 0, 0.0
		buy := func() result { next++; return s.checkout(next) }
		r.compare("Wallet checkouts in a flood of logins", "the same with no flood", 0.5, func(int) result {
			stop := s.flood()
			defer func() { logins = stop() }()
			return buy()
		}, func(int) result { return buy() })
		r.note("Passwords checked during the last flood", fmt.Sprintf("%.0f/s", logins), "")

		stop := s.flood()
		before := s.peakMemoryMB()
		time.Sleep(time.Duration(scaled(10_000)) * time.Millisecond)
		after := s.peakMemoryMB()
		stop()
		r.note("Peak memory: one round of checkouts, all rounds, 10 s more of the flood", fmt.Sprintf("%d, %d, %d MB", quiet, before, after), "bounded")
	}
}

// flood guesses passwords until stop is called, which returns how many a second were answered.
func (s *site) flood() (stop func() (perSecond float64)) {
	var answered atomic.Int64
	var stopped atomic.Bool
	var flooding sync.WaitGroup
	began := time.Now()
	for i := range flooders {
		guess := request("POST /api/v1/sessions", "", object{"username": fmt.Sprint("listener", i), "password": "a wrong guess"})
		flooding.Go(func() {
			for !stopped.Load() {
				load{address: s.address, count: 1, connections: 1, request: cycle([][]byte{guess}), answered: func(_, status int, _ []byte) {
					if status == 401 {
						answered.Add(1)
					}
				}}.run()
			}
		})
	}
	return func() float64 {
		rate := float64(answered.Load()) / time.Since(began).Seconds()
		stopped.Store(true)
		flooding.Wait()
		return rate
	}
}

// peakMemoryMB returns the most memory that the server has held so far, as Linux counts it.
func (s *site) peakMemoryMB() int {
	_, peak, _ := strings.Cut(string(must(os.ReadFile(fmt.Sprintf("/proc/%d/status", s.process.Pid)))), "VmHWM:")
	var kib int
	must(fmt.Sscan(peak, &kib))
	return kib >> 10
}
