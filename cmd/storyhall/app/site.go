package app

import (
	"context"

	"storyhall/readapi"
	"storyhall/web"
)

func (s *site) wireSite(context.Context) error {
	readapi.SiteRoutes(s.queries)
	web.MountHome(s.pages)
	return nil
}
