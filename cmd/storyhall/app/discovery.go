package app

import (
	"context"
	"errors"
	"net/url"
	"slices"
	"strings"

	"storyhall/commands/discovery"
	"storyhall/internal/searches"
	"storyhall/internal/signals"
	discoveryviews "storyhall/projections/discovery"
	"storyhall/projections/search"
	"storyhall/readapi"
	"storyhall/web"
)

// SearchFlags say where the search index is.
type SearchFlags struct {
	Meilisearch    string `placeholder:"URL" help:"Keep the search index on this Meilisearch, and not in memory."`
	MeilisearchKey string `placeholder:"KEY" help:"Its API key. Prefer the variable to the flag."`
}

func (s *site) wireDiscovery(context.Context) error {
	if u, err := url.Parse(s.Meilisearch); s.Meilisearch != "" && (err != nil || u.Host == "" || u.Scheme != "http" && u.Scheme != "https") {
		return errors.New("--meilisearch must look like http://host:7700")
	}
	queries := readapi.Discovery{Words: s.searchIndex(discoveryviews.Albums("search", true)), Searches: signals.New[string](s.saveSearches)}
	if queries.Shelves = queries.Words; s.Meilisearch != "" { // the home page and the charts must outlast that server
		queries.Shelves = search.Follow(s.views, discoveryviews.Albums("shelves", false), new(search.Memory))
		s.work(queries.Shelves.Run)
	}
	s.work(func(ctx context.Context) error { return queries.Searches.Run(ctx, s.logger) })

	discovery.Routes(s.commands)
	queries.Routes(s.queries)
	web.MountDiscovery(s.pages, queries)
	return nil
}

// searchIndex keeps an index of one kind of document, wherever the site keeps those.
func (s *site) searchIndex(source search.Source) *search.Follower {
	var index search.Index = new(search.Memory)
	if s.Meilisearch != "" {
		// The name is the same on each node of this site, and on no other site.
		name := "storyhall-" + source.Name + "-" + s.vault.Signer("search").Digest("index")
		remote := search.NewMeilisearch(strings.TrimSuffix(s.Meilisearch, "/"), s.MeilisearchKey, name)
		s.atEnd(func() error { remote.Close(); return nil })
		index = remote
	}
	follower := search.Follow(s.views, source, index)
	s.work(follower.Run)
	return follower
}

func (s *site) saveSearches(ctx context.Context, waiting []searches.Signal) error {
	for some := range slices.Chunk(waiting, discovery.SignalsPerMessage) {
		position, err := discovery.NoteSearches.Send(ctx, s.writer, some)
		if err != nil {
			return err
		}
		// A read waits for the views, so that the signals are not let go before these show them.
		discoveryviews.Histories.Has(s.views.Reader(ctx, position), "")
	}
	return nil
}
