package demo

import (
	"bytes"
	"time"

	"storyhall/internal/client"
)

// Venues, all made up, around the West Lake: an ordinary voucher, a flash sale that is on and one to come.
func init() {
	add(85, func(s *stage) {
		var at string
		for i, v := range []object{
			{"name": "纸船书店 Paper Boat Books", "kind": "bookshop", "address": "纸船弄 3 号", "lat": 30.2466, "lon": 120.1552, "average_price": 45_00},
			{"name": "慢半拍咖啡 Offbeat Coffee", "kind": "cafe", "address": "半拍街 21 号", "lat": 30.2631, "lon": 120.1508, "average_price": 38_00},
			{"name": "醒木茶馆 The Gavel Teahouse", "kind": "teahouse", "address": "醒木巷 6 号", "lat": 30.2418, "lon": 120.1641, "average_price": 68_00,
				"intro": "下午有评书，晚上有小曲，茶水管够。\nStories in the afternoon, songs at night, and the pot is never empty."},
		} {
			v["city"], v["opening_hours"] = "杭州", "10:00–22:00"
			at = "/venues/" + s.create(s.creator, "POST /venues", v)
			s.call(s.creator, "POST "+at+"/photos", client.Body{Reader: bytes.NewReader(landscape(25 + i)), Type: "image/jpeg"}, nil)
			s.call(s.listener, "PUT "+at+"/rating", object{"stars": 5 - i%2}, nil)
		}
		issue := func(fields object) string { return s.create(s.creator, "POST "+at+"/vouchers", fields) }
		now := time.Now()
		issue(object{"title": "双人茶席 Tea for two", "price": 9_90, "face_value": 128_00, "stock": 50, "ends_at": now.AddDate(0, 0, 3)})
		issue(object{"title": "夜场雅座 The best table", "price": 19_90, "face_value": 200_00, "stock": 5, "starts_at": now.Add(10 * time.Minute), "ends_at": now.AddDate(0, 0, 3)})
		ordinary := issue(object{"title": "50 元代金券", "price": 42_00, "face_value": 50_00, "limit_per_user": 0, "rules": "每桌限用两张。Two to a table."})
		s.create(s.listener, "POST /vouchers/"+ordinary+"/claims", object{"pay_with": "wallet"})
	})
}
