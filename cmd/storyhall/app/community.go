package app

import (
	"context"

	"storyhall/commands/community"
	"storyhall/commands/shows"
	"storyhall/events"
	"storyhall/internal/visits"
	communityviews "storyhall/projections/community"
	"storyhall/readapi"
	"storyhall/sagas"
	"storyhall/web"
)

func (s *site) wireCommunity(context.Context) error {
	counted := readapi.Visits{Counter: visits.NewCounter(s.vault.Signer("visitor"), s.saveVisits)}
	s.work(func(ctx context.Context) error { return counted.Counter.Run(ctx, s.logger) })

	sagas.HandlePhotos(s.effects, s.media)
	community.Routes(s.commands, s.media)
	shows.Target.ServeRatings(s.commands)
	readapi.CommunityRoutes(s.queries)
	counted.Routes(s.queries)
	web.MountCommunity(s.pages)
	web.MountVisits(s.pages, counted)
	return nil
}

func (s *site) saveVisits(ctx context.Context, tallies events.VisitsCounted) error {
	position, err := community.CountVisits.Send(ctx, s.writer, tallies)
	if err == nil { // a read waits for the views, so that the tallies are not let go before these show them
		communityviews.VisitDays.Has(s.views.Reader(ctx, position), "")
	}
	return err
}
