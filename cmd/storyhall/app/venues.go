package app

import (
	"context"

	"storyhall/commands/venues"
	"storyhall/internal/venue"
	venueviews "storyhall/projections/venues"
	"storyhall/readapi"
	"storyhall/web"
)

func (s *site) wireVenues(context.Context) error {
	queries := readapi.Venues{Names: s.searchIndex(venueviews.Names), Nearby: venueviews.NewNearby(s.views), Media: s.media}
	s.work(queries.Nearby.Run)

	venues.Routes(s.commands, s.shop, s.media)
	queries.Routes(s.queries)
	web.MountVenues(s.pages, queries)
	web.MountVouchers(s.pages, func(currency string) []string { return s.shop.Ways(venue.VoucherKind, currency) })
	return nil
}
