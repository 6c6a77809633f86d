// Package identity decides about accounts, roles and sessions.
package identity

import (
	"context"
	"net/http"
	"strings"

	"golang.org/x/text/cases"
	"golang.org/x/text/unicode/norm"

	"storyhall/commands"
	"storyhall/events"
	"storyhall/internal/access"
	"storyhall/internal/ids"
	"storyhall/internal/password"
	"storyhall/internal/problem"
	"storyhall/internal/store"
	"storyhall/internal/vault"
)

// The refusals about accounts.
var (
	ErrUsernameTaken = problem.New(http.StatusConflict, "username_taken", "Somebody has that username.")
	ErrNoSuchUser    = problem.New(http.StatusNotFound, "no_such_user", "There is no such user.")
)

// User is an account.
type User struct {
	PasswordHash vault.Sealed[string]
	Roles        []access.Role
}

var (
	// Users holds the accounts.
	Users     = store.NewDocs[User](commands.Schema, "user")
	usernames = store.NewDocs[string](commands.Schema, "username") // digest → user
)

func init() {
	commands.Fold(func(s *commands.State, e *events.Event, d events.UserSignedUp) {
		Users.Put(s, e.Subject, User{PasswordHash: d.PasswordHash})
		if username := d.Username.Open(s); username != "" {
			usernames.Put(s, usernameDigest(s.Keyring, username), e.Subject)
		}
	})
}

// usernameDigest is the same for names that differ only in case or width.
func usernameDigest(k vault.Keyring, username string) string {
	return k.Signer("username").Digest(cases.Fold().String(norm.NFKC.String(strings.TrimSpace(username))))
}

// Accounts does the slow part of signing up and logging in.
type Accounts struct {
	Writer *commands.Writer
	Hasher *password.Hasher
}

// SignUp asks for an account.
type SignUp struct {
	Username string              `json:"username" minLength:"2" maxLength:"64" pattern:"^[\\p{L}\\p{M}\\p{N}_.@+-]+$" patternDescription:"letters, digits and _ . @ + -"`
	Password commands.Credential `json:"password" minLength:"8" maxLength:"256"`
}

// SignUp hashes the password and makes the person's key, and returns the decision that creates the account.
func (a Accounts) SignUp(ctx context.Context, c SignUp) (commands.Decision[commands.Created], error) {
	hash, err := a.Hasher.Hash(ctx, string(c.Password))
	if err != nil {
		return nil, err
	}
	id := ids.New(a.Writer.Now())
	taken, err := commands.Ask(a.Writer, func(tx *commands.Tx) (bool, error) { return isTaken(tx, c.Username), nil })
	if err == nil && !taken { // a refusal should leave no key behind, but may be a repeat that has an answer
		err = a.Writer.Vault.Enrol(ctx, id)
	}
	return func(tx *commands.Tx) (commands.Created, error) {
		if taken || isTaken(tx, c.Username) {
			return commands.Created{}, ErrUsernameTaken
		}
		tx.Actor = access.Actor{ID: id}
		tx.Emit(id, events.UserSignedUp{Username: vault.Seal(tx, id, c.Username), PasswordHash: vault.Seal(tx, id, hash)})
		return commands.Created{ID: id}, nil
	}, err
}

func isTaken(tx *commands.Tx, username string) bool {
	return usernames.Has(tx, usernameDigest(tx.Keyring, username))
}
