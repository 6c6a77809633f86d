package app

import (
	"context"

	"storyhall/commands/shows"
	"storyhall/readapi"
	"storyhall/web"
)

func (s *site) wireSeating(context.Context) error {
	shows.WaitingRoomRoutes(s.commands)
	shows.DoorRoutes(s.commands)
	readapi.SeatingRoutes(s.queries)
	readapi.DoorRoutes(s.queries)
	web.MountSeating(s.pages)
	return nil
}
