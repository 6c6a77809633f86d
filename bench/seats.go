package main

import (
	"bufio"
	"bytes"
	"context"
	"fmt"
	"net"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"
)

// The stadium is sections of 25 rows, each with 40 seats and an aisle down its middle.
const (
	seatsInSection = 1000
	seatsInStretch = 20
	seatPrice      = 38000
)

// Watchers ask as the map's page does.
const (
	watchers     = 2000
	watcherPause = 2 * time.Second
)

// partyMix is the sizes of the orders, in turn. It sums to seatsInStretch.
var partyMix = []int{2, 1, 4, 2, 3, 2, 4, 2}

func partiesFor(seats int) []int { return slices.Repeat(partyMix, seats/seatsInStretch) }

// seatWish lets a party be split, or the last seats would never sell.
func seatWish(party int) object {
	return object{"tier": "Stands", "quantity": party, "split": true, "pay_with": "wallet"}
}

// boxOffice is a site with buyers and a stadium.
type boxOffice struct {
	*site
	users []user
	venue string
	seats int
}

func stadiumSeats() int { return max(3, scaled(50)) * seatsInSection }

func newBoxOffice(s *site, users []user) boxOffice {
	return boxOffice{s, users, call[created](s, "POST /venues", s.admin, object{"name": "体育场", "lat": 31.18, "lon": 121.44}).ID, stadiumSeats()}
}

// putOn publishes a new show, and returns when its sale starts.
func (b boxOffice) putOn(saleIn time.Duration) (show string) {
	sections := make([]object, b.seats/seatsInSection)
	for i := range sections {
		sections[i] = object{"name": fmt.Sprint(101 + i), "category": "Stands", "rows": 25, "seats": 2 * seatsInStretch, "aisles": []int{seatsInStretch}, "beside": i%10 > 0}
	}
	opens := time.Now().Add(saleIn)
	show = call[created](b.site, "POST /shows", b.admin, object{
		"title": "三国演义 巡回评书夜", "venue_id": b.venue, "starts_at": opens.AddDate(0, 1, 0), "sale_starts_at": opens, "limit_per_account": b.seats,
		"tiers": []object{{"name": "Stands", "price": seatPrice, "capacity": 1}},
	}).ID
	call[object](b.site, "PUT /shows/"+show+"/layout", b.admin, object{"sections": sections})
	call[object](b.site, "PUT /shows/"+show+"/tiers", b.admin, object{"tiers": []object{{"name": "Stands", "price": seatPrice, "category": "Stands"}}})
	call[object](b.site, "POST /shows/"+show+"/publish", b.admin, nil)
	b.caughtUp()
	time.Sleep(time.Until(opens))
	return show
}

// orders is the load that buys for those parties, until the views show it all.
func (b boxOffice) orders(show string, parties []int) load {
	requests := make([][]byte, min(len(parties), len(b.users)*len(partyMix))) // after which they repeat
	for i := range requests {
		requests[i] = request("POST /api/v1/shows/"+show+"/orders", b.users[i%len(b.users)].Token, seatWish(parties[i]))
	}
	return load{address: b.address, count: len(parties), request: cycle(requests), settle: b.caughtUp}
}

func (b boxOffice) checkSoldOut(show string) {
	if left := call[struct{ Tiers []struct{ Remaining int } }](b.site, "GET /shows/"+show, b.admin, nil).Tiers[0].Remaining; left != 0 {
		panic(fmt.Sprint(left, " seats are left"))
	}
}

func (b boxOffice) sellOut(round int) result {
	show := b.putOn(0)
	defer b.checkSoldOut(show)
	return b.timed("seats", round, b.orders(show, partiesFor(b.seats)))
}

// ends sells a show in three goes, and times the first thousand seats and the last. They have few connections, as so
// few orders would otherwise all be in two commits.
func (b boxOffice) ends() (last, first result) {
	show := b.putOn(0)
	defer b.checkSoldOut(show)
	thousand := b.orders(show, partiesFor(seatsInSection))
	thousand.connections, thousand.settle = 32, nil
	b.rest()
	first = thousand.run()
	b.orders(show, partiesFor(b.seats-2*seatsInSection)).run()
	b.rest()
	return thousand.run(), first
}

// opening sells a show from the moment at which its sale starts, a seat to an order so that it lasts longer, and times
// its first second and the rest. Of a sale that ends within two seconds, it times the halves.
func (b boxOffice) opening() (first, rest result) {
	show := b.putOn(time.Second)
	defer b.checkSoldOut(show)
	sale, answered := b.orders(show, slices.Repeat([]int{1}, b.seats)), make([]time.Time, b.seats)
	var began time.Time
	var once sync.Once
	send := sale.request
	sale.request = func(i int) []byte { once.Do(func() { began = time.Now() }); return send(i) }
	sale.answered = func(i, status int, body []byte) {
		if answered[i] = time.Now(); status != 201 {
			panic(string(body))
		}
	}
	sale.run()
	slices.SortFunc(answered, time.Time.Compare)
	whole := answered[b.seats-1].Sub(began)
	early := min(time.Second, whole/2)
	count, _ := slices.BinarySearchFunc(answered, began.Add(early), time.Time.Compare)
	return result{perSecond: float64(count) / early.Seconds()}, result{perSecond: float64(b.seats-count) / (whole - early).Seconds()}
}

// watched is sellOut while a crowd follows the map. It also returns the largest answer that one of them got.
func (b boxOffice) watched() (_ result, mostBytes int64) {
	show := b.putOn(0)
	defer b.checkSoldOut(show)
	ask := request("GET /api/v1/shows/"+show+"/availability", "", nil)
	ctx, stop := context.WithCancel(context.Background())
	var crowd sync.WaitGroup
	var largest atomic.Int64
	conns := make([]net.Conn, scaled(watchers))
	for i := range conns {
		conns[i] = must(net.Dial("tcp", b.address))
	}
	sale := b.orders(show, partiesFor(b.seats))
	for i, conn := range conns {
		crowd.Go(func() {
			defer conn.Close()
			answers, body := bufio.NewReader(conn), new(bytes.Buffer)
			for pause := watcherPause * time.Duration(i) / time.Duration(len(conns)); ; pause = watcherPause {
				select {
				case <-ctx.Done():
					return
				case <-time.After(pause):
				}
				must(conn.Write(ask))
				if must(readAnswer(answers, body)) != 200 {
					panic(body.String())
				}
				largest.Store(max(largest.Load(), int64(body.Len()))) // they are all about as large
			}
		})
	}
	sold := sale.run()
	stop()
	crowd.Wait()
	return sold, largest.Load()
}

func init() {
	races["seats"] = func(r *rig) {
		seats := stadiumSeats()
		s, users := r.guests(len(partiesFor(seats)))
		ours, alone := newBoxOffice(s, users), map[int]result{}
		for _, client := range []string{"", pipelined} {
			theirs := r.usualBoxOffice(client, len(users))
			r.compare(fmt.Sprintf("Orders that sell out %d seats", seats), strings.TrimSuffix(usualDesign+", "+client, ", "), 2,
				func(round int) result { alone[round] = ours.sellOut(round); return alone[round] },
				func(round int) result { return theirs.sellOut(round, seats, partiesFor(seats)) })
		}

		var other result
		var mostBytes int64
		kept := func(int) result { return other }
		r.compare("A sale's first second", "the rest of it", 1, func(int) (first result) { first, other = ours.opening(); return first }, kept)
		r.compare("The last thousand seats", "the first thousand", 1, func(int) (last result) { last, other = ours.ends(); return last }, kept)
		r.compare(fmt.Sprintf("Orders while %d watch the map", scaled(watchers)), "with nobody watching", 0.5,
			func(int) (sold result) { sold, mostBytes = ours.watched(); return sold }, func(round int) result { return alone[round] })
		r.note("The whole map's availability, not compressed", fmt.Sprintf("%.1f KB", float64(mostBytes)/1000), "under 20 KB")

		if audit := call[struct{ Findings []string }](s, "GET /admin/audit", s.admin, nil); len(audit.Findings) > 0 {
			panic(fmt.Sprint("a seat was sold twice or left held: ", audit.Findings))
		}
	}
}
