package shows

import (
	"storyhall/commands"
	"storyhall/commands/orders"
	"storyhall/events"
	"storyhall/internal/problem"
	"storyhall/internal/show"
	"storyhall/internal/waitroom"
)

// Rooms holds the waiting rooms.
var Rooms = waitroom.NewRooms(commands.Schema)

func init() {
	commands.Fold(func(s *commands.State, e *events.Event, _ events.WaitingRoomChange) { Rooms.Apply(s, e) })
}

// WaitingRoomRoutes serves the commands of waiting Rooms.
func WaitingRoomRoutes(api *commands.API) {
	commands.Perform(api, "PUT /shows/{id}/waiting-room", "Turn on a show's waiting room, or change its rate", Owner, SetRoom)
	commands.Perform(api, "DELETE /shows/{id}/waiting-room", "Turn off a show's waiting room", Owner,
		func(tx *commands.Tx, c One) error { return SetRoom(tx, SetWaitingRoom{One: c}) })
	commands.Handle(api, "PUT /shows/{id}/waiting-room/me", "Join a show's waiting room, or keep my place in it", commands.Listener, EnterRoom)
}

// SetWaitingRoom sets the rate at which a show's buyers are let in.
type SetWaitingRoom struct {
	One
	PerMinute int `json:"per_minute" minimum:"1" maximum:"1000000"`
}

// SetRoom decides SetWaitingRoom. No rate turns the room off.
func SetRoom(tx *commands.Tx, c SetWaitingRoom) error {
	s, err := Open(tx, c.ID)
	if err == nil && Rooms.Get(tx, c.ID).PerMinute != c.PerMinute {
		tx.Emit(c.ID, events.WaitingRoomSet{PerMinute: c.PerMinute, Seed: tx.NewID(), ShowSale: s.ShowSale})
	}
	return err
}

// EnterRoom gives the actor a place in a waiting room, unless they have one. Somebody who has since become a VIP
// member moves to the members' line.
func EnterRoom(tx *commands.Tx, c One) (turn waitroom.Turn, _ error) {
	if s := Tables.Shows.Get(tx, c.ID); s.PublishedAt.IsZero() {
		return turn, show.ErrNoSuchShow
	} else if !s.Selling(tx.Now) {
		return turn, orders.ErrNotForSale
	}
	room := Rooms.Get(tx, c.ID)
	member := room.HasMembersLine(tx.Now) && orders.IsMember(tx, tx.Actor.ID, tx.Now)
	if turn = Rooms.Turn(tx, c.ID, tx.Actor.ID, tx.Now); turn.Status == waitroom.Outside || turn.Status == waitroom.Early && member && !turn.Member {
		tx.Emit(c.ID, events.WaitingRoomEntered{User: tx.Actor.ID, Member: member})
	}
	return Rooms.Turn(tx, c.ID, tx.Actor.ID, tx.Now), nil
}

// waitsInRoom refuses a buyer whom the show's waiting room has not let in, unless the waiting list holds places for them.
func waitsInRoom(tx *commands.Tx, id, buyer string) *problem.Problem {
	if Rooms.Turn(tx, id, buyer, tx.Now).MayBuy() || len(Tables.Waits.Get(tx, show.Key(id, buyer)).Offered) > 0 {
		return nil
	}
	return waitroom.ErrWait
}
