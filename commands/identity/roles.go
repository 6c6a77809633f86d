package identity

import (
	"context"
	"net/http"
	"slices"

	"storyhall/commands"
	"storyhall/events"
	"storyhall/internal/access"
	"storyhall/internal/problem"
	"storyhall/internal/store"
	"storyhall/internal/vault"
)

// The refusals about roles.
var (
	ErrLastAdministrator = problem.New(http.StatusConflict, "last_administrator", "A site needs at least one administrator.")
	ErrSetUp             = problem.New(http.StatusForbidden, "setup_closed", "This link is wrong, or the site already has an administrator.")
)

var administrators = store.NewDocs[int](commands.Schema, "administrators") // how many, under events.Site

func administers(roles []access.Role) int {
	if slices.Contains(roles, access.Administrator) {
		return 1
	}
	return 0
}

// HasAdministrator reports whether the site has been set up.
func HasAdministrator(tx *commands.Tx) (bool, error) {
	return administrators.Get(tx, events.Site) > 0, nil
}

// AssignRoles replaces a user's roles.
type AssignRoles struct {
	ID    string        `path:"id" json:"-"`
	Roles []access.Role `json:"roles" enum:"listener,creator,moderator,administrator" maxItems:"4"`
}

// Assign decides AssignRoles.
func Assign(tx *commands.Tx, c AssignRoles) error {
	user, found := Users.Find(tx, c.ID)
	roles := slices.Compact(slices.Sorted(slices.Values(c.Roles)))
	roles = slices.DeleteFunc(roles, func(role access.Role) bool { return role == access.Listener })
	switch {
	case !found:
		return ErrNoSuchUser
	case slices.Equal(roles, user.Roles):
		return nil
	case administers(roles) < administers(user.Roles) && administrators.Get(tx, events.Site) == 1:
		return ErrLastAdministrator
	}
	tx.Emit(c.ID, events.RolesAssigned{Roles: roles})
	return nil
}

// SetUp creates the first administrator.
type SetUp struct {
	SignUp
	Token commands.Credential `json:"token" maxLength:"64" doc:"From the link that the server printed"`
}

// SetUpToken returns the secret part of the link that creates the first administrator.
func SetUpToken(v *vault.Vault) string { return v.Signer("setup").Digest("") }

// SetUp returns the decision that creates the first administrator.
func (a Accounts) SetUp(ctx context.Context, c SetUp) (commands.Decision[commands.Created], error) {
	if !a.Writer.Vault.Signer("setup").Check("", string(c.Token)) {
		return nil, ErrSetUp
	}
	signUp, err := a.SignUp(ctx, c.SignUp)
	return func(tx *commands.Tx) (commands.Created, error) {
		if administrators.Get(tx, events.Site) > 0 {
			return commands.Created{}, ErrSetUp
		}
		user, err := signUp(tx)
		if err != nil {
			return user, err
		}
		return user, Assign(tx, AssignRoles{user.ID, []access.Role{access.Administrator}})
	}, err
}
