package app

import (
	"context"

	"storyhall/commands/feeds"
	"storyhall/commands/imports"
	"storyhall/internal/client"
	"storyhall/internal/fetch"
	"storyhall/internal/geo"
	"storyhall/internal/importer"
	"storyhall/internal/signals"
	"storyhall/internal/tally"
	"storyhall/readapi"
	"storyhall/web"
)

// FeedFlags are the settings of imports and podcast feeds.
type FeedFlags struct {
	FetchPrivate bool `help:"Let imports in the studio fetch from private and loopback addresses. Every creator can then reach what this server can."`
}

func (s *site) wireFeeds(context.Context) error {
	outside := fetch.New(fetch.Public)
	if s.FetchPrivate {
		outside = fetch.New(fetch.Anywhere)
	}
	hits := signals.New[string](func(ctx context.Context, hits []tally.Hit) error {
		totals, err := tally.Add(ctx, s.viewStore, hits)
		if err == nil {
			_, err = feeds.Downloads.Send(ctx, s.writer, totals)
		}
		return err
	})
	s.work(func(ctx context.Context) error { return hits.Run(ctx, s.logger) })

	feeds.Routes(s.commands)
	imports.Routes(s.commands, imports.Supplier{Media: s.media, Fetch: outside})
	readapi.FileOrderRoute(s.queries)
	readapi.Sources{Fetch: outside}.Routes(s.queries)
	readapi.Podcasts{Catalog: s.catalog, Hits: hits, Logger: s.logger}.Routes(s.queries)
	web.MountFeeds(s.pages, s.catalog)
	return nil
}

// Import is the import command.
type Import struct {
	client.Client
	Sources  []string `arg:"" name:"source" help:"A folder or a ZIP of one; an RSS, JSON Lines or CSV file; or such a file's URL."`
	Lang     string   `placeholder:"zh" help:"The language of albums that name none. It also picks the charset of old audio tags."`
	Link     bool     `help:"Leave audio that has a URL where it is, and fetch nothing that the source names."`
	Publish  bool     `help:"Send the albums to review, rather than leave them as drafts."`
	Encoding string   `placeholder:"gbk" help:"The charset of a file that is not UTF-8."`

	Venues      bool       `help:"The sources are JSON Lines or CSV files of venues."`
	Coordinates geo.System `enum:"wgs84,gcj02" default:"wgs84" help:"What venues' lat and lon are measured in: wgs84, or the gcj02 of Chinese maps."`
}

// Run runs the command.
func (c Import) Run(ctx context.Context, env Env) error {
	job := importer.Job{Site: c.Client, Lang: c.Lang, Encoding: c.Encoding, Link: c.Link, Publish: c.Publish, Report: env.Stdout, Bar: env.Stderr}
	if c.Venues {
		return job.RunVenues(ctx, c.Sources, c.Coordinates)
	}
	return job.Run(ctx, c.Sources)
}
