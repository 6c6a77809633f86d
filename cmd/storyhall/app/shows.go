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

	shows.WaitingRoomRoutes(s.commands)
	shows.DoorRoutes(s.commands)
	readapi.SeatingRoutes(s.queries)
	readapi.DoorRoutes(s.queries)
	web.MountSeating(s.pages)
	return nil
}
