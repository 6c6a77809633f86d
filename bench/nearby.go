package main

import (
	"context"
	"encoding/json"
	"fmt"
	"math"
	"math/rand/v2"
	"net/http"
	"slices"
	"strconv"
	"strings"

	"github.com/redis/go-redis/v9"
)

const nearbyPage = 20

type place struct {
	Name    string  `json:"name"`
	Lat     float64 `json:"lat"`
	Lon     float64 `json:"lon"`
	Kind    string  `json:"kind"`
	Address string  `json:"address"`
}

// places returns the same for the same seed: a hundred cities that share them, each about ten kilometres across.
func places(seed uint64, count int) []place {
	cities, random, all := rand.New(rand.NewPCG(0, 0)), rand.New(rand.NewPCG(seed, 1)), make([]place, count)
	var centres [100][2]float64
	for i := range centres {
		centres[i] = [2]float64{-50 + 110*cities.Float64(), -179 + 358*cities.Float64()}
	}
	for i := range all {
		around := func(degrees float64) float64 { return math.Round(1e6*(degrees+0.05*random.NormFloat64())) / 1e6 }
		centre := centres[random.IntN(len(centres))]
		all[i] = place{fmt.Sprintf("听雨茶馆 %d 号店", i), around(centre[0]), around(centre[1]), []string{"teahouse", "theatre", "cafe"}[i%3], fmt.Sprintf("上塘路 %d 号", i%999)}
	}
	return all
}

func init() {
	races["nearby"] = func(r *rig) {
		s, count := r.product(), scaled(100_000)
		batches := slices.Collect(slices.Chunk(places(1, count), 100))
		for some := range slices.Chunk(batches, 8) {
			calls[object](s, len(some), func(i int) (string, user, any) { return "POST /venue-imports", s.admin, object{"venues": some[i]} })
		}
		s.caughtUp()
		theirs := r.baseline("nearby", r.redis(), strconv.Itoa(count))
		for _, radius := range []int{1000, 5000} {
			var requests [][]byte
			for _, from := range places(2, 10_000) {
				requests = append(requests, request(fmt.Sprintf("GET /api/v1/venues?near=%v,%v&radius_m=%d", from.Lat, from.Lon, radius), "", nil))
			}
			checkSameDistances(s.address, theirs, requests[:200])
			asking := load{address: theirs, count: scaled(20_000), request: cycle(requests)}
			r.compare(fmt.Sprintf("The %d nearest of %d venues, within %d m", nearbyPage, count, radius), "Redis GEOSEARCH", 1,
				func(round int) result { return s.timed(fmt.Sprint("nearby-", radius), round, asking) },
				func(int) result { return asking.run() })
		}
	}

	// The baseline has every venue's JSON ready in memory, so that Redis is asked only once.
	baselines["nearby"] = func(args []string) http.Handler {
		ctx, client := context.Background(), dialRedis(args[0])
		var cards [][]byte
		for some := range slices.Chunk(places(1, must(strconv.Atoi(args[1]))), 1000) {
			var locations []*redis.GeoLocation
			for _, p := range some {
				locations = append(locations, &redis.GeoLocation{Name: strconv.Itoa(len(cards)), Latitude: p.Lat, Longitude: p.Lon})
				card := must(json.Marshal(p))
				cards = append(cards, fmt.Appendf(card[:len(card)-1], `,"id":"%026d","rating":0,"ratings":0,"distance_m":`, len(cards)))
			}
			check(client.GeoAdd(ctx, "venues", locations...).Err())
		}
		pipe := must(client.AutoPipeline())
		return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			query := r.URL.Query()
			lat, lon, _ := strings.Cut(query.Get("near"), ",")
			found := must(pipe.GeoSearchLocation(ctx, "venues", &redis.GeoSearchLocationQuery{WithDist: true, GeoSearchQuery: redis.GeoSearchQuery{
				Latitude: must(strconv.ParseFloat(lat, 64)), Longitude: must(strconv.ParseFloat(lon, 64)),
				Radius: must(strconv.ParseFloat(query.Get("radius_m"), 64)), RadiusUnit: "m", Sort: "ASC", Count: nearbyPage,
			}}).Result())
			body := append(make([]byte, 0, 4096), `{"items":[`...)
			for i, location := range found {
				if i > 0 {
					body = append(body, ',')
				}
				body = append(strconv.AppendFloat(append(body, cards[must(strconv.Atoi(location.Name))]...), location.Dist, 'f', 1, 64), '}')
			}
			w.Header().Set("Content-Type", "application/json")
			_, _ = w.Write(append(body, "]}"...))
		})
	}
}

// checkSameDistances makes sure that both sides answer the same question. Redis rounds places to half a metre, and its
// Earth is a little larger, so a venue at the very edge may be in one answer alone.
func checkSameDistances(ours, theirs string, requests [][]byte) {
	type page struct {
		Items []struct {
			DistanceM float64 `json:"distance_m"`
		}
	}
	ask := func(address string) []page {
		pages := make([]page, len(requests))
		load{address: address, count: len(requests), connections: 4, request: cycle(requests), answered: func(i, status int, body []byte) {
			if check(json.Unmarshal(body, &pages[i])); status != http.StatusOK {
				panic(string(body))
			}
		}}.run()
		return pages
	}
	a, b := ask(ours), ask(theirs)
	for i := range a {
		both := min(len(a[i].Items), len(b[i].Items))
		differ := len(a[i].Items)+len(b[i].Items) > 2*both+2
		for j := range both {
			differ = differ || math.Abs(a[i].Items[j].DistanceM-b[i].Items[j].DistanceM) > 3
		}
		if differ {
			panic(fmt.Sprintf("%.80q: we answer %v, and Redis %v", requests[i], a[i], b[i]))
		}
	}
}
