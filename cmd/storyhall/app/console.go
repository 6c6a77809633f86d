package app

import (
	"context"
	"maps"
	"slices"

	"storyhall/commands/console"
	sitecommands "storyhall/commands/site"
	"storyhall/projections/history"
	"storyhall/readapi"
	"storyhall/web"
)

// oversight is what the areas have declared for the operator.
type oversight struct {
	conditions []condition
	trials     map[string]console.Trial
}

// wireConsole comes after the areas, whose providers it lists.
func (s *site) wireConsole(context.Context) error {
	index := &history.Index{Feed: s.feed, Store: s.viewStore, Logger: s.logger}
	s.views.Attach(index)
	s.work(index.Run)
	s.queries.NoteTaking = s.noteTaking
	s.wireSchedules()
	s.wireTrials()

	queries := readapi.Console{
		API: s.queries, Index: index, Providers: slices.Sorted(maps.Keys(s.trials)), NoteRebuild: s.noteRebuild,
		Heralded: s.mail != nil || s.AlertWebhook != "",
	}
	sitecommands.Routes(s.commands)
	console.Console{Media: s.media, Trials: s.trials}.Routes(s.commands)
	queries.Routes()
	web.MountConsole(s.pages, queries)
	return s.wireAlerts()
}

// noteRebuild lets a rebuild go ahead even if nothing can be written, as that may be what it is to mend.
func (s *site) noteRebuild(ctx context.Context, by string, projections []string) {
	if _, err := console.NoteRebuild.Send(ctx, s.writer, console.Rebuild{By: by, Projections: projections}); err != nil {
		s.logger.Warn("a rebuild could not be recorded", "by", by, "error", err)
	}
}

// noteTaking lets a backup or an audit go ahead even if nothing can be written, as they are then needed most.
func (s *site) noteTaking(ctx context.Context, by, path string) {
	if _, err := console.NoteTaking.Send(ctx, s.writer, console.Taking{By: by, Path: path}); err != nil {
		s.logger.Warn("a backup, export or audit could not be recorded", "by", by, "path", path, "error", err)
	}
}
