package scenarios_test

import (
	"fmt"
	"net/url"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"storyhall/internal/client"
)

const aDay = 24 * time.Hour

func TestABundleLeavesOutWhatIsOwnedAndIsRefundedByLine(t *testing.T) {
	s := start(t)
	album, tracks := s.Publish(M{"title": "评书", "access": "paid", "sold_as": "track", "price": 25, "discount_percent": 50, "free_tracks": 1}, "1", "2", "3", "4", "5")
	ann := s.SignUp("ann").Credit(100)
	ann.Wish(M{"kind": "tracks", "track_id": tracks[2]}, "stripe").Refused(422, "cannot_pay_that_way")
	ann.Wish(M{"kind": "tracks", "track_id": tracks[2]}, "wallet").Is(201).Has(M{"total": 25})
	ann.OK("POST /quotes", M{"kind": "tracks", "track_id": tracks[0], "count": 0}).Has(M{"total": 75, "discount": 0})
	bundle := ann.Wish(M{"kind": "tracks", "track_id": tracks[0], "count": 2}, "wallet").Is(201)
	require.Equal(t, []string{"2", "4"}, bundle.Strings("lines.#.title"))

	refund := "POST /orders/" + bundle.ID() + "/refund"
	ann.Call(refund, M{"lines": []int{2}}).Refused(422, "invalid")
	s.SignUp("bo").Call(refund, nil).Refused(404, "no_such_order")
	for range 2 {
		ann.OK(refund, M{"lines": []int{1, 1}}).Has(M{"status": "completed", "refunds.#": 1, "lines.1.refunded": true})
	}
	ann.OK("GET /albums/"+album+"/tracks", nil).Has(M{"items.#.locked": "[false,false,false,true,true]"})
	ann.OK(refund, nil).Has(M{"status": "refunded"})
	ann.OK("GET /me/wallet/statement", nil).Has(M{"items.#.amount": "[25,25,-50,-25,100]", "items.4.title": "test"})
	ann.OK("GET /me/wallet", nil).Has(M{"balance": 75, "gift": 75})
}

func TestDiscountsAgreeToTheCentAndKeepTheirLimits(t *testing.T) {
	s := start(t)
	album, _ := s.Publish(M{"title": "=1+1", "access": "paid", "price": 1890, "discount_percent": 15})
	ann, bo := s.SignUp("ann").Credit(2000), s.SignUp("bo").Credit(2000)
	s.Admin.OK("POST /admin/coupons", M{"title": "Spring", "percent": 10, "ends_at": s.Now().Add(time.Hour)})
	s.Admin.OK("POST /admin/coupons", M{"title": "One", "code": "one", "amount": 100, "max_uses": 1})
	wish := M{"kind": "album", "album_id": album, "coupon": " ＯＮＥ "}
	ann.Call("POST /quotes", M{"kind": "album", "album_id": album, "coupon": "two"}).Refused(404, "no_such_coupon")
	ann.Call("POST /quotes", M{"kind": "topup", "amount": -5}).Refused(422, "invalid")
	ann.Call("POST /quotes", M{"kind": "topup", "amount": 500, "coupon": "one"}).Refused(409, "coupon_does_not_apply")

	late := bo.OK("POST /quotes", wish).Str("quote")
	order := ann.Wish(wish, "wallet").Is(201).Has(M{"total": 1345, "discount": 545, "lines.0.discount": 545, "discounts.#.amount": "[284,161,100]"}).ID()
	bo.Order(late).Refused(409, "coupon_used_up")
	s.Advance(time.Hour)
	bo.OK("POST /quotes", albumWish(album)).Has(M{"total": 1606})

	require.Contains(t, string(s.Admin.OK("GET /admin/orders.csv", nil).Body), ",'=1+1,18.90,5.45,13.45,9.42,")
	require.Contains(t, string(s.Admin.OK("GET /admin/ledger.csv", nil).Body), "gift:"+ann.ID+",-13.45,CNY")
	s.Admin.OK("GET /admin/orders?q=ann", nil).Has(M{"items.#": 1, "items.0.id": order})
	ann.OK("POST /orders/"+order+"/refund", nil)
	require.Equal(t, 2000, ann.Balance())
}

func TestEarningsWaitForTheRefundWindow(t *testing.T) {
	s := start(t)
	s.Admin.OK("PUT /admin/shop", M{"share_percent": 80, "vip_share_percent": 50, "refund_days": 1, "refunds_per_year": 1, "sign_up_gift": 1000})
	album, _ := s.Publish(paidAlbum)
	ann, bo := s.SignUp("ann"), s.SignUp("bo")
	ann.OK("POST /orders/"+ann.Buy(album).ID()+"/refund", nil)
	ann.Call("POST /orders/"+ann.Buy(album).ID()+"/refund", nil).Refused(409, "refund_limit_reached")
	s.Admin.Call("POST /admin/payouts", M{"user_id": "bo", "from": "wallet", "amount": 1}).Refused(409, "above_payable")
	order := bo.Buy(album).ID()
	s.Admin.OK("GET /me/earnings", nil).Has(M{"balance": 1600, "payable": 0})
	s.Admin.Call("POST /admin/payouts", M{"user_id": "admin", "amount": 1}).Refused(409, "above_payable")

	s.Advance(2 * aDay)
	bo.Call("POST /orders/"+order+"/refund", nil).Refused(409, "refund_window_closed")
	s.Admin.Call("POST /admin/payouts", M{"user_id": "admin", "amount": 1601}).Refused(409, "above_payable")
	s.Admin.OK("POST /admin/payouts", M{"user_id": "admin", "amount": 1600})
	s.Admin.OK("POST /orders/"+order+"/refund", nil).Has(M{"status": "refunded"})
	s.Admin.OK("GET /me/earnings", nil).Has(M{"balance": -800, "payable": 0})
	bo.OK("DELETE /me", M{"password": "correct horse battery"})
	s.Admin.OK("GET /admin/statement", nil).Has(M{"gifts": 0, "paid_out": 1600, "creators_owed": -800})
}

func TestVIPOpensAlbumsRemindsAndEndsOnTime(t *testing.T) {
	s := start(t)
	album, _ := s.Publish(M{"title": "夜话", "access": "vip"}, "one")
	ann, locks := s.SignUp("ann").Credit(2500), "GET /albums/"+album+"/tracks"
	plan := s.Admin.OK("POST /vip-plans", M{"name": "Month", "months": 1, "price": 2500}).ID()
	order := ann.Wish(M{"kind": "vip", "plan_id": plan}, "wallet").Is(201).ID()
	ann.OK(locks, nil).Has(M{"items.0.locked": false})
	s.Admin.OK("POST /admin/grants", M{"user": "ann", "wish": M{"kind": "vip", "days": 4}})
	ann.OK("POST /orders/"+order+"/refund", nil)
	require.WithinDuration(t, s.Now().Add(4*aDay), ann.OK("GET /me", nil).Get("vip_until").Time(), time.Minute)

	s.Advance(aDay + time.Minute)
	s.Eventually("the reminder comes", func() bool { return ann.OK("GET /me/notices", nil).Str("items.0.kind") == "vip_ending" })
	require.ElementsMatch(t, []string{"vip_ending", "refunded", "granted", "receipt", "credited"}, ann.OK("GET /me/notices", nil).Strings("items.#.kind"))
	ann.OK("POST /me/notices/read", nil)
	ann.OK("GET /me/notices?lang=zh", nil).Has(M{"items.0.unread": false, "items.1.text": "“Month”已退款 ¥25.00。"})
	s.Advance(3 * aDay)
	ann.OK(locks, nil).Has(M{"items.0.locked": true})
}

func TestStaffGrantByFileAndByCode(t *testing.T) {
	s := start(t)
	album, _ := s.Publish(paidAlbum)
	ann, bo := s.SignUp("ann"), s.SignUp("bo")
	route := "POST /admin/grant-files?wish=" + url.QueryEscape(`{"kind":"vip","days":10}`)
	file := func() client.Body {
		return client.Body{Type: "text/csv", Reader: strings.NewReader("Old buyers\r\nNote;User Name\r\nx;ANN\r\n\r\ny;nobody\r\n")}
	}
	ann.Call(route, file()).Refused(403, "forbidden")
	s.Admin.OK(route, file()).Has(M{"granted": 1, "rejected.0.line": 5, "rejected.0.code": "no_such_user"})
	s.Admin.OK(route, file()).Has(M{"granted": 0, "already": 1})

	batch := s.Admin.OK("POST /admin/gift-codes", M{"wish": albumWish(album), "count": 2})
	codes := batch.Strings("codes")
	order := ann.OK("POST /me/redemptions", M{"code": strings.ToLower(codes[0])}).Has(M{"status": "completed", "total": 0}).ID()
	bo.Call("POST /me/redemptions", M{"code": codes[0]}).Refused(409, "code_used")
	ann.Call("POST /me/redemptions", M{"code": codes[1]}).Refused(409, "already_owned")
	s.Admin.OK("DELETE /admin/gift-codes/"+batch.ID(), nil)
	bo.Call("POST /me/redemptions", M{"code": codes[1]}).Refused(409, "code_used")
	s.Admin.OK("POST /orders/"+order+"/refund", nil).Has(M{"status": "refunded"})
	require.NotContains(t, string(s.Admin.OK("GET /admin/events", nil).Body), codes[0])
}

func TestATakedownOffersTheRefunds(t *testing.T) {
	s := start(t)
	album, _ := s.Publish(paidAlbum)
	ann, bo := s.SignUp("ann").Credit(1000), s.SignUp("bo").Credit(1000)
	order := ann.Buy(album).ID()
	bo.Buy(album)
	s.Admin.Call("POST /albums/"+album+"/refunds", nil).Refused(409, "not_taken_down")
	s.Admin.OK("POST /albums/"+album+"/takedown", M{"reason": "pirated"})
	s.Admin.OK("GET /admin/takedowns", nil).Has(M{"items.0.state": "offered"})
	s.Advance(9 * aDay)
	ann, bo, s.Admin = s.LogIn("ann"), s.LogIn("bo"), s.LogIn("admin")
	ann.OK("POST /orders/"+order+"/refund", nil)
	s.Admin.OK("POST /albums/"+album+"/refunds", nil)
	s.Eventually("all are refunded", func() bool { return s.Admin.OK("GET /admin/takedowns", nil).Str("items.0.state") == "finished" })
	require.Equal(t, "1000 1000", fmt.Sprint(ann.Balance(), bo.Balance()))
}
