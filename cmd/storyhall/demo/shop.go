package demo

// The shop: VIP plans, a coupon, and a top-up through the sandbox.
func init() {
	add(60, func(s *stage) {
		s.create(s.admin, "POST /vip-plans", object{"name": "Monthly 月卡", "months": 1, "price": 25_00})
		s.create(s.admin, "POST /vip-plans", object{"name": "Quarterly 季卡", "months": 3, "price": 68_00})
		s.create(s.admin, "POST /vip-plans", object{"name": "Yearly 年卡", "months": 12, "price": 238_00})
		s.create(s.admin, "POST /admin/coupons", object{"title": "Welcome", "code": "WELCOME", "percent": 20})

		var quote struct{ Quote string }
		s.call(s.listener, "POST /quotes", object{"kind": "topup", "amount": 50_00}, &quote)
		topUp := s.create(s.listener, "POST /orders", object{"quote": quote.Quote, "pay_with": "sandbox"})
		s.call(s.listener, "POST /sandbox/orders/"+topUp+"/pay", nil, nil)
	})
}
