package app

import (
	"context"
	"errors"
	"net/url"
	"os"
	"path/filepath"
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
	snapshot := filepath.Join(s.Data, "derived", source.Name+".index")
	if s.Meilisearch == "" {
		return s.searchInMemory(source, snapshot)
	}
	_ = os.Remove(snapshot) // a run without Meilisearch may have left one, which no erasure would reach
	// The name is the same on each node of this site, and on no other site.
	name := "storyhall-" + source.Name + "-" + s.vault.Signer("search").Digest("index")
	remote := search.NewMeilisearch(strings.TrimSuffix(s.Meilisearch, "/"), s.MeilisearchKey, name)
	s.atEnd(func() error { remote.Close(); return nil })
	follower := search.Follow(s.views, source, remote)
	s.work(follower.Run)
	return follower
}

// searchInMemory keeps the index in a file while the site is stopped. Without the file, it is built from the views.
func (s *site) searchInMemory(source search.Source, snapshot string) *search.Follower {
	index := new(search.Memory)
	follower := search.Follow(s.views, source, index)
	s.work(func(ctx context.Context) error {
		if err := index.Restore(snapshot); err != nil {
			s.logger.Warn("can't read a saved index; building it again", "index", source.Name, "error", err)
		}
		return follower.Run(ctx)
	})
	s.atEnd(func() error { // after the writer has stopped, so that no other node waits for this
		if !follower.Loaded() {
			return nil
		}
		if err := index.Save(snapshot); err != nil {
			s.logger.Warn("can't save an index; the next start builds it again", "index", source.Name, "error", err)
		}
		return nil
	})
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
