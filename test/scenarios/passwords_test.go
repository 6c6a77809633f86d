package scenarios_test

import (
	"bytes"
	"context"
	"strings"
	"testing"
	"time"

	"github.com/pquerna/otp/totp"
	"github.com/stretchr/testify/require"

	"storyhall/cmd/storyhall/app"
	"storyhall/internal/access"
	"storyhall/test/logintest"
	"storyhall/test/sitetest"
)

const anotherPassword = "a new and longer one"

func TestANewPasswordEndsTheOtherSessions(t *testing.T) {
	s := start(t)
	ann, elsewhere := s.SignUp("ann"), s.LogIn("ann")
	ann.Call("PUT /me/password", M{"new_password": anotherPassword}).Refused(403, "wrong_password")
	for range 2 {
		ann.OK("PUT /me/password", M{"password": sitetest.Password, "new_password": anotherPassword}, "Idempotency-Key", "k")
	}
	ann.OK("GET /me", nil)
	elsewhere.Call("GET /me", nil).Is(401)
	s.Stranger.Call("POST /sessions", M{"username": "ann", "password": sitetest.Password}).Is(401)
	s.Stranger.OK("POST /sessions", M{"username": "ANN", "password": anotherPassword})
}

func TestResettingAPasswordByCode(t *testing.T) {
	s := startWithWays(t)
	ann := s.Enter(s.Code("ann@example.com"))
	reset := func(to string) M {
		code := s.Code(to)
		return M{"code_id": code["code_id"], "code": code["code"], "new_password": sitetest.Password}
	}
	s.Stranger.Call("POST /password-resets", reset("bo@example.com")).Refused(404, "no_such_user")
	body := reset("ann@example.com")
	s.Stranger.Call("POST /password-resets", body).Refused(422, "username_needed")
	s.Stranger.Call("POST /password-resets", plusFields(body, M{"username": "Admin"})).Refused(409, "username_taken")
	s.Stranger.OK("POST /password-resets", plusFields(body, M{"username": "ann"}))
	s.Stranger.Call("POST /password-resets", body).Refused(401, "wrong_code")
	ann.Call("GET /me", nil).Is(401)
	require.Equal(t, ann.ID, s.LogIn("ann").ID)
}

func TestAResetLinkWorksOnceForADay(t *testing.T) {
	s := start(t)
	ann := s.SignUp("ann")
	link := func() M {
		return M{"token": s.Admin.OK("POST /admin/users/"+ann.ID+"/reset-links", nil).Str("token"), "new_password": anotherPassword}
	}
	replaced, last := link(), link()
	s.Stranger.Call("POST /password-resets", replaced).Refused(403, "reset_link_expired")
	s.Stranger.Call("POST /password-resets", M{"token": ann.ID + ".", "new_password": anotherPassword}).Refused(403, "reset_link_expired")
	s.Stranger.OK("POST /password-resets", last)
	s.Stranger.Call("POST /password-resets", last).Refused(403, "reset_link_expired")
	s.Stranger.OK("POST /sessions", M{"username": "ann", "password": anotherPassword})
	require.NotContains(t, string(s.Admin.OK("GET /admin/events", nil).Body), last["token"])

	old := link()
	s.Advance(24 * time.Hour)
	s.Stranger.Call("POST /password-resets", old).Refused(403, "reset_link_expired")
}

// addAuthenticator turns a user's second factor on, and returns their app's next code and their recovery codes.
func addAuthenticator(u *sitetest.User) (next func() string, recovery []string) {
	secret := u.OK("POST /me/totp-secrets", nil).Str("secret")
	next = func() string {
		u.Site.Advance(30 * time.Second)
		code, err := totp.GenerateCode(secret, u.Site.Now())
		require.NoError(u.Site.T, err)
		return code
	}
	u.Call("PUT /me/totp", M{"secret": secret, "otp": "x"}).Refused(401, "wrong_otp")
	return next, u.OK("PUT /me/totp", M{"secret": secret, "otp": next()}).Strings("recovery_codes")
}

func TestASecondFactorGuardsEveryWayIn(t *testing.T) {
	s := startWithWays(t)
	ann, elsewhere := s.SignUp("ann"), s.LogIn("ann")
	ann.OK("POST /me/ways", s.Code("13800138000"))
	ann.OK("POST /me/ways", M{"way": "wechat_mini", "code": s.Providers.MiniCode(logintest.Visitor{ID: "7"})})
	next, recovery := addAuthenticator(ann)
	elsewhere.Call("GET /me", nil).Is(401)

	password := M{"username": "ann", "password": sitetest.Password}
	for _, credentials := range []M{password, s.Code("13800138000"), {"way": "wechat_mini", "code": s.Providers.MiniCode(logintest.Visitor{ID: "7"})}} {
		s.Stranger.Call("POST /sessions", credentials).Refused(401, "otp_required")
		otp := M{"otp": next()}
		s.Stranger.OK("POST /sessions", plusFields(credentials, otp))
		s.Stranger.Call("POST /sessions", plusFields(password, otp)).Refused(401, "wrong_otp")
	}
	for range 7 {
		s.Stranger.Call("POST /sessions", plusFields(password, M{"otp": "abcdef"})).Refused(401, "wrong_otp")
	}
	s.Stranger.Call("POST /sessions", plusFields(password, M{"otp": next()})).Refused(429, "rate_limited")

	s.Stranger.OK("POST /sessions", plusFields(password, M{"otp": strings.ToUpper(recovery[0])}))
	s.Stranger.Call("POST /sessions", plusFields(password, M{"otp": recovery[0]})).Refused(401, "wrong_otp")
	ann.OK("GET /me", nil).Has(M{"totp": true, "recovery_codes_left": 9})
	ann.OK("DELETE /me/totp", M{"otp": recovery[1]})
	s.LogIn("ann")
}

func TestTheOperatorCanRequireASecondFactorOfStaff(t *testing.T) {
	s := start(t)
	mo := s.SignUp("mo", access.Moderator, access.Creator)
	policy := M{"staff_need_totp": true, "posting_needs_phone": false}
	s.Admin.Call("PUT /admin/account-policy", policy).Refused(403, "totp_required")
	addAuthenticator(s.Admin)
	mo.OK("GET /admin/users", nil)
	s.Admin.OK("PUT /admin/account-policy", policy)

	mo.Call("GET /admin/users", nil).Refused(403, "totp_required")
	mo.Call("DELETE /admin/users/x/lock", nil).Refused(403, "totp_required")
	mo.OK("POST /albums", M{"title": "Still a creator"})
	addAuthenticator(mo)
	mo.OK("GET /admin/users", nil)
}

func TestTheOperatorCanRequireAPhoneBeforePosting(t *testing.T) {
	s := startWithWays(t)
	album, _ := s.Publish(M{"title": "Tales"}, "One")
	s.Admin.OK("PUT /admin/account-policy", M{"staff_need_totp": false, "posting_needs_phone": true})
	ann := s.SignUp("ann")
	ann.Call("POST /albums/"+album+"/comments", M{"text": "Lovely"}).Refused(403, "phone_required")
	ann.OK("POST /me/ways", s.Code("13800138000"))
	ann.OK("POST /albums/"+album+"/comments", M{"text": "Lovely"})
}

func TestAnOperatorWhoIsLockedOutGetsBackIn(t *testing.T) {
	s := start(t)
	addAuthenticator(s.Admin)
	s.SignUp("rival", access.Administrator).OK("PUT /admin/users/"+s.Admin.ID+"/lock", M{"reason": "Mine now"})
	s.Stranger.Call("POST /recoveries", M{"key": "guess", "user": "admin"}).Refused(403, "forbidden")

	var output bytes.Buffer
	require.NoError(t, app.Main(context.Background(), []string{"recover", "--data", s.Dir, "--server", s.URL}, app.Env{Stdout: &output}))
	_, token, _ := strings.Cut(strings.TrimSpace(output.String()), "/reset#")
	s.Stranger.OK("POST /password-resets", M{"token": token, "new_password": sitetest.Password})
	s.LogIn("admin").OK("GET /admin/rate-limits", nil)
}
