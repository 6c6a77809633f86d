package app

import (
	"context"
	"time"

	"golang.org/x/sync/errgroup"

	"storyhall/commands"
	"storyhall/commands/identity"
	"storyhall/events"
	"storyhall/internal/vault"
	"storyhall/projections"
	"storyhall/sagas"
)

const (
	appendPatience = 5 * time.Second
	viewPatience   = 3 * time.Second
)

func (s *site) openCore(ctx context.Context) error {
	if err := s.newNode(); err != nil {
		return err
	}
	return s.patiently(ctx, s.readCore)
}

func (s *site) readCore(ctx context.Context) error {
	// Before the vault makes a secret for what looks like a new site.
	if err := commands.Fits(ctx, s.stateStore, s.log); err != nil {
		return err
	}
	last, err := s.log.Last(ctx)
	if err != nil {
		return err
	}
	if s.vault, err = vault.Open(ctx, s.keys, last.Commit == 0); err != nil {
		return err
	}
	s.feed = &events.Feed{Log: s.log}
	s.views, err = projections.Open(ctx, projections.Config{
		Feed: s.feed, Store: s.viewStore, Vault: s.vault, Logger: s.logger, Patience: viewPatience, CacheBytes: s.CacheMB << 20,
		Defers: s.defers, Traces: s.traces,
	})
	if err != nil {
		return err
	}
	s.writer, err = commands.Open(ctx, commands.Config{
		Feed: s.feed, Store: s.stateStore, Vault: s.vault, Sagas: sagas.All, Logger: s.logger, Demo: s.Demo, Now: s.Now,
		Authenticate: identity.Authenticate, Room: s.room, Patience: appendPatience, Traces: s.traces,
	})
	if err != nil {
		return err
	}
	s.effects = &sagas.Effects{Writer: s.writer, FirstPause: s.FirstRetry}
	return s.openMedia(ctx)
}

func (s *site) writeAlone(ctx context.Context) error {
	s.start(s.views.Run)
	leading := make(chan struct{})
	s.start(func(ctx context.Context) error { return s.writer.Lead(ctx, func() { close(leading) }) })
	select {
	case <-leading:
	case <-ctx.Done():
		return ctx.Err()
	}
	s.start(s.effects.Run)
	return nil
}

func (s *site) startCore(ctx context.Context) error {
	begin := s.writeAlone
	if s.node != nil {
		begin = s.joinCluster
	}
	if err := begin(ctx); err != nil {
		return err
	}
	s.start(func(ctx context.Context) error {
		group, ctx := errgroup.WithContext(ctx)
		for _, work := range s.workers {
			group.Go(func() error { return work(ctx) })
		}
		return group.Wait()
	})
	return nil
}

// work has run go on for as long as the node does.
func (s *site) work(run func(context.Context) error) { s.workers = append(s.workers, run) }
