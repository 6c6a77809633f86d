package scenarios_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"storyhall/test/sitetest"
)

func TestCheckInsFillACalendar(t *testing.T) {
	s := sitetest.Start(t)
	toMorning(s)
	ann := s.SignUp("ann")
	today := ann.OK("GET /me/check-ins", nil).Has(M{"checked_in": false, "streak": 0, "days": "[]"}).Str("today")
	ann.OK("POST /me/check-ins", nil).Has(M{"day": today, "streak": 1, "points": 5})
	ann.OK("POST /me/check-ins", nil).Has(M{"streak": 1, "points": 0, "balance": 5})
	s.Advance(24 * time.Hour)
	ann.OK("GET /me/check-ins?month="+today[:7], nil).Has(M{"checked_in": false, "streak": 1, "days": `["` + today + `"]`})
	ann.OK("POST /me/check-ins", nil).Has(M{"streak": 2, "balance": 10})
	s.Advance(48 * time.Hour)
	ann.OK("GET /me/check-ins?month=2001-01", nil).Has(M{"streak": 0, "longest_streak": 2, "total_days": 2, "days": "[]"})
	ann.Call("GET /me/check-ins?month=soon", nil).Refused(422, "invalid")
}

func TestPurchasesEarnPointsThatBuyCoupons(t *testing.T) {
	s := sitetest.Start(t)
	album := func(price int) string {
		id, _ := s.Publish(M{"title": "Tales", "access": "paid", "price": price}, "One")
		return id
	}
	ann := s.SignUp("ann").Credit(100_000)
	s.SignUp("bob").Credit(100_000)
	kept, refunded := ann.Buy(album(12_050)).ID(), ann.Buy(album(30_000)).ID()
	collect := func(want int) {
		t.Helper()
		ann.OK("POST /me/points/collections", M{"order_ids": []string{kept, refunded, kept}}).Has(M{"points": want})
	}
	ann.OK("GET /me/points/purchases", nil).Has(M{"items.#.points": "[300,120]", "items.#.ready": "[false,false]"})
	require.Contains(t, string(ann.Fetch("GET /me/orders/"+kept).Is(200).Body), "120 points to collect")
	collect(0)
	ann.OK("POST /orders/"+refunded+"/refund", nil)
	s.Advance(8 * 24 * time.Hour)
	ann, s.Admin = s.LogIn("ann"), s.LogIn("admin")
	bob := s.LogIn("bob")

	ann.OK("GET /me/points/purchases", nil).Has(M{"items.#.order_id": `["` + kept + `"]`, "items.0.ready": true})
	bob.Call("POST /me/points/collections", M{"order_ids": []string{kept}}).Refused(404, "no_such_order")
	collect(120)
	collect(0)
	ann.Call("POST /orders/"+kept+"/refund", nil).Refused(409, "refund_window_closed")
	ann.OK("GET /me/points/purchases", nil).Has(M{"items.#": 0})

	ann.Call("POST /me/points/coupons", M{"points": 7}).Refused(404, "no_such_reward")
	code := ann.Call("POST /me/points/coupons", M{"points": 100}).Is(201).Has(M{"balance": 20}).Str("code")
	ann.Call("POST /me/points/coupons", M{"points": 100}).Refused(409, "too_few_points")
	wish := func() M { return M{"kind": "album", "album_id": album(2000), "coupon": code} }
	bob.Call("POST /quotes", wish()).Refused(404, "no_such_coupon")
	ann.Wish(wish(), "wallet").Has(M{"total": 1900})
	ann.Call("POST /quotes", wish()).Refused(409, "coupon_used_up")

	s.Admin.OK("POST /orders/"+kept+"/refund", nil)
	ann.OK("GET /me/points", nil).Has(M{"balance": -100})
	ann.OK("GET /me/points/history", nil).Has(M{"items.#.points": "[-120,-100,120]"})
	require.Contains(t, string(ann.Fetch("GET /me/points/history").Is(200).Body), "Refund")
}

func TestATicketEarnsOnceItsShowHasHappened(t *testing.T) {
	s := sitetest.Start(t)
	show := s.Admin.PutOn(nil)
	order := s.SignUp("ann").Credit(300).Book(show, M{"tier": "Floor", "quantity": 3}).Is(201).ID()
	s.Advance(9 * 24 * time.Hour) // past the site's refund window, and within the show's
	ann := s.LogIn("ann")
	ann.OK("POST /me/points/collections", M{"order_ids": []string{order}}).Has(M{"points": 0})
	ann.OK("POST /orders/"+order+"/refund", M{"lines": []int{0}})
	s.Advance(2 * 24 * time.Hour)
	s.Eventually("the show has happened", func() bool { return ann.OK("GET /me/points/purchases", nil).Get("items.0.ready").Bool() })
	ann.OK("POST /me/points/collections", M{"order_ids": []string{order}}).Has(M{"points": 2})
}

func TestAVoucherEarnsOnceItIsUsed(t *testing.T) {
	s := sitetest.Start(t)
	venue, voucher := teaVoucher(s.Admin, M{})
	orders := M{"order_ids": []string{claimVoucher(s.SignUp("ann").Credit(800), voucher, "wallet").Is(201).ID()}}
	s.Advance(9 * 24 * time.Hour)
	ann := s.LogIn("ann")
	ann.OK("POST /me/points/collections", orders).Has(M{"points": 0})
	s.LogIn("admin").OK("POST /venues/"+venue+"/redemptions", M{"code": ann.OK("GET /me/vouchers", nil).Str("items.0.code")})
	ann.OK("POST /me/points/collections", orders).Has(M{"points": 8})
}

func TestTheOperatorSetsTheRulesAboutPoints(t *testing.T) {
	s := sitetest.Start(t)
	rules := M{"check_in": 50, "week_bonus": 0, "spend_per_point": 0, "coupon_days": 1, "rewards": []M{{"points": 50, "amount": 1}, {"points": 50, "amount": 2}}}
	s.Admin.Call("PUT /admin/points", rules).Refused(422, "invalid")
	rules["rewards"] = []M{{"points": 90, "amount": 300}, {"points": 50, "amount": 200}}
	s.Admin.OK("PUT /admin/points", rules)
	s.Stranger.OK("GET /points", nil).Has(M{"rewards.#.points": "[50,90]"})
	s.Admin.OK("POST /me/check-ins", nil)
	s.Admin.OK("POST /me/points/coupons", M{"points": 50})
	s.Admin.OK("GET /me/coupons", nil).Has(M{"items.0.amount": 200, "items.0.holder": s.Admin.ID})
}
