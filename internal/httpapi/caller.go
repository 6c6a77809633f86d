package httpapi

import (
	"context"
	"errors"
	"net/http"
	"strings"
	"time"

	"storyhall/internal/access"
)

// DeviceHeader carries the id of the device that a token was issued to.
const DeviceHeader = "Storyhall-Device"

const (
	sessionCookie = "storyhall_session"
	// cookieLife is the longest that browsers allow. The session itself says when it ends, and renews with use.
	cookieLife = 400 * 24 * time.Hour
)

type regionKey struct{}

// Token returns the session token that a request carries, in its Authorization header or else in its cookie.
func Token(r *http.Request) string {
	if sent := r.Header["Authorization"]; sent != nil {
		if scheme, token, ok := strings.Cut(sent[0], " "); ok && strings.EqualFold(scheme, "Bearer") {
			return token
		}
	}
	if cookie, err := r.Cookie(sessionCookie); err == nil {
		return cookie.Value
	}
	return ""
}

// Caller returns what a request shows of who sent it.
func Caller(r *http.Request) access.Caller {
	if token := Token(r); token != "" {
		return CallerWith(r, token)
	}
	return access.Caller{}
}

// CallerWith returns what a request would show if it carried a token.
func CallerWith(r *http.Request, token string) access.Caller {
	caller := access.Caller{Token: token, Session: access.SessionID(token)}
	if device := r.Header[DeviceHeader]; device != nil {
		caller.Device = device[0]
	}
	caller.Region, _ = r.Context().Value(regionKey{}).(access.Region)
	return caller
}

// Sessions makes the changes that the mere use of a session calls for.
type Sessions interface {
	Renew(session string)
	EndMoved(ctx context.Context, session string)
}

// Authenticated takes note of what came of looking a caller up.
func (a *API) Authenticated(r *http.Request, caller access.Caller, actor access.Actor, err error) {
	switch {
	case a.Sessions == nil:
	case actor.RenewalDue:
		a.Sessions.Renew(caller.Session)
	case err != nil && errors.Is(err, access.ErrSessionMoved):
		a.Sessions.EndMoved(r.Context(), caller.Session)
	}
}

// SetToken gives a browser its session token or, with an empty one, takes it away.
func SetToken(w http.ResponseWriter, r *http.Request, token string) {
	SetCookie(w, r, sessionCookie, token, cookieLife)
}

// SetCookie gives a browser a cookie that no script can read or, with no value, takes it away.
func SetCookie(w http.ResponseWriter, r *http.Request, name, value string, life time.Duration) {
	cookie := &http.Cookie{
		Name: name, Value: value, Path: "/", MaxAge: int(life / time.Second), HttpOnly: true, SameSite: http.SameSiteLaxMode,
		Secure: r.TLS != nil || strings.HasPrefix(r.Header.Get("Origin"), "https:"),
	}
	if value == "" {
		cookie.MaxAge = -1
	}
	http.SetCookie(w, cookie)
}
