package app

import (
	"cmp"
	"context"
	"fmt"

	"storyhall/cmd/storyhall/demo"
	"storyhall/commands"
	"storyhall/commands/identity"
	"storyhall/internal/settings"
	"storyhall/web"
)

// firstRun gives a new site its administrator, and a new demo its samples.
func (s *site) firstRun(ctx context.Context) error {
	if !s.Demo {
		return s.ensureAdministrator(ctx)
	}
	fmt.Fprintf(s.Stdout, "This is a demo. Log in as listener, creator or moderator, with the password %s\n", settings.DemoPassword)
	if filled, err := commands.Ask(s.writer, identity.HasAdministrator); filled || err != nil {
		return err
	}
	s.AdminPassword = cmp.Or(s.AdminPassword, settings.DemoPassword)
	if err := s.ensureAdministrator(ctx); err != nil {
		return err
	}
	return demo.Fill(ctx, s.url, s.AdminPassword)
}

func (s *site) wireDemo(context.Context) error {
	if s.Demo {
		web.MountDemo(s.pages)
	}
	return nil
}
