package identity

import (
	"cmp"
	"crypto/rand"
	"errors"
	"net/http"

	"storyhall/commands"
	"storyhall/commands/site"
	"storyhall/internal/httpapi"
	"storyhall/internal/problem"
	"storyhall/internal/signin"
)

// The refusals about providers.
var (
	ErrProviderRefused = problem.New(http.StatusUnauthorized, "provider_refused", "That login was refused, or is too old. Start again.")
	ErrProviderDown    = problem.New(http.StatusServiceUnavailable, "login_provider_down", "That way in is not working just now. Try later, or another way.")
)

const tripCookie = "storyhall_trip"

// providerWay is a way in through an outside provider.
type providerWay struct {
	name     string
	provider signin.Provider
	// exchanged keeps what a code was exchanged for, as the provider won't say twice and a second factor may be owed.
	exchanged oneTimes
}

// Through returns the way in through a provider.
func Through(name string, provider signin.Provider) Way {
	return providerWay{name, provider, newOneTimes()}
}

// tripClaims are in a cookie while the browser is at the provider's. The state is a digest of that cookie, so a code
// that somebody else's browser obtained is worthless in this one.
type tripClaims struct {
	Way, ReturnTo, Session, Nonce string
	Purpose                       Purpose
	Expires                       int64
}

func (c tripClaims) trip(r *commands.Request, cookie string) signin.Trip {
	return signin.Trip{
		ReturnTo: c.ReturnTo, State: r.Signer("trip state").Digest(cookie), Silent: c.Purpose == ToPay,
		Verifier: r.Signer("trip verifier").Digest(cookie) + r.Signer("trip verifier").Digest(c.Nonce),
	}
}

// StartTrip asks where to send a browser.
type StartTrip struct {
	Way     string  `json:"way" enum:"wechat,wechat_web,qq,weibo,oidc"`
	Purpose Purpose `json:"purpose,omitempty" enum:"login,link,openid" doc:"Whether the code will go to POST /sessions, which is the default, /me/ways or /me/openid"`
}

// Address is where to go on.
type Address struct {
	URL string `json:"url"`
}

func (a Accounts) startTrip(r *commands.Request, c StartTrip) (commands.Decision[Address], error) {
	way, _ := a.Ways[c.Way].(providerWay)
	provider, ok := way.provider.(signin.WebProvider)
	if !ok {
		return nil, ErrWayClosed
	}
	claims := tripClaims{Way: c.Way, Purpose: cmp.Or(c.Purpose, ToLogIn), Nonce: rand.Text(), Expires: r.Writer.Now().Add(proofLife).Unix()}
	claims.Session = httpapi.Caller(r.HTTP).Session
	if err := r.Read(func(tx *commands.Tx) error { claims.ReturnTo = origin(tx, r.HTTP) + "/login/" + c.Way; return nil }); err != nil {
		return nil, err
	}
	cookie, err := r.Signer("trip").Sign(claims)
	if err != nil {
		return nil, err
	}
	page, err := provider.Page(r.Context(), claims.trip(r, cookie))
	if err != nil {
		return nil, providerFailed(r, c.Way, err)
	}
	r.Accepted = func(w http.ResponseWriter) { httpapi.SetCookie(w, r.HTTP, tripCookie, cookie, proofLife) }
	return func(*commands.Tx) (Address, error) { return Address{page}, nil }, nil
}

// returning returns the trip that a request has come back from, if it began one to this provider for this purpose.
func (w providerWay) returning(r *commands.Request, state string, purpose Purpose) (signin.Trip, bool) {
	var claims tripClaims
	cookie, err := r.HTTP.Cookie(tripCookie)
	if err != nil || !r.Signer("trip").Verify(cookie.Value, &claims) || !r.Signer("trip state").Check(cookie.Value, state) {
		return signin.Trip{}, false
	}
	return claims.trip(r, cookie.Value), claims.Way == w.name && claims.Purpose == purpose &&
		claims.Session == httpapi.Caller(r.HTTP).Session && r.Writer.Now().Unix() < claims.Expires
}

// Prove implements Way.
func (w providerWay) Prove(r *commands.Request, c Credentials, purpose Purpose) (Proof, error) {
	trip, began := w.returning(r, string(c.State), purpose)
	if _, web := w.provider.(signin.WebProvider); web && !began || c.Code == "" {
		return Proof{}, ErrProviderRefused
	}
	id := r.Signer("provider code").Digest(trip.State + " " + string(c.Code))
	if _, known := w.exchanged.GetIfPresent(id); !known {
		handle, err := w.provider.Identify(r.Context(), string(c.Code), trip)
		if errors.Is(err, signin.ErrRefused) {
			return Proof{}, ErrProviderRefused
		} else if err != nil {
			return Proof{}, providerFailed(r, w.name, err)
		}
		w.exchanged.keep(r, id, "", Proof{Way: w.name, Handle: handle})
	}
	proof, ok := w.exchanged.spend(r, id, "")
	if !ok {
		return Proof{}, ErrProviderRefused
	}
	return proof, nil
}

func providerFailed(r *commands.Request, way string, err error) error {
	if r.Context().Err() == nil {
		r.Writer.Logger.Error("a way in is failing", "way", way, "error", err)
	}
	return ErrProviderDown
}

// origin returns the start of the site's absolute addresses: its public URL or, without one, where the caller is.
func origin(tx *commands.Tx, r *http.Request) string {
	return cmp.Or(site.Settings(tx).PublicURL, r.Header.Get("Origin"), "http://"+r.Host)
}
