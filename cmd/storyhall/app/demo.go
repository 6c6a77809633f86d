package app

import (
	"cmp"
	"context"
	"fmt"
	"net"

	"storyhall/cmd/storyhall/demo"
	"storyhall/commands"
	"storyhall/commands/identity"
	"storyhall/internal/settings"
	"storyhall/web"
)

// open starts to serve. Until a new site has its administrator, requests wait in the listener's queue.
func (s *site) open(ctx context.Context, listener net.Listener) error {
	shut, letIn := context.WithCancel(ctx)
	defer letIn()
	s.start(func(ctx context.Context) error {
		<-shut.Done()
		return s.serveHTTP(ctx, listener)
	})
	return s.onceLeading(ctx, func(ctx context.Context) error { return s.firstRun(ctx, letIn) })
}

// firstRun gives a new site its administrator, and a new demo its samples, which come in through the API.
func (s *site) firstRun(ctx context.Context, letIn func()) error {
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
	s.filling.Store(true)
	defer s.filling.Store(false)
	letIn()
	return demo.Fill(context.WithoutCancel(ctx), s.url, s.AdminPassword) // no later start would add the rest
}

func (s *site) wireDemo(context.Context) error {
	if s.Demo {
		web.MountDemo(s.pages, cmp.Or(s.AdminPassword, settings.DemoPassword) == settings.DemoPassword)
	}
	return nil
}
