package simulation_test

import (
	"github.com/stretchr/testify/require"

	"storyhall/commands"
	"storyhall/commands/shows"
	"storyhall/internal/door"
	"storyhall/internal/show"
	"storyhall/internal/waitroom"
	"storyhall/projections"
	orderviews "storyhall/projections/orders"
	showviews "storyhall/projections/shows"
)

func init() {
	often(1, withShow(func(w *world, tx *commands.Tx, id shows.One) error {
		return shows.SetRoom(asAdmin(tx), shows.SetWaitingRoom{One: id, PerMinute: []int{0, 0, 1, 600}[w.IntN(4)]})
	}))
	often(4, withShow(func(w *world, tx *commands.Tx, id shows.One) error {
		_, err := shows.EnterRoom(as(tx, w.user()), id)
		w.remember("waiter", tx.Actor.ID)
		return err
	}))
	often(3, withShow(func(w *world, tx *commands.Tx, id shows.One) (err error) {
		switch gate := w.pick("door"); {
		case gate == "" || w.IntN(6) == 0:
			var opened shows.OpenedDoor
			if opened, err = shows.OpenDoor(asAdmin(tx), shows.NewDoor{One: id, Name: "Gate"}); err == nil {
				w.remember("door", opened.ID)
			}
		case w.IntN(6) == 0:
			err = shows.CloseDoor(asAdmin(tx), shows.OneDoor{One: id, Door: gate})
		default:
			_, err = shows.AdmitAtDoor(tx, shows.DoorScan{Token: door.Token(tx.Keyring, gate), TicketID: w.pick("ticket")})
		}
		return err
	}))
	checks = append(checks, func(w *world, r *projections.Reader) {
		for _, id := range w.known["show"] {
			at := showviews.Rooms.Get(r, id).At // when some may still have been waiting
			for _, user := range w.known["waiter"] {
				turn, err := commands.Ask(w.Writer, func(tx *commands.Tx) (waitroom.Turn, error) { return shows.Rooms.Turn(tx, id, user, at), nil })
				require.NoError(w.t, err)
				require.Equal(w.t, turn, showviews.Rooms.Turn(r, id, user, at))
			}
		}
		for _, ticket := range w.known["ticket"] {
			if by := showviews.Tables.Admissions.Get(r, ticket).Door; by != "" {
				order, _ := show.ParseTicketID(ticket)
				require.Equal(w.t, orderviews.Orders.Get(r, order).Of, showviews.Doors.Get(r, by).Show)
			}
		}
	})
}
