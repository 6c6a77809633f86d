package scenarios_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"storyhall/internal/access"
	"storyhall/test/logintest"
	"storyhall/test/paytest"
	"storyhall/test/sitetest"
)

func TestReceiptsAndNewTracksComeByMail(t *testing.T) {
	s := startWithWays(t)
	album, _ := s.Publish(paidAlbum)
	ann := s.Enter(s.Code("ann@example.com"))
	ann.Credit(1000)
	require.Contains(t, s.Mail.Await("ann@example.com").Body, "added to your wallet")
	s.Mail.Busy(2)
	ann.Buy(album)
	require.Contains(t, s.Mail.Await("ann@example.com").Subject, "10.00 for “三国演义”")

	ann.OK("PUT /albums/"+album+"/subscription", nil)
	for _, name := range []string{"1.wav", "2.wav"} {
		s.Admin.Upload(album, name, sitetest.Tone(time.Second)).Is(201)
	}
	s.Advance(time.Minute)
	require.Contains(t, s.Mail.Await("ann@example.com").Body, "2 new tracks")
	ann.OK("GET /me/notices", nil).Has(M{"items.#": 3, "items.0.kind": "new_tracks", "items.0.link": "/albums/" + album})
}

func TestACreatorHearsTheVerdict(t *testing.T) {
	s := start(t)
	bo := s.SignUp("bo", access.Creator)
	s.Admin.OK("DELETE /admin/trusted/"+bo.ID, nil)
	album := bo.OK("POST /albums", M{"title": "夜话"}).ID()
	bo.OK("POST /albums/"+album+"/publish", nil)
	s.Admin.OK("POST /admin/reviews/verdicts", M{"ids": s.Admin.OK("GET /admin/reviews", nil).Strings("items.#.id"), "verdict": "reject", "reason": "no cover"})
	bo.OK("GET /me/notices", nil).Has(M{"items.0.text": "“夜话” did not pass review: no cover"})
}

func TestAnyAccountPaysInsideWeChat(t *testing.T) {
	wechat := paytest.StartWeChat(t, "wechat")
	s := startWithWays(t, wechat.Flags()...)
	ann := s.SignUp("ann")
	order := ann.Wish(M{"kind": "topup", "amount": 100}, "wechat", "User-Agent", "Mobile MicroMessenger/8.0").Is(201).ID()
	require.Contains(t, string(ann.Fetch("GET /me/orders/"+order).Body), "/wechat/openid?next=")
	credentials, cookie := roundTrip(s, ann, "wechat", "openid", logintest.Visitor{ID: "7"})
	ann.OK("POST /me/openid", credentials, cookie...)

	ann.OK("POST /orders/"+order+"/payments", M{"pay_with": "wechat"}, "User-Agent", "Mobile MicroMessenger/8.0")
	got := ann.Await(order, "payment.state", "open").Get("payment.jsapi").Map()
	require.True(t, paytest.SignedByMerchant(got["paySign"].Str, got["appId"].Str, got["timeStamp"].Str, got["nonceStr"].Str, got["package"].Str))
	wechat.With(func() { require.Equal(t, "wechat-7", wechat.Trades[order+"p1"].Request.Get("payer.openid").Str) })
}
