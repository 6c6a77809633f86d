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
	"storyhall/sagas"
	"storyhall/web"
)

// IdentityFlags are the settings of accounts and logins.
type IdentityFlags struct {
	AdminPassword string `placeholder:"PASSWORD" help:"On a site with no administrator, create the user admin with this password. Prefer the variable to the flag."`

	WayFlags   `embed:""`
	GuardFlags `embed:""`
}

func (s *site) wireIdentity(context.Context) error {
	if s.AdminPassword != "" && utf8.RuneCountInString(s.AdminPassword) < 8 {
		return errors.New("STORYHALL_ADMIN_PASSWORD needs at least 8 characters")
	}
	limits, err := s.guard()
	if err != nil {
		return err
	}
	s.accounts = identity.Accounts{Writer: s.writer, Hasher: password.NewHasher(s.feed.Head.Get), Limits: limits, Media: s.media}
	entrance, err := s.openWays()
	if err != nil {
		return err
	}
	entrance.Limits, entrance.Limited = limits, s.RateLimits == "on"
	upkeep := identity.NewUpkeep(s.writer)
	s.queries.Sessions = upkeep
	s.work(upkeep.Run)
	s.work(s.forgetTheErased)
	sagas.HandleErasure(s.effects, s.media)

	identity.Routes(s.commands, s.accounts)
	readapi.IdentityRoutes(s.queries)
	entrance.Routes(s.queries)
	web.MountIdentity(s.pages, entrance)
	return s.writeOperatorKey()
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
