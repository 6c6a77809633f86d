package logintest

import (
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"storyhall/internal/limit"
	"storyhall/internal/person"
	"storyhall/internal/vault"
	"storyhall/test/mailtest"
	"storyhall/test/sitetest"
)

// Site is a running site that offers every way in.
type Site struct {
	*sitetest.Site
	Providers *Server
	Mail      *mailtest.Server
}

// StartSite is sitetest.Start with every way in.
func StartSite(t testing.TB, flags ...string) Site {
	providers, mail := Start(t), mailtest.Start(t)
	return Site{sitetest.Start(t, slices.Concat(providers.Flags(), mail.Flags(), flags)...), providers, mail}
}

var sixDigits = regexp.MustCompile(`\d{6}`)

// Received returns the code that has just been sent to an address or a mainland number.
func (s Site) Received(typed string) string {
	way, to, err := person.Recipient(typed)
	require.NoError(s.T, err)
	if way == person.Email {
		return sixDigits.FindString(s.Mail.Await(to).Body)
	}
	messages := s.Providers.Messages(strings.TrimPrefix(to, "+86"))
	require.NotEmpty(s.T, messages)
	return messages[len(messages)-1]
}

// Code asks for a code, and returns the credentials that show it.
func (s Site) Code(to string) sitetest.M {
	s.T.Helper()
	id := s.Stranger.OK("POST /codes", sitetest.M{"to": to}).ID()
	return sitetest.M{"way": "code", "code_id": id, "code": s.Received(to)}
}

// Enter logs in with any credentials.
func (s Site) Enter(credentials sitetest.M, headers ...string) *sitetest.User {
	s.T.Helper()
	login := s.Stranger.OK("POST /sessions", credentials, headers...)
	return &sitetest.User{Site: s.Site, ID: login.Str("user_id"), Token: login.Str("token")}
}

// CaptchaSolver restarts a site to read its secret, and returns what tells the digits of a captcha by its id.
func CaptchaSolver(s *sitetest.Site) func(id string) string {
	s.Stop()
	b, err := s.Broker()
	require.NoError(s.T, err)
	keys, err := vault.OpenJetStream(s.T.Context(), b)
	require.NoError(s.T, err)
	v, err := vault.Open(s.T.Context(), keys, false)
	require.NoError(s.T, err)
	b.Close()
	require.NoError(s.T, s.Serve())
	return func(id string) string { return limit.CaptchaAnswer(v, id) }
}
