package browser_test

import (
	"regexp"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"storyhall/test/browsertest"
	"storyhall/test/paytest"
	"storyhall/test/sitetest"
)

func TestAnOperatorFindsAStuckOrderAndMendsIt(t *testing.T) {
	wechat := paytest.StartWeChat(t, "wx1")
	s := sitetest.Start(t, append(wechat.Flags(), "--first-retry", "1ms")...)
	album, _ := s.Publish(M{"title": "Tales of the Marsh", "access": "paid", "price": 1800}, "One")
	ann := s.SignUp("ann")
	order := ann.Wish(M{"kind": "album", "album_id": album}, "wechat").Is(201).ID()
	ann.Await(order, "payment.state", "open")
	wechat.Notify(s.URL, wechat.Pay(order+"p1"), time.Now(), nil)
	ann.Await(order, "status", "completed")

	wechat.With(func() { wechat.Failures["/refunds"] = slices.Repeat([]string{"500 SYSTEM_ERROR"}, 100) })
	ann.OK("POST /orders/"+order+"/refund", nil)
	s.Eventually("the alert stands", func() bool { return s.Admin.OK("GET /admin/alerts", nil).Int("items.#") > 0 })

	b := browsertest.Open(s).LogIn("admin").Go("/console").See("A step waits for a person").See("1 saga is overdue").Shot("console-overview")
	b.Click(".side-fold summary").Shot("console-menu").Press("Overdue sagas").See("Waits for you").Shot("console-sagas")
	b.Press("Order · Tales of the Marsh").See("WeChat Pay answered 500").See("Compensation").Shot("console-stuck")
	b.Resize(1280, 800).Shot("console-wide-stuck").Resize(390, 844)

	wechat.With(func() { wechat.Failures["/refunds"] = nil })
	b.Press("Retry").See("Refund paid").Until(`document.querySelector("main .badge").innerText === "Refunded"`)
	ann.OK("GET /orders/"+order, nil).Has(M{"status": "refunded"})
	b.Go("/console/sagas").See("Nothing is overdue").Go("/console/dead-letters").See("There are no dead letters")

	b.Go("/console/schedules").Click("#audit [data-api$=run]").See("All holds over")
	b.Fill("times", "0 5 * * 1").Press("Set the times").See("05:00").Click("#audit [data-api$=pause]").See("Paused").Shot("console-schedules")
	b.Go("/console/timers?kind=order.deadline").See("No timer is set").Shot("console-timers")
	b.Go("/console/projections").Click("button[value=orders]").See("Rebuilt").Shot("console-projections")
	b.Go("/console/history").Fill("q", "ann").Press("Find").See("Person · ").Press("What they did").See("Order placed").Shot("console-person")
	b.Resize(1280, 800).Scheme("dark").Go("/console").See("18.00").Shot("console-wide-overview")
}

func TestTheFirstRunLeadsThroughSettingsProvidersAndPages(t *testing.T) {
	s := sitetest.New(t, paytest.StartStripe(t).Flags()...)
	require.NoError(t, s.Serve())
	link := regexp.MustCompile(`/setup#\S+`)
	s.Eventually("the link is printed", func() bool { return link.MatchString(s.Output.String()) })
	b := browsertest.Open(s).Go(link.FindString(s.Output.String())).Fill("username", "admin").Fill("password", sitetest.Password).Click("main button")
	b.See("Set up your site").Fill("name", "Lantern Tales").Fill("public_url", s.URL).Fill("time_zone", "Mars/Olympus").Fill("currency", "eur")
	b.Press("Continue").See("is not a time zone").Shot("console-first-run").Fill("time_zone", "Europe/Berlin").Press("Continue")
	b.Until(`document.querySelectorAll("main .badge.good").length === 2`).See("Stripe").Shot("console-providers").Press("Continue")
	b.Fill("en", "Be **kind**.").Press("Publish").See("Version 1")
	b.Fill("number", "京ICP备1号").Press("Save the footer").See("京ICP备1号").Shot("console-pages").Press("Finish").See("Needs attention")
	b.Go("/console/settings").Shot("console-settings").Press("Terms").See("Be kind.")
	s.Stranger.OK("GET /site", nil).Has(M{"name": "Lantern Tales", "currency": "EUR", "time_zone": "Europe/Berlin", "public_url": s.URL})
}
