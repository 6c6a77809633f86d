package main

import (
	"context"
	"crypto/sha256"
	_ "embed"
	"encoding/json"
	"fmt"
	"net/http"
	"strings"
	"time"

	"github.com/jackc/pgx/v5/pgxpool"
)

//go:embed checkout.sql
var checkoutSQL string

const buyers = 200

func paidAlbum(i int) object {
	return object{"title": fmt.Sprintf("三国演义 第%d部", i), "access": "paid", "price": 1890, "author": "罗贯中",
		"intro": strings.Repeat("话说天下大势，分久必合，合久必分。", 8)}
}

// shop is a site with buyers and albums enough for every round to buy what nobody has yet.
type shop struct {
	*site
	users  []user
	albums []string
	orders int // in each round
}

func newShop(s *site, orders int) shop {
	return shop{s, s.signUp(buyers, 1e12), s.publish(max(1000, orders*(1+*rounds)/buyers+1), paidAlbum), orders}
}

// pair returns who buys what in an order of a round. Orders that are near in time share neither.
func (s shop) pair(round, i int) (buyer, album int) {
	n := round*s.orders + i
	return n % buyers, (n/buyers + n%buyers*5) % len(s.albums)
}

// checkout times one round of wallet orders, until the views show them all. The quotes are asked for beforehand.
func (s shop) checkout(round int) result {
	quotes := calls[struct{ Quote string }](s.site, s.orders, func(i int) (string, user, any) {
		buyer, album := s.pair(round, i)
		return "POST /quotes", s.users[buyer], object{"kind": "album", "album_id": s.albums[album]}
	})
	requests := make([][]byte, s.orders)
	for i := range requests {
		buyer, _ := s.pair(round, i)
		requests[i] = request("POST /api/v1/orders", s.users[buyer].Token, object{"quote": quotes[i].Quote, "pay_with": "wallet"})
	}
	return s.timed("checkout", round, load{count: s.orders, request: cycle(requests), settle: s.caughtUp})
}

// replay times a rebuild of every projection and index, in events.
func (s *site) replay(round int) result {
	defer s.profile("replay", round)()
	events, began, before := s.position(), time.Now(), s.cpu()
	s.send("POST /admin/replays", nil)
	return result{perSecond: float64(events) / time.Since(began).Seconds(), cpu: (s.cpu() - before) / time.Duration(events)}
}

func init() {
	races["checkout"] = func(r *rig) {
		s := newShop(r.product(), scaled(40_000))
		theirs := r.baseline("checkout", r.postgres(checkoutSQL))
		first := s.position()
		ours := r.compare("Wallet checkouts", "one PostgreSQL transaction", 2, s.checkout, func(round int) result {
			requests := make([][]byte, s.orders)
			for i := range requests {
				buyer, album := s.pair(round, i)
				requests[i] = request("POST /orders", fmt.Sprint("token", buyer), object{"album_id": album})
			}
			return load{address: theirs, count: s.orders, request: cycle(requests)}.run()
		})
		written := result{perSecond: ours.perSecond * float64(s.position()-first) / float64(s.orders*(1+*rounds))}
		r.compare("Replay of all projections, events", "the rate at which those checkouts wrote them", 3, s.replay, func(int) result { return written })
	}

	baselines["checkout"] = func(args []string) http.Handler {
		pool := must(pgxpool.New(context.Background(), args[0]+" pool_max_conns=16"))
		return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			var wish struct {
				AlbumID int64 `json:"album_id"`
			}
			var id, total int64
			token := sha256.Sum256([]byte(strings.TrimPrefix(r.Header.Get("Authorization"), "Bearer ")))
			err := json.NewDecoder(r.Body).Decode(&wish)
			if err == nil {
				err = pool.QueryRow(context.Background(), "select * from checkout($1, $2)", token[:], wish.AlbumID).Scan(&id, &total)
			}
			if err != nil {
				http.Error(w, err.Error(), http.StatusConflict)
				return
			}
			w.Header().Set("Content-Type", "application/json")
			w.WriteHeader(http.StatusCreated)
			fmt.Fprintf(w, `{"id":"%d","total":%d,"status":"completed"}`, id, total)
		})
	}
}
