package shows

import (
	"storyhall/events"
	"storyhall/internal/door"
	"storyhall/internal/store"
	"storyhall/internal/waitroom"
	"storyhall/projections"
)

// The views of waiting rooms and doors.
var (
	Rooms = waitroom.NewRooms(Projection.Schema)
	// Entered holds the shows whose waiting rooms each user has joined.
	Entered = store.NewSets(Projection.Schema, "rooms-entered")
	Doors   = door.NewDoors(Projection.Schema)
)

func init() {
	projections.On(Projection, func(v *projections.View, e *events.Event, _ events.WaitingRoomChange) { Rooms.Apply(v, e) })
	projections.On(Projection, func(v *projections.View, e *events.Event, d events.WaitingRoomEntered) {
		Entered.Add(v, d.User, e.Subject)
	})
	projections.On(Projection, func(v *projections.View, e *events.Event, _ events.DoorChange) { Doors.Apply(v, e) })
}
