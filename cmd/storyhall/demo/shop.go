package demo

// The shop: VIP plans, a coupon, gift codes, some sales and a refund.
func init() {
	add(60, func(s *stage) {
		monthly := s.create(s.admin, "POST /vip-plans", object{"name": "Monthly 月卡", "months": 1, "price": 25_00})
		s.create(s.admin, "POST /vip-plans", object{"name": "Quarterly 季卡", "months": 3, "price": 68_00})
		s.create(s.admin, "POST /vip-plans", object{"name": "Yearly 年卡", "months": 12, "price": 238_00})
		s.create(s.admin, "POST /admin/coupons", object{"title": "Welcome", "code": "WELCOME", "percent": 20})
		s.call(s.admin, "POST /admin/gift-codes", object{"wish": object{"kind": "vip", "days": 7}, "count": 20}, nil)

		s.buy(s.listener, object{"kind": "topup", "amount": 50_00}, "sandbox")
		s.buy(s.listener, object{"kind": "album", "album_id": s.albums[6].id}, "wallet")
		s.buy(s.listener, object{"kind": "tracks", "track_id": s.albums[4].tracks[1], "count": 1}, "wallet")
		fan := s.signUp("shuchong")
		s.call(fan, "PATCH /me", object{"nickname": "书虫"}, nil)
		s.buy(fan, object{"kind": "vip", "plan_id": monthly}, "sandbox")
		s.buy(fan, object{"kind": "album", "album_id": s.albums[11].id, "coupon": "WELCOME"}, "sandbox")
		regretted := s.buy(fan, object{"kind": "album", "album_id": s.albums[7].id}, "sandbox")
		s.call(fan, "POST /orders/"+regretted+"/refund", object{}, nil)
	})
}
