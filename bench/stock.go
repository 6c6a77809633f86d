package main

import (
	"encoding/json"
	"flag"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"syscall"
	"time"
)

var sitesDir = flag.String("sites", "", "keep the small and the large site in this folder, so that later runs need not fill them")

// size is how much a stocked site holds.
type size struct {
	name                          string
	users, albums, orders, events int
}

func smallSize() size { return size{"small", 100, 1000, 10_000, 100_000} }

func largeSize() size {
	return size{"large", max(100, scaled(1000)), max(1000, scaled(100_000)), scaled(1_000_000), scaled(10_000_000)}
}

// stock is what a site was filled with. It is kept beside the site's folder.
type stock struct {
	Users              []user
	Categories, Albums []string
	Orders             []string // a sample, of which the user at the same index is the buyer
	// More holds, by kind, the ids of things that have a history.
	More map[string][]string
}

// stocked is a running copy of a filled site.
type stocked struct {
	*site
	stock
	size size
	data string
}

// stockers fill a site with more kinds of things, after its users and albums and before its orders.
var stockers = []func(*stocked){
	(*stocked).addTracks, (*stocked).addListening, (*stocked).addVenues, (*stocked).addVouchers, (*stocked).addShows, (*stocked).addCommunity,
}

// stocked serves a copy of the site of a size, which it first fills if no race has yet.
func (r *rig) stocked(z size, flags ...string) *stocked {
	s := r.copied(z)
	s.site = r.product(append(flags, "--data", s.data)...)
	s.caughtUp()
	return s
}

// copied returns a stopped copy of the site of a size.
func (r *rig) copied(z size) *stocked {
	s := &stocked{size: z, data: r.folder(z.name)}
	original := r.filled(z)
	check(json.Unmarshal(must(os.ReadFile(original+".json")), &s.stock))
	check(exec.Command("cp", "-a", original+"/.", s.data).Run())
	syscall.Sync() // or writing the copy out would slow the race's own syncs
	return s
}

// filled returns the folder of a stopped site of a size.
func (r *rig) filled(z size) string {
	dir := filepath.Join(*sitesDir, fmt.Sprint(z.name, "-", z.events))
	if _, err := os.Stat(dir + ".json"); err == nil {
		return dir
	}
	check(os.RemoveAll(dir))
	s := &stocked{site: r.product("--data", dir), size: z, stock: stock{More: map[string][]string{}}}
	began := time.Now()
	for _, step := range append(append([]func(*stocked){(*stocked).addAlbums}, stockers...), (*stocked).addOrders, (*stocked).addReactions) {
		step(s)
		log.Printf("  The %s site has %d events after %v", z.name, s.position(), time.Since(began).Round(time.Second))
	}
	s.caughtUp()
	s.stop(os.Interrupt)
	check(os.WriteFile(dir+".json", must(json.Marshal(s.stock)), 0o600))
	return dir
}

func (s *stocked) addAlbums() {
	s.Users = s.signUp(s.size.users, 1e12)
	for i := range searchCategories {
		s.Categories = append(s.Categories, call[created](s.site, "POST /categories", s.admin, object{"name": object{"en": fmt.Sprint("Shelf ", i)}}).ID)
	}
	entries := grownCatalogue(s.size.albums)
	s.Albums = s.publish(len(entries), func(i int) object {
		fields := entries[i].fields()
		fields["category_id"], fields["access"], fields["price"] = s.Categories[i%searchCategories], "paid", 100+i%4000
		fields["free_tracks"] = 1
		return fields
	})
}

// pairing returns a user and an album for each number, and never the same two again. A tenth of the albums get
// half of the attention for as long as that lasts.
func (s *stocked) pairing(n int) (by user, album string) {
	who, turn := n%len(s.Users), n/len(s.Users)
	popular := len(s.Albums) / 10
	at := popular + (who*7919+turn)%(len(s.Albums)-popular)
	if turn%2 == 0 && turn/2 < popular {
		at = (who*7919 + turn/2) % popular
	}
	return s.Users[who], s.Albums[at]
}

// inParts calls do for each part of a long job, so that the answers of only one part are held at a time.
func inParts(count int, do func(from, count int)) {
	const part = 50_000
	for from := 0; from < count; from += part {
		do(from, min(part, count-from))
	}
}

func (s *stocked) addOrders() {
	inParts(s.size.orders, func(from, count int) {
		quotes := calls[struct{ Quote string }](s.site, count, func(i int) (string, user, any) {
			by, album := s.pairing(from + i)
			return "POST /quotes", by, object{"kind": "album", "album_id": album}
		})
		orders := calls[created](s.site, count, func(i int) (string, user, any) {
			by, _ := s.pairing(from + i)
			return "POST /orders", by, object{"quote": quotes[i].Quote, "pay_with": "wallet"}
		})
		for i := len(s.Orders); i < len(s.Users); i++ {
			s.Orders = append(s.Orders, orders[i].ID)
		}
		calls[created](s.site, count/10, func(i int) (string, user, any) {
			return "POST /orders/" + orders[count-1-i].ID + "/refund", s.admin, nil
		})
	})
}

// addReactions makes up the rest of the events from likes, favourites and ratings.
func (s *stocked) addReactions() {
	inParts(s.size.events-s.position(), func(from, count int) {
		calls[struct{}](s.site, count, func(i int) (string, user, any) {
			by, album := s.pairing((from + i) / 3)
			if kind := (from + i) % 3; kind < 2 {
				return "PUT /albums/" + album + []string{"/like", "/favourite"}[kind], by, nil
			}
			return "PUT /albums/" + album + "/rating", by, object{"stars": 1 + i%5}
		})
	})
}
