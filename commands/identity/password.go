package identity

import (
	"net/http"

	"storyhall/commands"
	"storyhall/events"
	"storyhall/internal/limit"
	"storyhall/internal/password"
	"storyhall/internal/person"
	"storyhall/internal/problem"
	"storyhall/internal/vault"
)

// The refusals about passwords. A login is not told which of the two was wrong.
var (
	ErrWrongCredentials = problem.New(http.StatusUnauthorized, "wrong_credentials", "The username or the password is wrong.")
	ErrWrongPassword    = problem.New(http.StatusForbidden, "wrong_password", "That is not your password.")
	ErrLogInAgain       = problem.New(http.StatusForbidden, "login_again", "To be sure that it is you, log in again first.")
	ErrUsernameNeeded   = problem.New(http.StatusUnprocessableEntity, "username_needed", "Choose a username to go with the password.")
)

// Passwords is the way in by a password.
type Passwords struct {
	Hasher *password.Hasher
	Limits *limit.Limiter
}

// Prove implements Way. It does the same work, and counts the same failures, whether or not there is such an account.
func (p Passwords) Prove(r *commands.Request, c Credentials, _ Purpose) (Proof, error) {
	if c.Username == "" || c.Password == "" {
		return Proof{}, problem.ErrInvalid.Withf("Give a username and a password.")
	}
	proof := Proof{Way: person.Password, Handle: events.Handle{ID: c.Username}}
	_, name, err := person.Recipient(c.Username)
	if err != nil {
		name = person.FoldUsername(c.Username)
	}
	matches, err := p.matches(r, name, c.Password, func(tx *commands.Tx) vault.Sealed[string] {
		proof.passwordHash = Users.Get(tx, tables.Named(tx, c.Username)).PasswordHash
		return proof.passwordHash
	})
	if err == nil && !matches {
		err = ErrWrongCredentials
	}
	return proof, err
}

// matches tries a password, as far as the limits on failures allow.
func (p Passwords) matches(r *commands.Request, name string, typed commands.Credential, hashOf func(*commands.Tx) vault.Sealed[string]) (bool, error) {
	if err := p.Limits.Check(r.HTTP, limit.FailedLogins, name); err != nil {
		return false, err
	}
	var hash vault.Sealed[string]
	if err := r.Read(func(tx *commands.Tx) error { hash = hashOf(tx); return nil }); err != nil {
		return false, err
	}
	switch matches, err := p.Hasher.Matches(r.Context(), string(typed), hash.Open(r)); {
	case err != nil:
		return false, err
	case matches: // guesses that were sent all at once must not all be answered
		return true, p.Limits.Check(r.HTTP, limit.FailedLogins, name)
	}
	return false, p.Limits.Count(r.HTTP, limit.FailedLogins, name, 1)
}

// strictness says what confirms a change. An account that has no password always confirms with a fresh login.
type strictness bool

const passwordAlone, passwordOrFreshLogin strictness = true, false

// confirm makes sure that a grave change comes from the person, not from whoever found their session open.
// The result guards a decision. It refuses only there, so that the repeat of a request still gets its first answer.
func (a Accounts) confirm(r *commands.Request, typed commands.Credential, strict strictness) (guard func(func(*commands.Tx) error) commands.Decision[commands.Done], err error) {
	var user string
	var hash vault.Sealed[string]
	var confirmed bool
	err = r.Read(func(tx *commands.Tx) error {
		user, hash = tx.Actor.ID, Users.Get(tx, tx.Actor.ID).PasswordHash
		confirmed = tables.Sessions.Get(tx, tx.Actor.Session).Fresh(tx.Now)
		return nil
	})
	refusal := ErrLogInAgain
	if err == nil && hash != "" && (typed != "" || strict == passwordAlone) {
		refusal = ErrWrongPassword
		confirmed, err = Passwords{a.Hasher, a.Limits}.matches(r, user, typed, func(*commands.Tx) vault.Sealed[string] { return hash })
	}
	return func(decide func(*commands.Tx) error) commands.Decision[commands.Done] {
		return perform(func(tx *commands.Tx) error {
			if !confirmed {
				return refusal
			}
			return decide(tx)
		})
	}, err
}

// NewPassword is a password to set.
type NewPassword struct {
	NewPassword commands.Credential `json:"new_password" minLength:"8" maxLength:"256"`
	Username    string              `json:"username,omitempty" minLength:"2" maxLength:"64" pattern:"^[\\p{L}\\p{M}\\p{N}_.@+-]+$" patternDescription:"letters, digits and _ . @ + -" doc:"For an account that has none"`
}

// ChangePassword sets the caller's password.
type ChangePassword struct {
	Confirmation
	NewPassword
}

func (a Accounts) changePassword(r *commands.Request, c ChangePassword) (commands.Decision[commands.Done], error) {
	confirmed, err := a.confirm(r, c.Password, passwordAlone)
	if err != nil {
		return nil, err
	}
	hash, err := a.Hasher.Hash(r.Context(), string(c.NewPassword.NewPassword))
	return confirmed(func(tx *commands.Tx) error { return SetPassword(tx, c.Username, hash) }), err
}

// SetPassword gives the actor a new password, and a username if they have none. It ends their other sessions.
func SetPassword(tx *commands.Tx, username, hash string) error {
	user := tx.Actor.ID
	changed := events.PasswordChanged{PasswordHash: vault.Seal(tx, user, hash)}
	switch p := Users.Get(tx, user); {
	case p.Username != "":
	case username != "" && isTaken(tx, username):
		return ErrUsernameTaken
	case username != "":
		changed.Username = vault.Seal(tx, user, username)
	default:
		return ErrUsernameNeeded
	}
	tx.Emit(user, changed)
	return EndOtherSessions(tx, struct{}{})
}
