// Package logintest mocks the login providers and Aliyun's SMS service, on one server on this machine. It follows their
// documentation, failures included, and has never been compared with the live services.
package logintest

import (
	"crypto/rand"
	"net/http"
	"net/http/httptest"
	"net/url"
	"sync"
	"testing"

	"github.com/goccy/go-json"
)

// Secret is every app's secret. An app's id is the name of its way.
const Secret = "s3cret:with&signs"

// Visitor is who is logged in at the providers.
type Visitor struct {
	ID       string
	Union    string // WeChat's id across apps, if it gives one
	Snapshot bool   // WeChat's placeholder for somebody who has not agreed
	Declines bool
}

// Server is the providers.
type Server struct {
	URL string

	mu       sync.Mutex
	visitor  Visitor
	grants   map[string]*grant
	failures []any
	messages map[string][]string
}

type grant struct {
	Visitor
	app   string
	asked url.Values
	used  bool
}

type object = map[string]any

// Start runs the providers until the test ends.
func Start(t testing.TB) *Server {
	s := &Server{grants: map[string]*grant{}, messages: map[string][]string{}}
	mux := http.NewServeMux()
	for _, page := range []string{"/connect/qrconnect", "/connect/oauth2/authorize", "/oauth2.0/authorize", "/oauth2/authorize", "/oidc/authorize"} {
		mux.HandleFunc("GET "+page, s.authorize)
	}
	mux.HandleFunc("GET /sns/jscode2session", s.wechat("js_code"))
	mux.HandleFunc("GET /sns/oauth2/access_token", s.wechat("code"))
	mux.HandleFunc("GET /oauth2.0/token", s.qqToken)
	mux.HandleFunc("GET /oauth2.0/me", s.qqMe)
	mux.HandleFunc("POST /oauth2/access_token", s.weibo)
	mux.HandleFunc("POST /{$}", s.sendSMS)
	s.serveOIDC(t, mux)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		s.mu.Lock()
		defer s.mu.Unlock()
		mux.ServeHTTP(w, r)
	}))
	t.Cleanup(server.Close)
	s.URL = server.URL
	return s
}

// Flags returns the flags that open every way but e-mail, through this server.
func (s *Server) Flags() []string {
	return []string{
		"--login-gateway", s.URL, "--oidc-issuer", s.URL + "/oidc", "--oidc-name", "Campus ID",
		"--login-wechat", "wechat:" + Secret, "--login-wechat-web", "wechat_web:" + Secret, "--login-wechat-mini", "wechat_mini:" + Secret,
		"--login-qq", "qq:" + Secret, "--login-weibo", "weibo:" + Secret, "--login-oidc", "oidc:" + Secret,
		"--aliyun-sms", "sms:" + Secret, "--sms-sign", signName, "--sms-template", template,
	}
}

// As says who visits the providers' pages from now on.
func (s *Server) As(v Visitor) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.visitor = v
}

// Fail has the next calls of the site's server fail, each with one of the provider's own error codes, or with a fault.
func (s *Server) Fail(failures ...any) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.failures = failures
}

// Fault is a failure that no error code names.
type Fault int

// The faults.
const (
	HangsUp     Fault = iota // any provider drops the connection
	OtherApp                 // QQ or OIDC answers for another client
	OtherNonce               // OIDC answers for another login
	OtherSigner              // OIDC's token is signed with a key that it does not publish
)

func (s *Server) failure() (next any) {
	if len(s.failures) > 0 {
		next, s.failures = s.failures[0], s.failures[1:]
	}
	if next == HangsUp {
		panic(http.ErrAbortHandler)
	}
	return next
}

// MiniCode returns what wx.login gives the mini-program.
func (s *Server) MiniCode(v Visitor) string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.grant(v, "wechat_mini", nil)
}

func (s *Server) grant(v Visitor, app string, asked url.Values) string {
	code := rand.Text() + "+/=" // a code must be escaped
	s.grants[code] = &grant{Visitor: v, app: app, asked: asked}
	return code
}

func (s *Server) authorize(w http.ResponseWriter, r *http.Request) {
	asked := r.URL.Query()
	back := url.Values{"state": asked["state"]}
	if asked.Get("response_type") == "code" && !s.visitor.Declines {
		back.Set("code", s.grant(s.visitor, asked.Get("appid")+asked.Get("client_id"), asked))
	}
	http.Redirect(w, r, asked.Get("redirect_uri")+"?"+back.Encode(), http.StatusFound)
}

// refusals are a provider's error codes for each thing that can be wrong with an exchange.
type refusals struct{ secret, code, used, redirect any }

// exchange spends a code, or returns why not.
func (s *Server) exchange(app, secret, code, redirect string, r refusals) (_ *grant, failure any) {
	failure = s.failure()
	switch _, fault := failure.(Fault); {
	case failure != nil && !fault:
		return nil, failure
	case secret != Secret:
		return nil, r.secret
	}
	switch g := s.grants[code]; {
	case g == nil || g.app != app:
		return nil, r.code
	case g.used:
		return nil, r.used
	case r.redirect != nil && redirect != g.asked.Get("redirect_uri"):
		return nil, r.redirect
	default:
		g.used = true
		return g, failure
	}
}

func reply(w http.ResponseWriter, status int, mediaType string, body object) {
	w.Header().Set("Content-Type", mediaType)
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(body) // the site's failure to read it is the test's to notice
}
