package main

import (
	"fmt"
	"time"
)

// A kind's history goes to its first few, which are as many on either site. So each has a longer one on the large site.
const (
	notedAlbums = 600
	noted       = 100 // of each other kind
)

// each sends count requests, and returns the ids in their answers.
func (s *stocked) each(count int, build func(i int) (route string, by user, body any)) []string {
	ids := make([]string, count)
	for i, answer := range calls[created](s.site, count, build) {
		ids[i] = answer.ID
	}
	return ids
}

// meeting returns a user and one of the noted things of a kind for each number, and no two again until all have met.
func (s *stocked) meeting(n int, kind string) (by user, id string) {
	who, things := n%len(s.Users), s.More[kind]
	return s.Users[who], things[(who*7919+n/len(s.Users))%len(things)]
}

// addTracks gives five to each noted album, and to the last album one for every fifty albums of the site.
func (s *stocked) addTracks() {
	s.More["album"], s.More["long_album"] = s.Albums[:notedAlbums], s.Albums[len(s.Albums)-1:]
	for _, album := range s.More["album"] {
		s.fillAlbum(album, 5)
	}
	s.fillAlbum(s.More["long_album"][0], len(s.Albums)/50)
}

func (s *stocked) addListening() {
	count := min(s.size.orders/20, len(s.Users)*notedAlbums/3)
	firstTracks := map[string]string{}
	for i, tracks := range calls[struct{ Items []created }](s.site, notedAlbums, func(i int) (string, user, any) {
		return "GET /albums/" + s.Albums[i] + "/tracks", s.admin, nil
	}) {
		firstTracks[s.Albums[i]] = tracks.Items[0].ID
	}
	s.each(2*count, func(i int) (string, user, any) {
		by, album := s.meeting(i/2, "album")
		if i%2 == 0 {
			return "PUT /albums/" + album + "/subscription", by, nil
		}
		return "PUT /me/progress/" + firstTracks[album], by, object{"position_ms": 50, "paused": true}
	})
}

// addVenues spreads them over one city, 50 km across.
func (s *stocked) addVenues() {
	entries := grownCatalogue(max(noted, len(s.Albums)/10))
	venues := s.each(len(entries), func(i int) (string, user, any) {
		return "POST /venues", s.admin, object{"name": fmt.Sprintf("%.40s %d", entries[i].Title, i), "city": "Beijing",
			"lat": 39.7 + float64(i*7919%4500)/1e4, "lon": 116.1 + float64(i*104_729%6007)/1e4}
	})
	s.More["venue"], s.More["every_venue"] = venues[:noted], venues
}

func (s *stocked) addVouchers() {
	venues := s.More["every_venue"]
	s.More["voucher"] = s.each(max(noted, len(venues)/2), func(i int) (string, user, any) {
		return "POST /venues/" + venues[i] + "/vouchers", s.admin,
			object{"title": "Tea for two", "price": 800, "face_value": 1000, "stock": 100_000, "ends_at": time.Now().AddDate(0, 6, i%180)}
	})[:noted]
	s.each(min(s.size.orders/50, len(s.Users)*noted/3), func(i int) (string, user, any) {
		by, voucher := s.meeting(i, "voucher")
		return "POST /vouchers/" + voucher + "/claims", by, object{"pay_with": "wallet"}
	})
}

func (s *stocked) addShows() {
	entries := grownCatalogue(max(2*noted, len(s.Albums)/50))
	shows := s.each(len(entries), func(i int) (string, user, any) {
		return "POST /shows", s.admin, object{"title": fmt.Sprintf("%.60s", entries[i].Title), "venue_id": s.More["venue"][i%noted],
			"starts_at": time.Now().AddDate(0, 6, i%180), "tiers": []object{{"name": "Floor", "price": 8000, "capacity": 100_000}}}
	})
	s.each(len(shows), func(i int) (string, user, any) { return "POST /shows/" + shows[i] + "/publish", s.admin, nil })
	s.More["show"] = shows[:2*noted]
	s.each(min(s.size.orders/50, len(s.Users)*noted/3), func(i int) (string, user, any) {
		by, show := s.meeting(i, "show")
		return "POST /shows/" + show + "/orders", by, object{"quantity": 1, "pay_with": "wallet"}
	})
}

func (s *stocked) addCommunity() {
	count, people, entries := max(noted, s.size.orders/25), len(s.Users), grownCatalogue(1000)
	text := func(i int) string { return entries[i%len(entries)].Title + " " + entries[i%997].Author }
	s.each(people*people/10, func(i int) (string, user, any) {
		return "PUT /users/" + s.Users[(i+1+i/people)%people].ID + "/follow", s.Users[i%people], nil
	})
	s.More["post"] = s.each(count, func(i int) (string, user, any) {
		kind := []string{"album", "venue"}[i%2]
		by, about := s.meeting(i, kind)
		return "POST /posts", by, object{"text": text(i), kind + "_id": about}
	})[count-noted:]
	s.each(min(count, people*noted/3), func(i int) (string, user, any) {
		by, post := s.meeting(i, "post")
		return "PUT /posts/" + post + "/like", by, nil
	})
	s.More["comment"] = s.each(count, func(i int) (string, user, any) {
		kind := []string{"album", "post"}[i%2]
		by, about := s.meeting(i/2, kind)
		return "POST /" + kind + "s/" + about + "/comments", by, object{"text": text(i)}
	})[:noted]
}
