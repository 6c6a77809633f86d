package app

import (
	"context"

	"storyhall/commands/listening"
	"storyhall/internal/progress"
	"storyhall/internal/signals"
	listeningviews "storyhall/projections/listening"
	"storyhall/readapi"
	"storyhall/web"
)

func (s *site) wireListening(context.Context) error {
	queries := readapi.Listening{Catalog: s.catalog, Signals: signals.New[string](s.saveProgress)}
	s.work(func(ctx context.Context) error { return queries.Signals.Run(ctx, s.logger) })

	listening.Routes(s.commands)
	queries.Routes(s.queries)
	web.MountListening(s.pages, queries)
	web.MountStatistics(s.pages)
	web.MountApp(s.pages)
	return nil
}

func (s *site) saveProgress(ctx context.Context, waiting []progress.Signal) error {
	position, err := listening.Flush(ctx, s.writer, waiting)
	if err == nil { // a read waits for the views, so that the signals are not let go before these show them
		listeningviews.Queues.Has(s.views.Reader(ctx, position), "")
	}
	return err
}
