package scenarios_test

import (
	"maps"
	"net/url"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"storyhall/test/logintest"
	"storyhall/test/sitetest"
)

func startWithWays(t *testing.T, flags ...string) logintest.Site {
	t.Parallel()
	return logintest.StartSite(t, flags...)
}

// roundTrip goes to a provider's page and back, and returns the credentials and the cookie header that go together.
func roundTrip(s logintest.Site, u *sitetest.User, way, purpose string, as logintest.Visitor) (M, []string) {
	s.Providers.As(as)
	began := u.OK("POST /login-trips", M{"way": way, "purpose": purpose})
	back, err := url.Parse(u.Fetch("GET " + began.Str("url")).Is(302).Header.Get("Location"))
	require.NoError(s.T, err)
	require.Equal(s.T, "/login/"+way, back.Path)
	cookie, _, _ := strings.Cut(began.Header.Get("Set-Cookie"), ";")
	return M{"way": way, "code": back.Query().Get("code"), "state": back.Query().Get("state")}, []string{"Cookie", cookie}
}

func logInThrough(s logintest.Site, way string, as logintest.Visitor) *sitetest.Answer {
	if way == "wechat_mini" {
		return s.Stranger.Call("POST /sessions", M{"way": way, "code": s.Providers.MiniCode(as)})
	}
	credentials, cookie := roundTrip(s, s.Stranger, way, "login", as)
	return s.Stranger.Call("POST /sessions", credentials, cookie...)
}

func plusFields(body, more M) M {
	body = maps.Clone(body)
	maps.Copy(body, more)
	return body
}

func TestEveryProviderMakesAnAccountOnceAndFindsItAgain(t *testing.T) {
	s := startWithWays(t)
	seen := map[string]bool{}
	for _, way := range []string{"wechat", "wechat_web", "wechat_mini", "qq", "weibo", "oidc"} {
		user := logInThrough(s, way, logintest.Visitor{ID: "7"}).Is(201).Has(M{"created": true}).Str("user_id")
		logInThrough(s, way, logintest.Visitor{ID: "7"}).Is(201).Has(M{"created": false, "user_id": user})
		require.Subset(t, s.EventTypes(user), []string{"user.signed_up", "wallet.opened", "user.way_linked"})
		require.False(t, seen[user], "the same id at another provider is another person")
		seen[user] = true
	}
}

func TestConcurrentFirstLoginsMakeOneAccountAndOneWallet(t *testing.T) {
	s := startWithWays(t)
	var logins sync.WaitGroup
	answers := make([]*sitetest.Answer, 16)
	for i := range answers {
		credentials := M{"way": "wechat_mini", "code": s.Providers.MiniCode(logintest.Visitor{ID: "7"})}
		logins.Go(func() { answers[i] = s.Stranger.Call("POST /sessions", credentials) })
	}
	logins.Wait()
	for _, a := range answers {
		a.Is(201).Has(M{"user_id": answers[0].Str("user_id")})
	}
	history := strings.Join(s.EventTypes(answers[0].Str("user_id")), " ")
	require.Equal(t, 1, strings.Count(history, "user.signed_up"))
	require.Equal(t, 1, strings.Count(history, "wallet.opened"))
	s.Admin.OK("GET /admin/users", nil).Has(M{"items.#": 2})
}

func TestAUnionIDIsOnePersonAcrossWeChatApps(t *testing.T) {
	s := startWithWays(t)
	user := logInThrough(s, "wechat_mini", logintest.Visitor{ID: "7"}).Str("user_id")
	logInThrough(s, "wechat_mini", logintest.Visitor{ID: "7", Union: "u"}).Has(M{"user_id": user})
	logInThrough(s, "wechat_web", logintest.Visitor{ID: "7", Union: "u"}).Has(M{"user_id": user})

	bo := s.SignUp("bo")
	credentials, cookie := roundTrip(s, bo, "wechat", "link", logintest.Visitor{ID: "7", Union: "u"})
	bo.Call("POST /me/ways", credentials, cookie...).Refused(409, "way_taken")
}

func TestAProvidersFailureLetsNobodyInAndLeaksNoSecret(t *testing.T) {
	s := startWithWays(t)
	for way, failures := range map[string]map[any]int{
		"wechat_mini": {40029: 401, 40163: 401, 40226: 401, 45011: 401, 40013: 503, 40125: 503},
		"wechat_web":  {40029: 401, 40125: 503, logintest.HangsUp: 503},
		"qq":          {100019: 401, 100009: 503, logintest.OtherApp: 401, logintest.HangsUp: 503},
		"weibo":       {21325: 401, 21327: 401, 21330: 401, 21322: 503, 21324: 503},
		"oidc":        {"invalid_grant": 401, "invalid_client": 503, logintest.OtherApp: 503, logintest.OtherNonce: 401, logintest.OtherSigner: 503},
	} {
		for failure, status := range failures {
			s.Providers.Fail(failure, failure, failure) // a client may try again
			logInThrough(s, way, logintest.Visitor{ID: "7"}).Refused(status, map[int]string{401: "provider_refused", 503: "login_provider_down"}[status])
		}
	}
	s.Providers.Fail()
	logInThrough(s, "wechat", logintest.Visitor{ID: "7", Snapshot: true}).Refused(401, "provider_refused")
	logInThrough(s, "weibo", logintest.Visitor{Declines: true}).Refused(401, "provider_refused")
	s.Admin.OK("GET /admin/users", nil).Has(M{"items.#": 1})
	require.Contains(t, s.Output.String(), "40125")
	require.NotContains(t, s.Output.String(), "s3cret")

	s.Providers.Fail(-1) // busy
	logInThrough(s, "wechat_mini", logintest.Visitor{ID: "7"}).Is(201)
}

func TestAProvidersCodeWorksOnceInTheBrowserThatAskedForIt(t *testing.T) {
	s := startWithWays(t)
	credentials, cookie := roundTrip(s, s.Stranger, "qq", "login", logintest.Visitor{ID: "7"})
	_, otherCookie := roundTrip(s, s.Stranger, "qq", "login", logintest.Visitor{ID: "8"})
	s.Stranger.Call("POST /sessions", credentials).Refused(401, "provider_refused")
	s.Stranger.Call("POST /sessions", credentials, otherCookie...).Refused(401, "provider_refused")
	s.SignUp("bo").Call("POST /me/ways", credentials, cookie...).Refused(401, "provider_refused")
	s.Stranger.Call("POST /sessions", credentials, cookie...).Is(201)
	s.Stranger.Call("POST /sessions", credentials, cookie...).Refused(401, "provider_refused")

	credentials, cookie = roundTrip(s, s.Stranger, "qq", "login", logintest.Visitor{ID: "7"})
	s.Advance(11 * time.Minute)
	s.Stranger.Call("POST /sessions", credentials, cookie...).Refused(401, "provider_refused")
}

func TestACodeWorksOnceExpiresAndAllowsFiveTries(t *testing.T) {
	s := startWithWays(t)
	code := s.Code("138 0013 8000")
	ann := s.Enter(code)
	ann.OK("GET /me", nil).Has(M{"phone": "+8613800138000", "username": "", "ways": `["phone"]`})
	require.Zero(t, ann.Balance())
	s.Stranger.Call("POST /sessions", code).Refused(401, "wrong_code")

	for wrong, status := range map[int]int{4: 201, 5: 401} {
		code = s.Code("+86 138-0013-8000")
		for range wrong {
			s.Stranger.Call("POST /sessions", plusFields(code, M{"code": "x"})).Refused(401, "wrong_code")
		}
		s.Stranger.Call("POST /sessions", code).Is(status)
	}

	code = s.Code("１３８００１３８０００")
	for range 2 {
		s.Stranger.Call("POST /sessions", code, "Idempotency-Key", "k").Is(201).Has(M{"user_id": ann.ID})
	}

	code = s.Code(" Ann@Example.com")
	s.Advance(10 * time.Minute)
	s.Stranger.Call("POST /sessions", code).Refused(401, "wrong_code")
	require.NotEqual(t, ann.ID, s.Enter(s.Code("ann@example.com")).ID)
}

func TestACodeThatCannotBeSentSaysWhy(t *testing.T) {
	s := startWithWays(t)
	ask := func(to string) *sitetest.Answer { return s.Stranger.Call("POST /codes", M{"to": to}) }
	ask("12345").Refused(422, "bad_recipient")
	ask("Ann <ann@example.com>").Refused(422, "bad_recipient")
	ask("nobody@example.com").Refused(422, "recipient_unreachable")
	ask("+44 20 7946 0000").Refused(422, "recipient_unreachable")
	s.Mail.Busy(1)
	ask("ann@example.com").Refused(503, "login_provider_down")
	for failure, status := range map[any]int{
		"isv.BUSINESS_LIMIT_CONTROL": 429, "isv.MOBILE_NUMBER_ILLEGAL": 422, "isv.OUT_OF_SERVICE": 503, "isp.SYSTEM_ERROR": 503, logintest.HangsUp: 503,
	} {
		s.Providers.Fail(failure)
		ask("13800138000").Is(status)
	}
	require.Empty(t, s.Providers.Messages("13800138000"))
	require.NotContains(t, s.Output.String(), "13800138000")
	require.NotContains(t, s.Output.String(), "ann@example.com")
}

func TestASiteWithNoProvidersOffersOnlyPasswords(t *testing.T) {
	s := start(t)
	s.Stranger.OK("GET /ways", nil).Has(M{"ways": `["password"]`})
	s.Stranger.Call("POST /codes", M{"to": "13800138000"}).Refused(422, "way_closed")
	s.Stranger.Call("POST /login-trips", M{"way": "qq"}).Refused(422, "way_closed")
	s.Stranger.Call("POST /sessions", M{"way": "wechat_mini", "code": "x"}).Refused(422, "way_closed")
	s.Admin.Call("PUT /admin/account-policy", M{"staff_need_totp": false, "posting_needs_phone": true}).Refused(422, "way_closed")
}

func TestLinkingAndUnlinkingNeverMergesOrStrands(t *testing.T) {
	s := startWithWays(t)
	ann, bo := s.SignUp("ann"), s.SignUp("13800138000")
	ann.OK("POST /me/ways", s.Code(logintest.ClaimedAddress))
	bo.Call("POST /me/ways", s.Code(logintest.ClaimedAddress)).Refused(409, "way_taken")
	require.Equal(t, ann.ID, s.LogIn(logintest.ClaimedAddress).ID)
	logInThrough(s, "oidc", logintest.Visitor{ID: "7"}).Has(M{"created": true})
	require.NotEqual(t, bo.ID, s.Enter(s.Code("13800138000")).ID, "a username is no verified number")

	credentials, cookie := roundTrip(s, ann, "weibo", "link", logintest.Visitor{ID: "7"})
	ann.OK("POST /me/ways", credentials, cookie...)
	logInThrough(s, "weibo", logintest.Visitor{ID: "7"}).Has(M{"user_id": ann.ID})

	s.Advance(time.Hour)
	ann.Call("DELETE /me/ways/email", nil).Refused(403, "login_again")
	ann.Call("POST /me/ways", s.Code("thief@example.com")).Refused(403, "login_again")
	ann.OK("DELETE /me/ways/email", M{"password": sitetest.Password})
	bo.OK("POST /me/ways", plusFields(s.Code(logintest.ClaimedAddress), M{"password": sitetest.Password}))

	ann = s.LogIn("ann")
	ann.OK("DELETE /me/ways/password", nil)
	s.Stranger.Call("POST /sessions", M{"username": "ann", "password": sitetest.Password}).Refused(401, "wrong_credentials")
	ann.Call("DELETE /me/ways/weibo", nil).Refused(409, "last_way_in")
}

func TestAnOpenIDForPaymentIsNoWayIn(t *testing.T) {
	s := startWithWays(t)
	ann := s.SignUp("ann")
	require.Contains(t, ann.OK("POST /login-trips", M{"way": "wechat", "purpose": "openid"}).Str("url"), "scope=snsapi_base")
	credentials, cookie := roundTrip(s, ann, "wechat", "openid", logintest.Visitor{ID: "7"})
	ann.OK("POST /me/openid", credentials, cookie...)
	ann.OK("GET /me/data", nil).Has(M{"linked_accounts.wechat_payments.id": "wechat-7", "account.ways.#": 1})
	logInThrough(s, "wechat", logintest.Visitor{ID: "7"}).Has(M{"created": true})
}
