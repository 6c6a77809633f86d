package app

import (
	"context"

	"storyhall/commands/venues"
	"storyhall/readapi"
	"storyhall/web"
)

func (s *site) wireVenues(context.Context) error {
	queries := readapi.Venues{}
	venues.Routes(s.commands)
	queries.Routes(s.queries)
	web.MountVenues(s.pages, queries)
	return nil
}
