package scenarios_test

import (
	"fmt"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"storyhall/test/logintest"
	"storyhall/test/sitetest"
)

var limitsOn = []string{"--rate-limits", "on", "--trusted-proxies", "127.0.0.1"}

func fromAddress(address string) []string { return []string{"X-Forwarded-For", address} }

// setRateLimits returns once the limits hold, which one that lets nobody ask for the ways in shows.
func setRateLimits(s *sitetest.Site, limits ...M) {
	s.Admin.OK("PUT /admin/rate-limits", M{"limits": append(limits, M{"on": "GET /ways", "by": "site", "count": 0, "seconds": 1})})
	for _, node := range s.Nodes {
		stranger := sitetest.At(s.T, node).Stranger
		s.Eventually("the limits hold", func() bool { return stranger.Call("GET /ways", nil).Status == 429 })
	}
}

func solvedCaptcha(s *sitetest.Site, solve func(string) string) []string {
	id := s.Stranger.OK("GET /captchas/new", nil).ID()
	return []string{"Storyhall-Captcha", id + " " + solve(id)}
}

func TestGuessingBringsACaptchaAndTellsNothingAndLocksNobodyOut(t *testing.T) {
	s := start(t, limitsOn...)
	solve := logintest.CaptchaSolver(s)
	s.SignUp("ann")
	answers := map[string][]string{}
	for _, name := range []string{"ann", "nobody"} {
		for i := range 6 {
			guess := s.Stranger.Call("POST /sessions", M{"username": name, "password": "a wrong guess"}, fromAddress(fmt.Sprint("192.0.2.", i))...)
			answers[name] = append(answers[name], guess.String())
		}
	}
	require.Equal(t, answers["ann"], answers["nobody"])
	require.Contains(t, answers["ann"][4], "wrong_credentials")
	require.Contains(t, answers["ann"][5], "captcha_required")

	right := M{"username": "ANN", "password": sitetest.Password}
	s.Stranger.Call("POST /sessions", right).Refused(429, "captcha_required")
	captcha := s.Stranger.OK("GET /captchas/new", nil)
	require.Equal(t, "image/png", s.Stranger.Fetch("GET "+captcha.Str("image_url")).Is(200).Header.Get("Content-Type"))
	require.Equal(t, "RIFF", string(s.Stranger.Fetch("GET " + captcha.Str("audio_url")).Is(200).Body[:4]))
	for _, answer := range []string{"wrong", solve(captcha.ID())} { // one try each
		s.Stranger.Call("POST /sessions", right, "Storyhall-Captcha", captcha.ID()+" "+answer).Refused(429, "captcha_wrong")
	}
	solved, late := solvedCaptcha(s, solve), solvedCaptcha(s, solve)
	s.Stranger.OK("POST /sessions", right, solved...)
	s.Stranger.Call("POST /sessions", right, solved...).Refused(429, "captcha_wrong")
	s.Advance(time.Hour)
	s.Stranger.Call("POST /sessions", right, late...).Refused(429, "captcha_wrong")
	s.Stranger.OK("POST /sessions", right)
}

func TestGuessesSentAtOnceAreLimitedToo(t *testing.T) {
	s := start(t, limitsOn...)
	var guesses sync.WaitGroup
	var answered atomic.Int32
	for range 12 {
		guesses.Go(func() {
			if s.Stranger.Call("POST /sessions", M{"username": "nobody", "password": "a wrong guess"}).Status == 401 {
				answered.Add(1)
			}
		})
	}
	guesses.Wait()
	require.EqualValues(t, 5, answered.Load())
}

func TestCodesAreLimitedByRecipientAddressAndSite(t *testing.T) {
	s := startWithWays(t, limitsOn...)
	ask := func(to, address string) *sitetest.Answer {
		return s.Stranger.Call("POST /codes", M{"to": to}, fromAddress(address)...)
	}
	ask("13800138000", "192.0.2.1").Is(201)
	require.NotEmpty(t, ask("+86 138 0013 8000", "192.0.2.2").Refused(429, "rate_limited").Header.Get("Retry-After"))

	perDay := func(by string, count int) M { return M{"on": "codes", "by": by, "count": count, "seconds": 86400} }
	setRateLimits(s.Site, perDay("account", 1), perDay("address", 2), perDay("site", 3))
	ask("13800138001", "2001:db8::1").Is(201)
	ask("13800138001", "192.0.2.1").Is(429)
	ask("13800138002", "2001:db8::2").Is(201)
	ask("13800138003", "2001:db8::3").Is(429)
	ask("13800138003", "192.0.2.1").Is(201)
	ask("13800138004", "192.0.2.2").Is(429)
	require.Empty(t, s.Providers.Messages("13800138004"))
	s.Advance(24 * time.Hour)
	ask("13800138004", "192.0.2.2").Is(201)
}

func TestLimitsByAddressAccountAndRoute(t *testing.T) {
	s := start(t, limitsOn...)
	ann, elsewhere, bo := s.SignUp("ann"), s.LogIn("ann"), s.SignUp("bo")
	s.Admin.OK("PUT /admin/rate-limits", s.Admin.OK("GET /admin/rate-limits", nil).Get("@this").Value()) // the defaults name real routes
	for _, on := range []string{"POST /nowhere", "DELETE /site", "everything"} {
		s.Admin.Call("PUT /admin/rate-limits", M{"limits": []M{{"on": on, "by": "site", "count": 1, "seconds": 1}}}).Refused(422, "invalid")
	}
	setRateLimits(s, M{"on": "GET /me/wallet", "by": "account", "count": 2, "seconds": 3600}, M{"on": "GET /users/{id}", "by": "address", "count": 1, "seconds": 3600})

	ann.OK("GET /me/wallet", nil)
	elsewhere.OK("GET /me/wallet", nil, fromAddress("192.0.2.1")...)
	ann.Call("GET /me/wallet", nil).Refused(429, "rate_limited")
	ann.OK("GET /me", nil)
	bo.OK("GET /me/wallet", nil)

	ann.OK("GET /users/"+bo.ID, nil)
	s.Stranger.Call("GET /users/"+ann.ID, nil).Is(429)
	s.Stranger.OK("GET /users/"+ann.ID, nil, fromAddress("192.0.2.1")...)
	s.Admin.OK("GET /users/"+ann.ID, nil)

	s.Restart()
	s.Eventually("the limits hold again", func() bool { return s.Stranger.Call("GET /ways", nil).Status == 429 })
	s.Admin.OK("DELETE /admin/rate-limits", nil)
	s.Eventually("the defaults hold", func() bool { return s.Stranger.Call("GET /ways", nil).Status == 200 })
}

func TestAHotSaleCanAskForACaptcha(t *testing.T) {
	s := start(t, limitsOn...)
	solve := logintest.CaptchaSolver(s)
	album, _ := s.Publish(M{"title": "Tales", "access": "paid", "price": 100}, "One")
	ann := s.SignUp("ann").Credit(100)
	setRateLimits(s, M{"on": "POST /orders", "by": "account", "count": 0, "seconds": 60, "captcha": true})
	quote := ann.Quote(album)
	ann.Order(quote).Refused(429, "captcha_required")
	ann.Order(quote, solvedCaptcha(s, solve)...).Is(201)
}
