package scenarios_test

import (
	"maps"
	"os"
	"regexp"
	"testing"

	"github.com/stretchr/testify/require"

	"storyhall/test/logintest"
	"storyhall/test/paytest"
	"storyhall/test/sample"
	"storyhall/test/sitetest"
)

// This follows docs/mini-program.md.
func TestAMiniProgramLogsInBrowsesPaysPlaysAndBuysTickets(t *testing.T) {
	wechat := paytest.StartWeChat(t, "wechat")
	s := startWithWays(t, wechat.Flags()...)
	album, tracks := s.Publish(M{"title": "Night Ferry", "access": "paid", "price": 500}, "Dusk")
	show := s.Admin.PutOn(nil)
	code := func(id string) M {
		return M{"way": "wechat_mini", "code": s.Providers.MiniCode(logintest.Visitor{ID: id})}
	}
	pay := func(u *sitetest.User, order string) {
		got := u.Await(order, "payment.state", "open").Get("payment.jsapi").Map()
		require.True(t, paytest.SignedByMerchant(got["paySign"].Str, "wechat_mini", got["timeStamp"].Str, got["nonceStr"].Str, got["package"].Str))
		require.Less(t, wechat.Notify(s.URL, wechat.Pay(order+"p1"), s.Now(), nil), 300)
		u.Await(order, "status", "completed")
	}

	ann := &sitetest.User{Site: s.Site, Token: s.Stranger.OK("POST /sessions", code("7")).Str("token")}
	ann.OK("GET /albums/"+album+"/tracks", nil).Has(M{"items.0.id": tracks[0]})
	ann.Call("GET /tracks/"+tracks[0]+"/playback", nil).Refused(402, "purchase_required")
	pay(ann, ann.OK("POST /orders", M{"quote": ann.Quote(album), "pay_with": "wechat", "scene": "mini"}).ID())
	s.Stranger.Fetch("GET "+ann.OK("GET /tracks/"+tracks[0]+"/playback", nil).Str("url"), "Range", "bytes=0-99").Is(206)
	ann.OK("PUT /me/progress/"+tracks[0], M{"position_ms": 500, "paused": true})

	bob := s.SignUp("bob")
	order := bob.Book(show, M{"tier": "Floor", "quantity": 2, "pay_with": "wechat", "scene": "mini"}).Has(M{"status": "awaiting_payment"}).ID()
	again := M{"pay_with": "wechat", "scene": "mini"}
	bob.Call("POST /orders/"+order+"/payments", again).Refused(409, "needs_openid")
	bob.OK("POST /me/openid", code("8"))
	bob.OK("POST /orders/"+order+"/payments", again)
	pay(bob, order)
	s.Admin.OK("POST /shows/"+show+"/admissions", M{"code": bob.OK("GET /me/tickets", nil).Has(M{"items.#": 2}).Str("items.0.code")})

	doc, err := os.ReadFile("../../docs/mini-program.md")
	require.NoError(t, err)
	routes := maps.Collect(sample.Document{Result: s.Stranger.OK("GET /openapi.json", nil).Get("@this")}.Routes())
	for _, route := range regexp.MustCompile("[`\"]([A-Z]+ /[\\w/{}-]+)[`\"?]").FindAllStringSubmatch(string(doc), -1) {
		require.True(t, routes[route[1]].Exists(), route[1])
	}
}
