package browser_test

import (
	"testing"
	"time"

	"storyhall/test/browsertest"
	"storyhall/test/paytest"
	"storyhall/test/sitetest"
)

func TestFromATopUpToARefundAndTheBooks(t *testing.T) {
	wechat := paytest.StartWeChat(t, "wx1")
	s := sitetest.Start(t, wechat.Flags()...)
	album, _ := s.Publish(M{"title": "三国演义", "access": "paid", "sold_as": "track", "price": 30}, "桃园结义", "怒鞭督邮", "温明议事")
	s.Admin.OK("POST /vip-plans", M{"name": "Monthly", "months": 1, "price": 2500})
	s.Admin.OK("POST /admin/coupons", M{"title": "Welcome", "code": "HELLO", "percent": 20})
	ann := s.SignUp("ann")
	b := browsertest.Open(s).LogIn("ann")

	b.Go("/me/wallet").Press("Top up").See("Total").Click("[data-module=checkout] [type=submit]:enabled").See("Scan with WeChat").Shot("money-qr")
	wechat.Notify(s.URL, wechat.Pay(ann.OK("GET /me/orders", nil).Str("items.0.id")+"p1"), time.Now(), nil)
	b.See("Added to the wallet")

	b.Go("/vip").Shot("money-vip").Press("Choose").See("Total").Fill("coupon", "hello").Press("Apply").See("Coupon: Welcome").Shot("money-checkout")
	b.Click("[data-module=checkout] [type=submit]:enabled").See("VIP time added")
	b.Go("/albums/" + album).Press("Buy tracks").Press("All the rest").See("温明议事").Shot("money-bundle")
	b.Click("[data-module=checkout] [type=submit]:enabled").See("Tracks unlocked")
	browsertest.Eval[bool](b, `(window.confirm = () => true)()`)
	b.Click("article summary").Click(`[name="lines[]"]`).Press("Refund these").See("0.60 was refunded").Shot("money-order")
	b.Go("/me/wallet").See("29.70").Shot("money-wallet").Go("/me/inbox").See("Receipt").Shot("money-inbox")

	b = browsertest.Open(s).LogIn("admin").Go("/studio/earnings").See("0.21").Shot("money-earnings")
	b.Go("/console/money").See("50.00").Shot("money-statement").Fill("refund_days", "3").Press("Save").See("Saved")
	b.Go("/console/money/orders?q=ann").See("Monthly").Go("/console/money/refunds").See("0.60")
	b.Go("/console/money/payouts").See("0.21").Go("/console/money/unmatched").See("There are none").Go("/console/takedowns").See("buyers")
	b.Go("/console/money/plans").Fill("name", "Yearly").Fill("price", "238").Press("Add the plan").See("238.00")
	b.Go("/console/money/coupons").Fill("title", "Spring").Fill("percent", "10").Press("Add the coupon").See("−10%").Shot("money-coupons")
	b.Go("/console/money/grants").Fill("wish.album_id", s.URL+"/albums/"+album).Press("Make one-use codes").See("Download the codes").Shot("money-grants")
}
