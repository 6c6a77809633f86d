package httpapi

import (
	"net/http"
	"strings"
	"time"

	"storyhall/internal/access"
)

const sessionCookie = "storyhall_session"

// Token returns the session token that a request carries, in its Authorization header or else in its cookie.
func Token(r *http.Request) string {
	if scheme, token, ok := strings.Cut(r.Header.Get("Authorization"), " "); ok && strings.EqualFold(scheme, "Bearer") {
		return token
	}
	if cookie, err := r.Cookie(sessionCookie); err == nil {
		return cookie.Value
	}
	return ""
}

// Caller returns what a request shows of who sent it.
func Caller(r *http.Request) (caller access.Caller) {
	if token := Token(r); token != "" {
		caller.Session = access.SessionID(token)
	}
	return caller
}

// SetToken gives a browser its session token or, with an empty one, takes it away.
func SetToken(w http.ResponseWriter, r *http.Request, token string) {
	cookie := &http.Cookie{
		Name: sessionCookie, Value: token, Path: "/", MaxAge: int(access.SessionLife / time.Second),
		HttpOnly: true, SameSite: http.SameSiteLaxMode,
		Secure: r.TLS != nil || strings.HasPrefix(r.Header.Get("Origin"), "https:"),
	}
	if token == "" {
		cookie.MaxAge = -1
	}
	http.SetCookie(w, cookie)
}
