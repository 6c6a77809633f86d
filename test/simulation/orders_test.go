package simulation_test

import (
	"strings"

	"github.com/stretchr/testify/require"

	"storyhall/commands"
	"storyhall/commands/catalog"
	"storyhall/commands/orders"
	"storyhall/commands/vip"
	"storyhall/commands/wallet"
	"storyhall/events"
	"storyhall/events/log"
	"storyhall/internal/ledger"
	"storyhall/internal/order"
	"storyhall/internal/payment"
	"storyhall/projections"
	orderviews "storyhall/projections/orders"
	walletviews "storyhall/projections/wallet"
)

func (w *world) wish() orders.Wish {
	album := orders.Wish{Kind: "album", Fields: orders.AlbumWish{AlbumID: w.pick("album")}}
	return []orders.Wish{
		album, album, {Kind: "album", Coupon: "SPRING", Fields: album.Fields},
		{Kind: "tracks", Fields: orders.TracksWish{TrackID: w.pick("track"), Count: new(w.IntN(3))}},
		{Kind: "vip", Fields: vip.Wish{PlanID: w.pick("plan"), Days: 5}},
		{Kind: "topup", Fields: orders.TopUpWish{Amount: 1 + w.Int64N(3000)}},
	}[w.IntN(6)]
}

func (w *world) method() orders.Method {
	return orders.Method{With: []string{"wallet", "bank"}[w.IntN(2)]}
}

// withOrder makes a move of what a buyer, or an administrator, does to an order.
func withOrder(do func(w *world, tx *commands.Tx, id orders.OneOrder) (order.Summary, error)) move {
	return func(w *world, tx *commands.Tx) (err error) {
		if o, found := orders.Orders.Find(tx, w.pick("order")); found {
			if as(tx, o.Buyer); w.IntN(3) == 0 {
				asAdmin(tx)
			}
			_, err = do(w, tx, orders.OneOrder{ID: o.ID})
		}
		return err
	}
}

func placeAnOrder(w *world, tx *commands.Tx) error {
	buyer, quote, _ := strings.Cut(w.pick("quote"), " ")
	method := w.method()
	place, err := w.shop().Order(tx.Keyring, quote, method)
	if w.IntN(2) == 0 {
		buyer, place, err = w.user(), func(tx *commands.Tx) (order.Summary, error) { return w.shop().Buy(tx, w.wish(), method) }, nil
	}
	if err != nil {
		return err
	}
	o, err := place(as(tx, buyer))
	if err == nil && w.IntN(10) == 0 {
		return order.ErrNoSuchOrder // a refusal after the saga has run must undo it all
	} else if err == nil {
		w.remember("order", o.ID)
		w.remember(method.With+"ed", o.ID)
	}
	return err
}

func init() {
	often(3, func(w *world, tx *commands.Tx) error {
		_, err := wallet.Credit(asAdmin(tx), wallet.CreditWallet{UserID: w.user(), Amount: 1 + w.Int64N(3000), Reason: "gift"})
		return err
	})
	often(2, func(w *world, tx *commands.Tx) error {
		if w.IntN(2) == 0 {
			_, err := orders.IssueCoupon(asAdmin(tx), events.CouponTerms{Title: "Spring", Code: []string{"", "SPRING"}[w.IntN(2)], Percent: 1 + w.IntN(100), MaxUses: 2})
			return err
		}
		plan, err := vip.Offer(asAdmin(tx), events.PlanOffered{Name: "Month", Months: 1, Price: 1 + w.Int64N(900)})
		w.remember("plan", plan.ID)
		return err
	})
	often(8, func(w *world, tx *commands.Tx) error {
		quote, err := w.shop().Quote(as(tx, w.user()), w.wish())
		if err == nil {
			w.remember("quote", tx.Actor.ID+" "+quote.Quote)
		}
		return err
	})
	often(20, placeAnOrder)
	often(2, withOrder(func(_ *world, tx *commands.Tx, id orders.OneOrder) (order.Summary, error) {
		return orders.GiveUp(tx, id)
	}))
	often(3, withOrder(func(w *world, tx *commands.Tx, id orders.OneOrder) (order.Summary, error) {
		return w.shop().Pay(tx, id.ID, w.method())
	}))
	often(4, withOrder(func(w *world, tx *commands.Tx, id orders.OneOrder) (order.Summary, error) {
		return orders.AskRefund(tx, orders.RefundOrder{OneOrder: id, Lines: [][]int{nil, {0}, {1}}[w.IntN(3)]})
	}))
	often(3, func(w *world, tx *commands.Tx) (err error) {
		switch asAdmin(tx); w.IntN(3) {
		case 0:
			_, err = orders.Grant(tx, orders.GrantWish{User: w.user(), Wish: w.wish()})
		case 1:
			_, err = wallet.PayOut(tx, wallet.RecordPayout{UserID: "admin", Amount: 1 + w.Int64N(500)})
		default:
			err = orders.RefundBuyers(tx, catalog.OneAlbum{ID: w.pick("album")})
		}
		return err
	})
	checks = append(checks, ordersEndWell, booksAgree)
}

// Every order ends delivered or with its money returned, by the provider's own books.
func ordersEndWell(w *world, r *projections.Reader) {
	b := w.bank()
	for _, id := range w.known["order"] {
		o, found := orderviews.Orders.Find(r, id)
		require.True(w.t, found, "an acknowledged order is lost")
		require.True(w.t, o.Settled(), "%+v", o)
		if o.Kind == "album" && o.Keeps(0) {
			require.True(w.t, orderviews.Holding(r, o.Buyer, o.Lines[0].Item).Whole)
		}
		for _, p := range o.Payments {
			trade, bought := b.trades[p.ID], int64(0)
			paid := trade != nil && trade.State == payment.Paid
			require.Equal(w.t, paid, p.State == order.Received, "%+v", o)
			require.Equal(w.t, b.back[p.ID], o.Returned(p.ID), "%+v", o)
			if p.ID == o.PaidBy {
				bought, _ = o.Worth(o.Kept())
			}
			if paid && b.refunds[p.ID] == nil {
				require.Equal(w.t, bought, trade.Amount-b.back[p.ID], "%+v", o)
			}
		}
	}
}

// The ledger sums to zero, its cash is the provider's, and the views of wallets agree with it.
func booksAgree(w *world, r *projections.Reader) {
	balances, sum, cash := map[string]int64{}, int64(0), int64(0)
	for _, e := range w.Since(log.Checkpoint{}) {
		if d, moves := e.Data.(events.Movement); moves {
			for _, leg := range d.Moves() {
				balances[leg.Account], sum = balances[leg.Account]+leg.Amount, sum+leg.Amount
			}
		}
	}
	for id, trade := range w.bank().trades {
		if trade.State == payment.Paid {
			cash += trade.Amount - w.bank().back[id]
		}
	}
	require.Zero(w.t, sum)
	require.Equal(w.t, cash, -balances[ledger.Provider.Of("bank")])
	for _, user := range users {
		for _, account := range []string{ledger.Wallet.Of(user), ledger.Gift.Of(user)} {
			require.Equal(w.t, balances[account], walletviews.Balances.Get(r, account), account)
		}
	}
}
