// Package identity decides about accounts, their ways in, their sessions and their end.
package identity

import (
	"context"
	"net/http"

	"storyhall/commands"
	"storyhall/events"
	"storyhall/internal/access"
	"storyhall/internal/ids"
	"storyhall/internal/limit"
	"storyhall/internal/media"
	"storyhall/internal/password"
	"storyhall/internal/person"
	"storyhall/internal/problem"
	"storyhall/internal/vault"
)

// The refusals about accounts.
var (
	ErrUsernameTaken = problem.New(http.StatusConflict, "username_taken", "Somebody has that username.")
	ErrNoSuchUser    = person.ErrNoSuchUser
)

var (
	tables = person.NewTables(commands.Schema)
	// Users holds the accounts. An erased person has none.
	Users = tables.Users
)

func init() {
	commands.Fold(func(s *commands.State, e *events.Event, d events.PersonChange) {
		if assigned, ok := d.(events.RolesAssigned); ok {
			*administrators.Edit(s, events.Site) += administers(assigned.Roles) - administers(Users.Get(s, e.Subject).Roles)
		}
		tables.Apply(s, e)
	})
}

// Accounts does the slow part of signing up and logging in.
type Accounts struct {
	Writer *commands.Writer
	Hasher *password.Hasher
	Limits *limit.Limiter
	Media  *media.Library
	// Ways holds the ways in that the site offers, by the name that a login gives.
	Ways map[string]Way
}

// SignUp asks for an account.
type SignUp struct {
	Username string              `json:"username" minLength:"2" maxLength:"64" pattern:"^[\\p{L}\\p{M}\\p{N}_.@+-]+$" patternDescription:"letters, digits and _ . @ + -"`
	Password commands.Credential `json:"password" minLength:"8" maxLength:"256"`
	language string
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
		tx.Emit(id, events.UserSignedUp{Username: vault.Seal(tx, id, c.Username), PasswordHash: vault.Seal(tx, id, hash), Language: c.language})
		return commands.Created{ID: id}, nil
	}, err
}

func isTaken(tx *commands.Tx, username string) bool {
	return tables.Owner(tx, person.Password, events.Handle{ID: username}) != ""
}

// OneUser names a user in the path.
type OneUser struct {
	ID string `path:"id" json:"-"`
}

// perform adapts a decision that has no answer to a preparation's result.
func perform(decide func(*commands.Tx) error) commands.Decision[commands.Done] {
	return func(tx *commands.Tx) (commands.Done, error) { return commands.Done{}, decide(tx) }
}
