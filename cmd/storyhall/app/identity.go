package app

import (
	"context"
	"errors"
	"fmt"
	"unicode/utf8"

	"storyhall/commands"
	"storyhall/commands/identity"
	"storyhall/internal/password"
	"storyhall/readapi"
	"storyhall/web"
)

// IdentityFlags are the settings of accounts and logins.
type IdentityFlags struct {
	AdminPassword string `placeholder:"PASSWORD" help:"On a site with no administrator, create the user admin with this password. Prefer the variable to the flag."`
	RateLimits    string `enum:"on,off" default:"on" help:"Turn rate limits and captchas off, for load tests."`
}

func (s *site) wireIdentity(context.Context) error {
	if s.AdminPassword != "" && utf8.RuneCountInString(s.AdminPassword) < 8 {
		return errors.New("STORYHALL_ADMIN_PASSWORD needs at least 8 characters")
	}
	s.accounts = identity.Accounts{Writer: s.writer, Hasher: password.NewHasher()}
	identity.Routes(s.commands, s.accounts)
	readapi.IdentityRoutes(s.queries)
	web.MountIdentity(s.pages)
	return nil
}

// ensureAdministrator gives a site with no administrator a way to its first.
func (s *site) ensureAdministrator(ctx context.Context) error {
	if has, err := commands.Ask(s.writer, identity.HasAdministrator); has || err != nil {
		return err
	}
	token := identity.SetUpToken(s.vault)
	if s.AdminPassword == "" {
		fmt.Fprintf(s.Stdout, "Create the administrator at %s/setup#%s\n", s.url, token)
		return nil
	}
	admin := identity.SignUp{Username: "admin", Password: commands.Credential(s.AdminPassword)}
	setUp, err := s.accounts.SetUp(ctx, identity.SetUp{SignUp: admin, Token: commands.Credential(token)})
	if err == nil {
		_, err = commands.Ask(s.writer, setUp)
	}
	if err != nil {
		return fmt.Errorf("create the user admin: %w", err)
	}
	return nil
}
