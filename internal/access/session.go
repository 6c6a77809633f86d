package access

import (
	"crypto/sha256"
	"time"

	"storyhall/internal/ids"
)

// SessionLife is how long a login lasts.
const SessionLife = 7 * 24 * time.Hour

// Caller is what a request shows of who sent it.
type Caller struct {
	Session string // empty without a token
}

// SessionID returns the id of a token's session. It is a hash, and the token itself is kept nowhere.
func SessionID(token string) string {
	hash := sha256.Sum256([]byte(token))
	return ids.Digest(hash[:])
}

// Session is one login.
type Session struct {
	User    string
	Expires time.Time
}

// Admit returns why the session does not vouch for the caller, or nil.
func (s Session) Admit(_ Caller, now time.Time) error {
	if !now.Before(s.Expires) {
		return ErrUnauthenticated
	}
	return nil
}
