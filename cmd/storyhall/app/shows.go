package app

import (
	"context"

	"storyhall/commands/shows"
	showviews "storyhall/projections/shows"
	"storyhall/readapi"
	"storyhall/web"
)

func (s *site) wireShows(context.Context) error {
	queries := readapi.Shows{Index: s.searchIndex(showviews.Source), Media: s.media}
	shows.Routes(s.commands, s.shop, s.media)
	queries.Routes(s.queries)
	web.MountShows(s.pages, queries)
	return nil
}
