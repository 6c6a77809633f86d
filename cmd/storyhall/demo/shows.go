package demo

import (
	"bytes"
	"time"

	"storyhall/internal/client"
)

// Shows: a seated tour that has begun to sell, a night that is sold out, and a sale that VIP members get first.
func init() {
	add(80, func(s *stage) {
		venue := func(name, city, address string, lat, lon float64) string {
			return s.create(s.creator, "POST /venues", object{"name": name, "kind": "theatre", "city": city, "address": address, "lat": lat, "lon": lon})
		}
		hall := venue("灯影剧场 Lantern Theatre", "上海", "黄浦区灯影路 12 号", 31.2262, 121.4751)
		garden := venue("听雨书场 Rain Garden Stage", "苏州", "姑苏区听雨巷 8 号", 31.3122, 120.6287)
		evening := func(days int) string { return time.Now().AddDate(0, 0, days).Format(time.DateOnly) + "T19:30" }
		standing := func(price, capacity int) []object {
			return []object{{"name": "入场券 Admission", "price": price, "capacity": capacity}}
		}
		putOn := func(picture int, fields object, before func(at string)) string {
			at := "/shows/" + s.create(s.creator, "POST /shows", fields)
			s.call(s.creator, "PUT "+at+"/cover", client.Body{Reader: bytes.NewReader(landscape(picture)), Type: "image/jpeg"}, nil)
			if before != nil {
				before(at)
			}
			s.call(s.creator, "POST "+at+"/publish", nil, nil)
			return at
		}

		tour := putOn(7, object{
			"title": "评书之夜 A Night of Old Tales", "category": "storytelling", "venue_id": hall, "starts_at": evening(14), "refund_hours": 24,
			"performers": []string{"Storyhall Players"}, "album_ids": []string{s.albums[0].id}, "tiers": standing(1, 1),
			"notes": "Two hours of tales, told live with a fan and a block of wood.\n\n**Doors open at 19:00.** Tea is served in the interval.",
		}, func(at string) {
			s.call(s.creator, "PUT "+at+"/layout", object{"sections": []object{
				{"name": "Stalls", "rows": 8, "seats": 18, "aisles": []int{4, 14}, "first_row": "A"}, {"name": "Circle", "rows": 5, "seats": 22, "aisles": []int{11}},
			}}, nil)
			s.call(s.creator, "PUT "+at+"/tiers", object{"tiers": []object{
				{"name": "Stalls", "price": 48_00, "category": "Stalls"}, {"name": "Circle", "price": 28_00, "category": "Circle"}, {"name": "Standing", "price": 12_00, "capacity": 40},
			}}, nil)
		})
		second := s.create(s.creator, "POST "+tour+"/dates", object{"venue_id": garden, "starts_at": evening(21)})
		s.call(s.creator, "POST /shows/"+second+"/publish", nil, nil)
		soldOut := putOn(4, object{"title": "深夜脱口秀 Late Laughs", "category": "comedy", "venue_id": hall, "starts_at": evening(5), "tiers": standing(20_00, 12)}, nil)
		putOn(3, object{
			"title": "月下琴声 Strings by Moonlight", "category": "concert", "venue_id": garden, "starts_at": evening(30), "tiers": standing(36_00, 200),
			"real_names": true, "vip_sale_starts_at": time.Now(), "sale_starts_at": evening(2),
		}, nil)

		give := func(user, at, tier string, quantity int) {
			s.create(s.admin, "POST /admin/grants", object{"user": user, "wish": object{"kind": "tickets", "show_id": at[len("/shows/"):], "tier": tier, "quantity": quantity}})
		}
		give("moderator", soldOut, "", 12)
		for _, party := range []int{4, 6, 2, 5, 3, 2} {
			give("moderator", tour, "Stalls", party)
		}
		s.create(s.listener, "POST /me/holders", object{"name": "Night Owl", "id_kind": "passport", "id_number": "E00000000"})
		give("listener", tour, "Circle", 2)
	})
}
