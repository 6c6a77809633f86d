package app

import (
	"context"

	sitecommands "storyhall/commands/site"
	"storyhall/readapi"
	"storyhall/web"
)

func (s *site) wireSite(context.Context) error {
	sitecommands.Routes(s.commands)
	readapi.SiteRoutes(s.queries)
	readapi.OperationRoutes(s.queries)
	web.MountHome(s.pages)
	s.wireSchedules()
	return s.wireAlerts()
}
