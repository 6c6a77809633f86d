package access

import (
	"crypto/sha256"
	"net/http"
	"time"

	"storyhall/internal/ids"
	"storyhall/internal/problem"
)

// ErrSessionMoved ends a session whose token may have been stolen.
var ErrSessionMoved = problem.New(http.StatusUnauthorized, "session_moved", "This login was used from another device or region, so it has ended. Log in again.")

const (
	// SessionLife is how long a login lasts after it was made or renewed.
	SessionLife = 7 * 24 * time.Hour
	renewEvery  = 24 * time.Hour
)

// Caller is what a request shows of who sent it.
type Caller struct {
	Token   string
	Session string // empty without a token
	Device  string
	Region  Region
}

// Region is where an address is, as far as that is known.
type Region struct{ Country, Province string }

// SessionID returns the id of a token's session. It is a hash, and the token itself is kept nowhere.
func SessionID(token string) string {
	hash := sha256.Sum256([]byte(token))
	return ids.Digest(hash[:])
}

// Binding is where a token may be used. Each part is hashed with the token, so without that it tells nothing.
type Binding struct {
	Device   string `json:"device,omitempty"`
	Country  string `json:"country,omitempty"`
	Province string `json:"province,omitempty"`
}

// Binding returns what binds the caller's token to where they are now.
func (c Caller) Binding() Binding {
	return Binding{c.hash(c.Device), c.hash(c.Region.Country), c.hash(c.Region.Province)}
}

func (c Caller) hash(part string) string {
	if part == "" {
		return ""
	}
	return SessionID(c.Token + " " + part)
}

// holds takes a missing device id for another device, but an unknown region for the same one.
func (b Binding) holds(c Caller) bool {
	stays := func(bound, now string) bool { return bound == "" || now == "" || bound == c.hash(now) }
	return (b.Device == "" || b.Device == c.hash(c.Device)) && stays(b.Country, c.Region.Country) && stays(b.Province, c.Region.Province)
}

// Session is one login.
type Session struct {
	User    string
	Expires time.Time
	Binding Binding `json:",omitzero"`
	Moved   bool    `json:",omitempty"`
}

// Admit returns why the session does not vouch for the caller, or nil.
func (s Session) Admit(caller Caller, now time.Time) error {
	switch {
	case !now.Before(s.Expires):
		return ErrUnauthenticated
	case s.Moved || !s.Binding.holds(caller):
		return ErrSessionMoved
	}
	return nil
}

// Due reports whether a use of the session now should renew it.
func (s Session) Due(now time.Time) bool { return s.Expires.Sub(now) <= SessionLife-renewEvery }
