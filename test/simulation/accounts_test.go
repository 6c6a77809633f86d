package simulation_test

import (
	"fmt"
	"slices"

	"github.com/stretchr/testify/require"

	"storyhall/commands"
	"storyhall/commands/identity"
	"storyhall/events"
	"storyhall/events/log"
	"storyhall/internal/access"
	"storyhall/internal/person"
	"storyhall/projections"
	identityviews "storyhall/projections/identity"
)

// Guests come and go by a few handles that they contend for, beside the users whom the other areas' moves act as.
func init() {
	proof := func(w *world) identity.Proof {
		way := []string{person.Phone, person.WeChatWeb, person.WeChatMini}[w.IntN(3)]
		handle := events.Handle{ID: fmt.Sprint(w.IntN(3))}
		if way != person.Phone && w.IntN(2) == 0 {
			handle.Union = "union" + handle.ID
		}
		return identity.Proof{Way: way, Handle: handle}
	}
	asGuest := func(act move) move {
		return func(w *world, tx *commands.Tx) error {
			session := w.pick("session")
			actor, err := identity.Authenticate(tx, access.Caller{Session: session})
			if tx.Actor = actor; err != nil {
				return err
			}
			return act(w, tx)
		}
	}

	often(4, func(w *world, tx *commands.Tx) error {
		arrival := identity.Arrival{Proof: proof(w), NewID: tx.NewID(), Caller: access.Caller{Session: tx.NewID()}}
		if err := w.Writer.Vault.Enrol(w.t.Context(), arrival.NewID); err != nil {
			return err
		}
		login, err := identity.Arrive(tx, arrival)
		if err == nil {
			w.remember("session", login.ID)
			w.remember("guest", login.UserID)
		}
		return err
	})
	often(5, asGuest(func(w *world, tx *commands.Tx) error {
		user := identity.OneUser{ID: tx.Actor.ID}
		switch w.IntN(9) {
		case 0, 1:
			return identity.Link(tx, proof(w))
		case 2:
			return identity.Unlink(tx, proof(w).Way)
		case 3:
			return identity.SetPassword(tx, fmt.Sprint("guest", w.IntN(3)), "hash")
		case 4:
			return identity.Edit(tx, identity.EditProfile{Nickname: new(fmt.Sprint("Owl ", w.IntN(9))), City: new("Uppsala")})
		case 5:
			return identity.Renew(tx, w.known["session"])
		case 6:
			return identity.Lock(asAdmin(tx), identity.LockUser{OneUser: user, Reason: "Spam"})
		case 7:
			return identity.Unlock(asAdmin(tx), identity.OneUser{ID: w.pick("guest")})
		}
		return identity.Erase(tx, user.ID)
	}))

	// The replays that follow then run without these keys.
	endings = append(endings, func(w *world) {
		for _, e := range w.Since(log.Checkpoint{}) {
			if _, erased := e.Data.(events.PersonErased); erased {
				require.NoError(w.t, w.Writer.Vault.Erase(w.t.Context(), e.Subject))
			}
		}
	})

	// Everyone has a way in, each way leads to its owner, and the locked and the erased have no session.
	checks = append(checks, func(w *world, r *projections.Reader) {
		for _, guest := range w.known["guest"] {
			p, lives := identityviews.Users.Find(r, guest)
			require.Equal(w.t, lives, len(p.WaysIn()) > 0)
			for way, handle := range p.Ways {
				require.Equal(w.t, guest, identityviews.Tables.Owner(r, way, handle.Open(r)))
			}
			if !lives || p.Locked {
				require.Empty(w.t, slices.Collect(identityviews.Tables.SessionsOf.All(r, guest)))
			}
		}
	})
}
