package simulation_test

import (
	"strings"

	"github.com/stretchr/testify/require"

	"storyhall/commands"
	"storyhall/commands/orders"
	"storyhall/commands/wallet"
	"storyhall/events"
	"storyhall/events/log"
	"storyhall/internal/ledger"
	"storyhall/internal/order"
	"storyhall/projections"
	orderviews "storyhall/projections/orders"
	walletviews "storyhall/projections/wallet"
)

func init() {
	often(3, func(w *world, tx *commands.Tx) error {
		_, err := wallet.Credit(asAdmin(tx), wallet.CreditWallet{UserID: w.user(), Amount: 1 + w.Int64N(3000), Reason: "gift"})
		return err
	})
	often(8, func(w *world, tx *commands.Tx) error {
		quote, err := orders.Shop{}.Quote(as(tx, w.user()), orders.Wish{Kind: "album", Fields: orders.AlbumWish{AlbumID: w.pick("album")}})
		if err == nil {
			w.remember("quote", tx.Actor.ID+" "+quote.Quote)
		}
		return err
	})
	often(10, func(w *world, tx *commands.Tx) error {
		buyer, quote, _ := strings.Cut(w.pick("quote"), " ")
		place, err := orders.Shop{}.Order(tx.Keyring, quote, orders.Method{With: "wallet"})
		if err != nil {
			return err
		}
		o, err := place(as(tx, buyer))
		if err == nil && w.IntN(10) == 0 {
			return order.ErrNoSuchOrder // a refusal after the saga has run must undo it all
		} else if err == nil {
			w.remember("order", o.ID)
		}
		return err
	})

	// Each wallet holds what it was given, less the orders that were delivered.
	checks = append(checks, func(w *world, r *projections.Reader) {
		want := map[string]int64{}
		for _, e := range w.Since(log.Checkpoint{}) {
			if credit, ok := e.Data.(events.WalletCredited); ok {
				want[e.Subject] += credit.Legs[1].Amount
			}
		}
		for _, id := range w.known["order"] {
			o, found := orderviews.Orders.Find(r, id)
			require.True(w.t, found, "an acknowledged order is lost")
			if o.Status() == order.Completed {
				want[o.Buyer] -= o.Total
				require.True(w.t, orderviews.Holding(r, o.Buyer, o.Lines[0].Item).Whole)
			}
		}
		for _, user := range users {
			require.Equal(w.t, want[user], walletviews.Balances.Get(r, ledger.Gift.Of(user)), user)
		}
	})
}
