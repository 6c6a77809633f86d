package scenarios_test

import (
	"net/http"
	"net/url"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"storyhall/internal/moderation/moderationtest"
	"storyhall/test/logintest"
	"storyhall/test/paytest"
	"storyhall/test/sitetest"
)

func TestSignUpRecordsTheVersionsOfTheTerms(t *testing.T) {
	s := start(t)
	early := s.SignUp("early")
	s.Stranger.Call("GET /pages/terms", nil).Refused(404, "no_such_page")
	s.Admin.Call("PUT /admin/pages/menu", M{"en": "Soup"}).Refused(404, "no_such_page")
	for _, text := range []string{"Be kind.", "Be kind.", "Be **very** kind.<script>alert(1)</script>"} {
		s.Admin.OK("PUT /admin/pages/terms", M{"en": text})
	}
	s.Admin.OK("PUT /admin/pages/privacy", M{"zh": "我们不出售数据。"})
	s.Admin.OK("PUT /admin/pages/contact", M{"en": "Write to us."})
	ann := s.SignUp("ann")
	s.Admin.OK("PUT /admin/pages/terms", M{"en": "Be good."})

	require.NotContains(t, s.EventTypes(early.ID), "terms.accepted")
	s.Admin.OK("GET /admin/history/"+ann.ID+"?as=subject", nil).Has(M{`items.#(type=="terms.accepted").data.versions`: `{"privacy":1,"terms":2}`})
	s.Stranger.OK("GET /pages/terms", nil).Has(M{"version": 3, "en": "Be good."})
	accepted := string(s.Stranger.Fetch("GET /pages/terms?version=2").Is(200).Body)
	require.Contains(t, accepted, "<strong>very</strong>")
	require.NotContains(t, accepted, "alert(1)")
	require.Contains(t, string(s.Stranger.Fetch("GET /pages/privacy").Body), "我们不出售数据")
	require.Contains(t, string(s.Stranger.Fetch("GET /signup").Body), "By making an account you accept")

	s.Admin.OK("PUT /admin/pages/contact", M{})
	s.Stranger.Fetch("GET /pages/contact").Is(404)
	s.Admin.Call("PUT /admin/footer", M{"licences": []M{{"number": "1", "url": "javascript:alert(1)"}}}).Refused(422, "invalid")
	s.Admin.OK("PUT /admin/footer", M{"text": "A <b>firm</b>", "licences": []M{{"number": "京ICP备1号", "url": "https://beian.miit.gov.cn/"}}})
	s.Admin.OK("PUT /admin/logo", greySquare(64))
	logo, home := s.Stranger.OK("GET /site", nil).Str("logo_url"), string(s.Stranger.Fetch("GET /").Body)
	for _, part := range []string{"A &lt;b&gt;firm", "京ICP备1号", "/pages/terms", logo} {
		require.Contains(t, home, part)
	}
	require.NotContains(t, home, "/pages/contact")
	s.Stranger.Fetch("GET " + logo).Is(200)
}

func TestProvidersAreTested(t *testing.T) {
	t.Parallel()
	s := logintest.StartSite(t, slices.Concat(paytest.StartWeChat(t, "wx1").Flags(), paytest.StartStripe(t).Flags(), moderationtest.Start(t).Flags())...)
	names := s.Admin.OK("GET /admin/providers", nil).Strings("items.#.name")
	require.Subset(t, names, []string{"login_oidc", "login_qq", "mail", "media", "moderation", "pay_stripe", "pay_wechat", "sms"})
	for _, name := range names {
		s.Admin.OK("POST /admin/providers/"+name+"/test", nil).Has(M{"ok": true})
	}
	s.Admin.Call("POST /admin/providers/webhook/test", nil).Refused(404, "no_such_provider")

	s.Admin.OK("PUT /admin/settings", M{"name": "Hall", "currency": "usd", "time_zone": "UTC"})
	s.Admin.OK("POST /admin/providers/pay_wechat/test", nil).Has(M{"ok": false, "detail": "it does not take USD, the site's currency"})
	s.Restart("--stripe-key", "sk_test_wrong")
	failed := s.Admin.OK("POST /admin/providers/pay_stripe/test", nil).Has(M{"ok": false})
	require.Contains(t, failed.Str("detail"), "401")
	require.NotContains(t, failed.Str("detail"), "sk_test")
	require.Contains(t, string(s.Admin.Fetch("GET /console").Body), "Stripe failed its test")
}

func TestTheHistoriesOfAnOrderAnAlbumAndAWallet(t *testing.T) {
	s := start(t)
	album, _ := s.Publish(paidAlbum, "One")
	ann := s.SignUp("ann").Credit(5000)
	order := ann.Buy(album).ID()
	s.Admin.OK("POST /orders/"+order+"/refund", nil)
	for version := range 16 { // enough to close a chapter of the index
		s.Admin.OK("PUT /admin/pages/terms", M{"zh": strings.Repeat("文", 49_000+version)})
	}
	s.Admin.OK("POST /admin/replays?projections=history", nil)

	story := s.Admin.OK("GET /admin/history/"+order+"?as=subject", nil).Has(M{"entity.kind": "order", "items.0.actor": s.Admin.ID})
	require.Equal(t, []string{"wallet.refunded", "album.revoked", "refund.requested"}, story.Strings("items.#(compensation==true)#.type"))
	require.Equal(t, []string{"wallet.refunded", "wallet.debited", "wallet.credited"},
		s.Admin.OK("GET /admin/history/"+ann.ID+"?as=account", nil).Strings("items.#.type"))
	require.Contains(t, s.Admin.OK("GET /admin/history/"+s.Admin.ID+"?as=actor", nil).Strings("items.#.type"), "site.rebuild_asked")

	var paged []string
	for cursor := "0"; cursor != ""; {
		page := s.Admin.OK("GET /admin/history/"+album+"?limit=2&cursor="+cursor, nil)
		for _, kind := range page.Strings("items.#.type") {
			paged = append([]string{kind}, paged...)
		}
		cursor = page.Str("next_cursor")
	}
	require.Equal(t, s.EventTypes(album), paged)
	s.Admin.Call("GET /admin/history/site", nil).Refused(422, "invalid")
	require.Equal(t, "/console/history/"+ann.ID, s.Admin.Fetch("GET /console/history?q=ann").Is(303).Header.Get("Location"))

	s.Admin.OK("GET /admin/figures?days=2", nil).Has(M{
		"items.#": 2, "items.#(orders==1).sold": 1000, "items.#(refunded>0).refunded": 1000, "items.#(sign_ups>0).sign_ups": 2,
	})
}

func TestBackupsExportsAndAuditsNameWhoAskedForThem(t *testing.T) {
	s := start(t)
	album, _ := s.Publish(paidAlbum, "One")
	paths := []string{
		"/admin/backup", "/admin/audit", "/admin/audit/payments", "/admin/orders.csv", "/admin/ledger.csv",
		"/albums/" + album + "/export.zip", "/shows/" + s.Admin.PutOn(nil) + "/attendees.csv",
	}
	for _, path := range paths {
		s.Admin.OK("GET "+path+"?day=2027-01-31", nil)
	}
	require.ElementsMatch(t, paths, s.Admin.OK("GET /admin/history/"+s.Admin.ID+"?as=actor", nil).Strings(`items.#(type=="site.data_taken")#.data.path`))

	require.Contains(t, string(s.Admin.Fetch("GET /console").Body), "no backup yet")
	s.BackUp()
	require.NotContains(t, string(s.Admin.Fetch("GET /console").Body), "no backup yet")
}

func TestTheHistoryOfASeat(t *testing.T) {
	s := start(t)
	show := s.Admin.PutOn(M{
		"layout": M{"sections": []M{{"name": "Stalls", "rows": 1, "seats": 1}}}, "tiers": []M{{"name": "Stalls", "price": 100, "category": "Stalls"}},
	})
	ann, choice := s.SignUp("ann").Credit(1000), M{"tier": "Stalls", "quantity": 1}
	s.Admin.OK("POST /orders/"+ann.Book(show, choice).Is(201).ID()+"/refund", nil)
	ann.Book(show, choice).Is(201)
	ticket := ann.OK("GET /me/tickets", nil).Get(`items.#(status=="valid")`)
	s.Admin.OK("POST /shows/"+show+"/admissions", M{"code": ticket.Get("code").Str})

	for _, seat := range []string{ticket.Get("seat_id").Str, "row 1, seat 1"} {
		require.Equal(t, []string{"ticket.admitted", "tickets.issued", "tickets.revoked", "tickets.issued"},
			s.Admin.OK("GET /admin/history/"+show+"?seat="+url.QueryEscape(seat), nil).Strings("items.#.type"))
	}
	s.Admin.Call("GET /admin/history/"+show+"?seat=throne", nil).Refused(404, "not_found")
}

func TestAStuckOrderIsOverdueUntilItsDeadLetterIsRetried(t *testing.T) {
	s, wechat, ann, wish := withWeChat(t)
	order, payment := opened(ann, wish, "wechat")
	s.Admin.OK("GET /admin/history/"+order, nil).Has(M{"timers.#.timer": `["order.deadline","payment.poll"]`})
	s.Admin.Call("POST /admin/timer-moves", M{"timer": "order.deadline", "subject": order}).Refused(409, "timer_fixed")
	s.Admin.OK("POST /admin/timer-moves", M{"timer": "payment.poll", "subject": payment, "due": s.Now().Add(time.Hour)})
	s.Admin.OK("GET /admin/timers/payment.poll", nil).Has(M{"items.0.subject": payment, "items.0.movable": true})
	wechat.Pay(payment)
	s.Admin.OK("POST /admin/timer-moves", M{"timer": "payment.poll", "subject": payment})
	ann.Await(order, "status", "completed")
	s.Admin.OK("GET /admin/timers", nil).Has(M{`items.#(name=="order.deadline").waiting`: 0})
	s.Admin.OK("GET /admin/sagas/overdue", nil).Has(M{"items.#": 0})

	wechat.With(func() { wechat.Failures["/refunds"] = []string{"403 NOT_ENOUGH"} })
	ann.OK("POST /orders/"+order+"/refund", nil)
	ann.Await(order, "refunds.0.status", "stuck")
	s.Admin.OK("GET /admin/sagas/overdue", nil).Has(M{"items.#": 1, "items.0.entity.id": order, "items.0.waits": "dead_letter", "items.0.step": "refund.send"})
	s.Admin.OK("POST /admin/dead-letter-retries", nil).Has(M{"retried": 1})
	ann.Await(order, "status", "refunded")
	s.Admin.OK("GET /admin/sagas/overdue", nil).Has(M{"items.#": 0})
}

func TestEveryPageOfTheConsoleShowsInBothLanguages(t *testing.T) {
	s := start(t)
	for _, staff := range []*sitetest.User{s.Admin, s.SignUp("mod", "moderator")} {
		_, menu, _ := strings.Cut(string(staff.Fetch("GET /console").Is(http.StatusOK).Body), `class="side-nav"`)
		menu, _, _ = strings.Cut(menu, "</nav>")
		links := strings.Split(menu, `href="`)[1:]
		require.Equal(t, staff == s.Admin, len(links) > 12)
		for _, link := range links {
			for _, lang := range []string{"en", "zh"} {
				staff.Fetch("GET "+link[:strings.IndexByte(link, '"')], "Accept-Language", lang).Is(http.StatusOK)
			}
		}
	}
	require.NotContains(t, s.Output.String(), "lacks words")
}
