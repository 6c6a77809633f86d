package scenarios_test

import (
	"maps"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"storyhall/test/paytest"
	"storyhall/test/sitetest"
)

func albumWish(album string) M { return M{"kind": "album", "album_id": album} }

// opened places an order and waits until its provider is ready. It returns the ids of both.
func opened(u *sitetest.User, wish M, provider string, headers ...string) (order, payment string) {
	order = u.Wish(wish, provider, headers...).Is(201).Has(M{"status": "awaiting_payment"}).ID()
	u.Await(order, "payment.state", "open")
	return order, order + "p1"
}

func withWeChat(t *testing.T) (*sitetest.Site, *paytest.WeChat, *sitetest.User, M) {
	wechat := paytest.StartWeChat(t, "wx1")
	s := start(t, wechat.Flags()...)
	album, _ := s.Publish(paidAlbum)
	return s, wechat, s.SignUp("ann"), albumWish(album)
}

func TestWeChatNotificationsAreCheckedAndMayRepeat(t *testing.T) {
	s, wechat, ann, wish := withWeChat(t)
	wechat.With(func() { wechat.Failures["/native"] = []string{"500 SYSTEM_ERROR", "429 FREQUENCY_LIMITED"} })
	order, payment := opened(ann, wish, "wechat")
	ann.OK("GET /orders/"+order, nil).Has(M{"payment.qr": "weixin://wxpay/bizpayurl?pr=" + payment})
	ann.Call("DELETE /me", M{"password": sitetest.Password}).Refused(409, "orders_open")
	paid := wechat.Pay(payment)
	with := func(changes M) M {
		changed := maps.Clone(paid)
		maps.Copy(changed, changes)
		return changed
	}

	require.Equal(t, 401, wechat.Notify(s.URL, paid, time.Now(), func(h http.Header) { h.Set("Wechatpay-Signature", "WECHATPAY/SIGNTEST/AAAAA") }))
	require.Equal(t, 401, wechat.Notify(s.URL, paid, time.Now().Add(-6*time.Minute), nil))
	require.Equal(t, 401, wechat.Notify(s.URL, with(M{"mchid": "1"}), time.Now(), nil))
	require.Equal(t, 401, wechat.Notify(s.URL, with(M{"appid": "wx2"}), time.Now(), nil))
	for range 2 {
		require.Equal(t, 204, wechat.Notify(s.URL, with(M{"transaction_id": "a", "out_trade_no": "nobody"}), time.Now(), nil))
		require.Equal(t, 204, wechat.Notify(s.URL, with(M{"transaction_id": "b", "amount": M{"total": 1, "currency": "CNY"}}), time.Now(), nil))
		require.Equal(t, 204, wechat.Notify(s.URL, with(M{"transaction_id": "c", "amount": M{"total": 1000, "currency": "USD"}}), time.Now(), nil))
	}
	ann.OK("GET /orders/"+order, nil).Has(M{"status": "awaiting_payment"})
	strays := s.Admin.OK("GET /admin/unmatched-payments", nil)
	require.Equal(t, []string{"c", "b", "a"}, strays.Strings("items.#.reference"))
	s.Admin.OK("POST /admin/unmatched-payments/"+strays.Str("items.2.id")+"/resolve", M{"outcome": "returned"})

	for range 2 {
		require.Equal(t, 204, wechat.Notify(s.URL, paid, time.Now(), nil))
	}
	ann.OK("GET /orders/"+order, nil).Has(M{"status": "completed"})
	s.Admin.OK("GET /admin/statement", nil).Has(M{"cash_taken": 2001, "cash_returned": 1000, "unmatched": 1, "creators_owed": 700, "site_share": 300})
	require.NotContains(t, string(s.Admin.OK("GET /admin/events", nil).Body), "weixin://")
}

func TestALostNotificationIsFoundByTheAuditAndByPolling(t *testing.T) {
	s, wechat, ann, wish := withWeChat(t)
	order, payment := opened(ann, wish, "wechat", "User-Agent", "Mozilla/5.0 (iPhone) Mobile Safari")
	require.Contains(t, ann.OK("GET /orders/"+order, nil).Str("payment.url"), "&redirect_url=")
	wechat.Pay(payment)
	today := time.Now().In(time.FixedZone("", 8*3600)).Format(time.DateOnly)
	s.Advance(-time.Hour) // so that no poll comes first
	output, err := s.Admin.Run("audit", "--payments", today)
	require.Error(t, err)
	require.Contains(t, output, "is open here, and paid at wechat")

	s.Restart()
	s.Advance(time.Hour + 20*time.Second)
	ann.Await(order, "status", "completed")
	output, err = s.Admin.Run("audit", "--payments", today)
	require.NoError(t, err, output)
}

func TestAnUnpaidOrderClosesAtTheProviderFirst(t *testing.T) {
	s, wechat, ann, wish := withWeChat(t)
	order, payment := opened(ann, wish, "wechat")
	wechat.With(func() { wechat.Failures["/close"] = []string{"500 SYSTEM_ERROR", "400 INVALID_REQUEST"} })
	s.Advance(time.Hour)
	ann.Await(order, "status", "cancelled").Has(M{"reason": "expired"})
	wechat.With(func() { require.Equal(t, "CLOSED", wechat.Trades[payment].State) })

	require.Equal(t, 204, wechat.Notify(s.URL, wechat.Pay(payment), time.Now(), nil))
	ann.OK("GET /orders/"+order, nil).Has(M{"status": "completed"})
	ann.OK("GET /me/library", nil).Has(M{"items.#": 1})
}

func TestMoneyThatBuysNothingGoesBackOnce(t *testing.T) {
	s, wechat, ann, wish := withWeChat(t)
	twice, first := opened(ann, wish, "wechat")
	owned, other := opened(ann, wish, "wechat")
	ann.OK("POST /orders/"+twice+"/payments", M{"pay_with": "wechat", "scene": "h5"})
	ann.Await(twice, "payment.state", "open")
	ann.Call("POST /orders/"+twice+"/payments", M{"pay_with": "wechat", "scene": "jsapi"}).Refused(409, "needs_openid")

	for _, payment := range []string{twice + "p2", first, other, first, other} {
		require.Equal(t, 204, wechat.Notify(s.URL, wechat.Pay(payment), time.Now(), nil))
	}
	ann.Await(twice, "refunds.0.status", "paid").Has(M{"status": "completed", "refunds.#": 1, "refunds.0.reason": "paid_twice"})
	ann.Await(owned, "status", "refunded").Has(M{"reason": "already_owned"})
	require.Equal(t, []int64{1000, 1000, 0}, []int64{wechat.Refunded(first), wechat.Refunded(other), wechat.Refunded(twice + "p2")})
}

func TestARefundThatKeepsFailingWaitsForAPerson(t *testing.T) {
	s, wechat, ann, wish := withWeChat(t)
	order, payment := opened(ann, wish, "wechat")
	wechat.Notify(s.URL, wechat.Pay(payment), time.Now(), nil)
	wechat.With(func() { wechat.Failures["/refunds"], wechat.RefundState = []string{"403 NOT_ENOUGH"}, "CLOSED" })
	ann.OK("POST /orders/"+order+"/refund", nil).Has(M{"status": "refunding"})
	ann.OK("GET /me/library", nil).Has(M{"items.#": 0})
	s.Admin.OK("GET /admin/statement", nil).Has(M{"refunds_owed": 1000, "creators_owed": 0})

	var letter string
	for _, then := range []string{"CLOSED", "PROCESSING"} {
		earlier := letter
		s.Eventually("the refund is stuck", func() bool {
			letter = s.Admin.OK("GET /admin/refunds?owed=true", nil).Str("items.0.dead_letter")
			return letter != earlier
		})
		s.Admin.Call("POST /admin/dead-letters/"+letter+"/dismiss", M{"reason": "tired"}).Refused(409, "refund_owed")
		wechat.With(func() { wechat.RefundState = then })
		s.Admin.OK("POST /admin/dead-letters/"+letter+"/retry", nil)
	}
	s.Eventually("the refund is accepted", func() bool { return wechat.Refunded(payment) == 1000 })
	wechat.With(func() { wechat.Refunds[order+"r1-1"].State = "SUCCESS" })
	s.Eventually("polling finds it paid", func() bool {
		s.Advance(time.Minute)
		return ann.OK("GET /orders/"+order, nil).Str("status") == "refunded"
	})
}

func TestStripeFromSessionToRefund(t *testing.T) {
	stripe := paytest.StartStripe(t)
	s := start(t, stripe.Flags()...)
	album, _ := s.Publish(paidAlbum)
	ann := s.SignUp("ann")
	stripe.With(func() { stripe.LoseAnswers = 1 })
	order, payment := opened(ann, albumWish(album), "stripe")
	require.True(t, strings.HasSuffix(ann.OK("GET /orders/"+order, nil).Str("payment.url"), payment))

	session := stripe.Complete(payment, "unpaid")
	require.Equal(t, 401, stripe.Notify(s.URL, "checkout.session.completed", session, "whsec_other"))
	ann.OK("POST /orders/"+order+"/cancel", nil)
	ann.Await(order, "status", "cancelled")
	require.Equal(t, 204, stripe.Notify(s.URL, "checkout.session.completed", session, ""))
	ann.OK("GET /me/library", nil).Has(M{"items.#": 0})
	stripe.Complete(payment, "paid") // days later, and its notification is lost
	s.Advance(2 * time.Minute)
	ann.Await(order, "status", "completed")

	stripe.With(func() { stripe.LoseAnswers = 1 })
	ann.OK("POST /orders/"+order+"/refund", nil)
	ann.Await(order, "status", "refunded")
	stripe.With(func() { require.Len(t, stripe.Refunds, 1); stripe.Refunds["re_1"].State = "failed" })
	require.Equal(t, 204, stripe.Notify(s.URL, "refund.failed", M{"id": "re_1"}, ""))
	ann.OK("GET /orders/"+order, nil).Has(M{"status": "refunding", "refunds.0.status": "stuck"})
	s.Admin.OK("POST /admin/refunds/"+order+"r1/settle", M{"by": "wallet"})
	s.Admin.Call("POST /admin/refunds/"+order+"r1/settle", M{"by": "wallet"}).Refused(409, "refund_not_stuck")
	require.Equal(t, 1000, ann.Balance())
	s.Admin.OK("GET /admin/dead-letters", nil).Has(M{"items.#": 0})
	require.NotRegexp(t, "cs_|pi_|sk_test", s.Output.String())
	require.NotContains(t, string(s.Admin.OK("GET /admin/events", nil).Body), "cs_"+payment)
}

func TestDisputesAndRefundsAtStripeAreBooked(t *testing.T) {
	stripe := paytest.StartStripe(t)
	s := start(t, stripe.Flags()...)
	album, _ := s.Publish(paidAlbum)
	ann, bo := s.SignUp("ann"), s.SignUp("bo")
	topUp, payment := opened(ann, M{"kind": "topup", "amount": 1500}, "stripe")
	stripe.Notify(s.URL, "checkout.session.completed", stripe.Complete(payment, "paid"), "")
	ann.Buy(album)
	s.Admin.Call("POST /orders/"+topUp+"/refund", nil).Refused(409, "topup_spent")
	ann.Call("DELETE /me", M{"password": sitetest.Password}).Refused(409, "money_in_wallet")
	for range 2 {
		require.Equal(t, 204, stripe.Notify(s.URL, "charge.dispute.funds_withdrawn", M{"id": "dp_1", "amount": 1500, "payment_intent": "pi_" + payment}, ""))
	}
	ann.OK("GET /orders/"+topUp, nil).Has(M{"status": "refunded", "refunds.#": 1, "refunds.0.reason": "dispute"})
	require.Zero(t, ann.Balance())

	order, payment := opened(bo, albumWish(album), "stripe")
	stripe.Complete(payment, "paid") // the word of its refunds comes first
	for _, step := range [][2]string{{"re_a", "completed"}, {"re_a", "completed"}, {"re_b", "refunded"}} {
		stripe.With(func() { stripe.Refunds[step[0]] = &paytest.Refund{Payment: payment, State: "succeeded", Amount: 500} })
		require.Equal(t, 204, stripe.Notify(s.URL, "refund.updated", M{"id": step[0]}, ""))
		bo.OK("GET /orders/"+order, nil).Has(M{"status": step[1]})
	}
	s.Admin.OK("GET /admin/statement", nil).Has(M{"cash_taken": 2500, "cash_returned": 2500, "losses": 1000, "creators_owed": 700, "wallets": 0})
}

func TestARefundMadeAtStripeThatFailsIsOwed(t *testing.T) {
	stripe := paytest.StartStripe(t)
	s := start(t, stripe.Flags()...)
	album, _ := s.Publish(paidAlbum)
	ann := s.SignUp("ann")
	order, payment := opened(ann, albumWish(album), "stripe")
	stripe.Complete(payment, "paid")
	for _, step := range [][2]string{{"succeeded", "refunded"}, {"failed", "refunding"}, {"failed", "refunding"}} {
		stripe.With(func() { stripe.Refunds["re_a"] = &paytest.Refund{Payment: payment, State: step[0], Amount: 1000} })
		require.Equal(t, 204, stripe.Notify(s.URL, "refund.updated", M{"id": "re_a"}, ""))
		ann.OK("GET /orders/"+order, nil).Has(M{"status": step[1], "refunds.#": 1})
	}
	s.Admin.OK("GET /admin/statement", nil).Has(M{"refunds_owed": 1000})
	s.Admin.OK("POST /admin/dead-letters/"+s.Admin.OK("GET /admin/refunds?owed=true", nil).Str("items.0.dead_letter")+"/retry", nil)
	ann.Await(order, "status", "refunded")
	stripe.With(func() { require.Equal(t, order+"r1-1", stripe.Refunds["re_2"].Key) })
}

func TestRefundingAPaymentOfTheWrongAmountBooksNoSecondOne(t *testing.T) {
	stripe := paytest.StartStripe(t)
	s := start(t, stripe.Flags()...)
	_, payment := opened(s.SignUp("ann"), M{"kind": "topup", "amount": 1500}, "stripe")
	stripe.With(func() {
		stripe.Sessions[payment]["amount_total"] = int64(15)
		stripe.Refunds["re_a"] = &paytest.Refund{Payment: payment, State: "succeeded", Amount: 15}
	})
	require.Equal(t, 204, stripe.Notify(s.URL, "checkout.session.completed", stripe.Complete(payment, "paid"), ""))
	require.Equal(t, 204, stripe.Notify(s.URL, "refund.updated", M{"id": "re_a"}, ""))
	s.Admin.OK("GET /admin/statement", nil).Has(M{"cash_taken": 15, "unmatched": 15})
}
