package scenarios_test

import (
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"storyhall/internal/access"
	"storyhall/test/logintest"
	"storyhall/test/sitetest"
)

func TestASessionLastsAWeekFromItsLastUseAtOneEventADay(t *testing.T) {
	s := start(t)
	ann, idle := s.SignUp("ann"), s.LogIn("ann")
	renewals := func() int {
		return strings.Count(strings.Join(s.EventTypes(access.SessionID(ann.Token)), " "), "session.renewed")
	}
	for day := range 3 {
		require.Equal(t, day, renewals())
		s.Advance(72 * time.Hour)
		s.Admin = s.LogIn("admin")
		for range 10 {
			if day == 1 {
				ann.OK("PATCH /me", M{})
			} else {
				ann.OK("GET /me", nil)
			}
		}
		s.Eventually("the session is renewed", func() bool { return renewals() > day })
	}
	idle.Call("GET /me", nil).Refused(401, "unauthenticated")
	ann.OK("GET /me/sessions", nil).Has(M{"items.#": 1})
	s.Advance(access.SessionLife)
	ann.Call("PATCH /me", M{}).Refused(401, "unauthenticated")
}

func TestATokenEndsWhenItsDeviceChanges(t *testing.T) {
	s := logintest.Site{Site: start(t)}
	s.SignUp("ann")
	for route, elsewhere := range map[string][]string{"GET /me": {"Storyhall-Device", "laptop"}, "DELETE /me/avatar": nil} {
		ann := s.Enter(M{"username": "ann", "password": sitetest.Password, "device_id": "phone-4711"})
		ann.OK(route, nil, "Storyhall-Device", "phone-4711")
		ann.Call(route, nil, elsewhere...).Refused(401, "session_moved")
		ann.Call(route, nil, "Storyhall-Device", "phone-4711").Refused(401, "session_moved")
	}
	require.NotContains(t, string(s.Admin.OK("GET /admin/events", nil).Body), "phone-4711")
}

func TestATokenEndsWhenItsRegionChanges(t *testing.T) {
	s := logintest.Site{Site: start(t, "--geoip", logintest.Regions(t), "--trusted-proxies", "127.0.0.1,10.0.0.0/8")}
	s.SignUp("ann")
	const from = "X-Forwarded-For"
	for _, elsewhere := range []string{logintest.InSichuan, logintest.InBritain} {
		ann := s.Enter(M{"username": "ann", "password": sitetest.Password}, from, logintest.InBritain+", "+logintest.InZhejiang+", 10.1.1.1")
		ann.OK("GET /me/sessions", nil, from, logintest.InChina).Has(M{"items.0.address": logintest.InZhejiang, "items.0.region": "CN-ZJ"})
		ann.OK("GET /me", nil) // from where the database does not know
		ann.Call("GET /me", nil, from, elsewhere).Refused(401, "session_moved")
		ann.Call("GET /me", nil, from, logintest.InZhejiang).Refused(401, "session_moved")
	}
}

func TestAForwardedAddressCountsOnlyFromAProxy(t *testing.T) {
	s := logintest.Site{Site: start(t)}
	s.Enter(M{"username": "admin", "password": sitetest.Password}, "X-Forwarded-For", logintest.InBritain, "Storyhall-Client", logintest.InBritain+" forged").
		OK("GET /me/sessions", nil).Has(M{"items.0.address": "127.0.0.1", "items.0.current": true})
}

func TestPeopleSeeAndEndTheirOwnSessions(t *testing.T) {
	s := start(t)
	ann, second, third := s.SignUp("ann"), s.LogIn("ann"), s.LogIn("ann")
	ann.OK("GET /me/sessions", nil).Has(M{"items.#": 3})
	s.Admin.Call("DELETE /me/sessions/"+access.SessionID(second.Token), nil).Refused(404, "no_such_session")
	ann.OK("DELETE /me/sessions/"+access.SessionID(second.Token), nil)
	second.Call("GET /me", nil).Is(401)
	third.OK("DELETE /me/sessions", nil)
	ann.Call("GET /me", nil).Is(401)
	third.OK("GET /me/sessions", nil).Has(M{"items.#": 1, "items.0.current": true})
}

func TestALockEndsEverySessionAndKeepsItsOwnerOut(t *testing.T) {
	s := start(t)
	ann, elsewhere, mo := s.SignUp("ann"), s.LogIn("ann"), s.SignUp("mo", access.Moderator)
	elsewhere.OK("GET /me", nil)
	mo.Call("PUT /admin/users/"+s.Admin.ID+"/lock", M{"reason": "Coup"}).Refused(403, "forbidden")
	s.Admin.Call("PUT /admin/users/"+s.Admin.ID+"/lock", M{"reason": "Slip"}).Refused(403, "forbidden")
	mo.OK("PUT /admin/users/"+ann.ID+"/lock", M{"reason": "Spam"})
	ann.Call("PATCH /me", M{}).Is(401)
	elsewhere.Call("GET /me", nil).Is(401)
	s.Stranger.Call("POST /sessions", M{"username": "ann", "password": "a wrong guess"}).Refused(401, "wrong_credentials")
	require.Contains(t, s.Stranger.Call("POST /sessions", M{"username": "ann", "password": sitetest.Password}).Refused(403, "account_locked").Str("detail"), "Spam")
	mo.OK("GET /admin/users?only=locked", nil).Has(M{"items.#.id": `["` + ann.ID + `"]`, "items.0.security": ""})

	mo.OK("DELETE /admin/users/"+ann.ID+"/lock", nil)
	ann.Call("GET /me", nil).Is(401)
	s.LogIn("ann")
}

func TestWhatABrowserIsGuardedWith(t *testing.T) {
	s := start(t)
	cookie := s.Stranger.OK("POST /sessions", M{"username": "admin", "password": sitetest.Password}).Header.Get("Set-Cookie")
	require.Contains(t, cookie, "HttpOnly; SameSite=Lax")
	cookie, _, _ = strings.Cut(cookie, ";")
	s.Stranger.OK("PATCH /me", M{}, "Cookie", cookie, "Sec-Fetch-Site", "same-origin")
	s.Stranger.Call("PATCH /me", M{}, "Cookie", cookie, "Sec-Fetch-Site", "cross-site").Refused(403, "cross_origin")
	s.Stranger.Call("PATCH /me", M{}, "Cookie", cookie, "Origin", "https://elsewhere.example").Refused(403, "cross_origin")
	policy := s.Stranger.Fetch("GET /login").Is(200).Header.Get("Content-Security-Policy")
	require.Contains(t, policy, "default-src 'self'")
	require.NotContains(t, policy, "unsafe")
	require.Equal(t, "/", s.Admin.Fetch("GET /login?next=//elsewhere.example").Is(303).Header.Get("Location"))
}
