package sagas_test

import (
	"cmp"
	"fmt"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"storyhall/commands"
	"storyhall/commands/commandstest"
	"storyhall/commands/orders"
	"storyhall/commands/vip"
	"storyhall/commands/wallet"
	"storyhall/events"
	"storyhall/internal/ids"
	"storyhall/internal/ledger"
	"storyhall/internal/order"
	"storyhall/internal/payment"
	"storyhall/internal/problem"
	"storyhall/internal/store/storetest"
	"storyhall/internal/terms"
	"storyhall/sagas"
)

var shop = orders.Shop{OrderTimeout: time.Hour, HoldTimeout: 10 * time.Minute, Sandbox: true}

// lantern is a kind that holds stock, and which tells a test what the checkout has asked of it.
type lantern struct {
	calls            []string
	soldOut, damaged bool
}

func init() {
	orders.Sell("lantern", func(_ *commands.Tx, _ orders.Buyer, w lanternWish) (events.Offer, error) {
		return events.Offer{Seller: "bo", Hold: "festival", Lines: []events.Line{{Item: "lantern", Title: "Lantern", Price: w.Price}}}, nil
	}, orders.Kind{
		OneStep: true,
		Admit: func(*commands.Tx, *events.OrderPlaced) *problem.Problem {
			return map[bool]*problem.Problem{true: orders.ErrSoldOut}[stock.soldOut]
		},
		Reserve: func(*commands.Tx, order.Order) { stock.calls = append(stock.calls, "reserve") },
		Release: func(*commands.Tx, order.Order) { stock.calls = append(stock.calls, "release") },
		Deliver: func(tx *commands.Tx, o order.Order) *problem.Problem {
			if stock.damaged {
				return orders.ErrNotForSale
			}
			tx.Emit(o.ID, events.TracksGranted{User: o.Buyer})
			return nil
		},
		Undo: func(*commands.Tx, order.Order, events.RefundRequested) { stock.calls = append(stock.calls, "undo") },
	})
}

type lanternWish struct{ Price int64 }

var stock lantern

func shopper(t *testing.T) *commandstest.Story {
	stock = lantern{}
	return commandstest.With(t, sagas.All).As("bo").As("ann").Given(commandstest.On("ann", events.UserSignedUp{}), commandstest.On("bo", events.UserSignedUp{}),
		commandstest.On("ann", events.WalletCredited{Transfer: ledger.Move(10_000, ledger.Credits, ledger.Gift.Of("ann"))}))
}

func buying(wish orders.Wish, with string, id *string) func(*commands.Tx) error {
	return func(tx *commands.Tx) error {
		o, err := shop.Buy(tx, wish, orders.Method{With: with})
		*id = o.ID
		return err
	}
}

func ask[A any](t *testing.T, s *commandstest.Story, read func(*commands.Tx) A) A {
	answer, err := commands.Ask(s.Writer, func(tx *commands.Tx) (A, error) { return read(tx), nil })
	require.NoError(t, err)
	return answer
}

var oneLantern = orders.Wish{Kind: "lantern", Fields: lanternWish{10}}

func TestAWalletPurchaseIsFourEventsOrIsPaidBack(t *testing.T) {
	s, id := shopper(t), ""
	s.When(buying(oneLantern, "wallet", &id)).Then("order.placed", "wallet.debited", "tracks.granted", "order.completed")
	require.EqualValues(t, 7, ask(t, s, func(tx *commands.Tx) int64 { return wallet.Held(tx, "bo", "festival") }))
	for _, step := range []func(*commands.Tx, string) error{orders.Collect, orders.Deliver, orders.Complete, orders.ReturnMoney, orders.Cancel, orders.Reopen, orders.Expire} {
		s.When(func(tx *commands.Tx) error { return step(tx, id) }).Then()
	}
	stock.damaged = true
	s.When(buying(oneLantern, "wallet", &id)).Then("order.placed", "wallet.debited", "delivery.refused", "wallet.refunded", "order.cancelled")
	require.Empty(t, stock.calls)
}

func TestHeldStockIsReleasedAndALatePaymentTakesWhatIsLeft(t *testing.T) {
	s, first, second := shopper(t), "", ""
	s.When(buying(oneLantern, "sandbox", &first)).Then("order.placed", "timer.set", "payment.started")
	s.After(10*time.Minute).Then("timer.fired", "order.closing", "payment.closed", "order.cancelled")
	s.When(buying(oneLantern, "sandbox", &second)).After(10 * time.Minute)
	require.Equal(t, []string{"reserve", "release", "reserve", "release"}, stock.calls)

	pay := func(id string) func(*commands.Tx) error {
		return commandstest.Sending(orders.PayInSandbox, orders.OneOrder{ID: id})
	}
	s.When(pay(first)).Then("payment.received", "order.reopened", "tracks.granted", "order.completed", "notice.sent")
	stock.soldOut = true
	s.When(pay(second)).Then("payment.received", "delivery.refused", "refund.requested", "refund.paid", "notice.sent")
	s.When(pay(first)).Then().When(pay(second)).Then()
}

type bank struct{ payment.Provider }

func (bank) Takes(string) bool { return true }

func TestACallThatFailsAfterItsRefundWasDeclinedLeavesOneDeadLetter(t *testing.T) {
	s, id, shop := shopper(t), "", shop
	shop.Providers = payment.Providers{"bank": bank{}}
	s.When(func(tx *commands.Tx) error {
		o, err := shop.Buy(tx, oneLantern, orders.Method{With: "bank"})
		id = o.ID
		return cmp.Or(err, orders.Hear(tx, "bank", payment.News{Payment: id + "p1", State: payment.Paid, Amount: 10, Currency: "CNY"}))
	}).When(commandstest.Sending(orders.AskRefund, orders.RefundOrder{OneOrder: orders.OneOrder{ID: id}}))
	s.When(func(tx *commands.Tx) error { orders.Refunded(tx, id+"r1-0", payment.RefundDeclined); return nil }).
		Then("refund.declined", "effect.requested", "effect.failed", "refund.stuck")
	s.When(func(tx *commands.Tx) error {
		commands.OwedEffects(tx, string(orders.SendRefund), "", 1)[0].Fail(tx, "timed out")
		return nil
	}).Then("effect.failed", "effect.dismissed")
	s.When(func(tx *commands.Tx) error {
		return orders.Settle(tx, orders.SettleRefund{ID: id + "r1", By: "wallet"})
	}).
		Then("refund.paid", "effect.dismissed", "notice.sent")
}

func TestAMassRefundGoesInPagesAndSurvivesARestart(t *testing.T) {
	s, id := shopper(t), ""
	for range 120 {
		s.When(buying(oneLantern, "wallet", &id))
	}
	s.When(func(tx *commands.Tx) error { orders.RefundAll(tx, "lantern", "rain"); return nil })
	s.Restart(new(storetest.Map)).After(time.Second)
	require.Len(t, stock.calls, 120)
	require.EqualValues(t, 10_000, ask(t, s, func(tx *commands.Tx) int64 { return wallet.Balances.Get(tx, ledger.Gift.Of("ann")) }))
}

func TestVIPExtendsFromTheLaterOfNowAndItsEnd(t *testing.T) {
	s, id := shopper(t).Given(commandstest.On("month", events.PlanOffered{Name: "Month", Months: 1, Price: 100})), ""
	for _, step := range []struct {
		days  time.Duration
		until string
	}{{0, "2027-02-28"}, {10, "2027-03-28"}, {355, "2028-02-29"}} {
		s.After(step.days * 24 * time.Hour).When(buying(orders.Wish{Kind: "vip", Fields: vip.Wish{PlanID: "month"}}, "wallet", &id))
		require.Equal(t, step.until, ask(t, s, func(tx *commands.Tx) string { return orders.Memberships.Get(tx, "ann").Until.Format(time.DateOnly) }))
	}
}

func TestVIPIncomeIsSharedByWhatMembersHeard(t *testing.T) {
	s, id := shopper(t).Given(commandstest.On("month", events.PlanOffered{Name: "Month", Months: 1, Price: 1001})), ""
	s.When(buying(orders.Wish{Kind: "vip", Fields: vip.Wish{PlanID: "month"}}, "wallet", &id))
	hear := func(user, owner, access string, ms int64) {
		album := fmt.Sprint(user, owner, access)
		s.As(owner).Given(commandstest.On(album, events.AlbumCreated{Owner: owner, Terms: terms.Terms{Access: access}}),
			commandstest.On(user, events.ListeningProgressed{Heard: []events.Heard{{Track: album, Album: album, Day: "2027-01-31", HeardMS: ms}}}))
	}
	s.As("cy").Given(commandstest.On("cy", events.UserSignedUp{}))
	hear("ann", "bo", terms.VIP, 2000)
	hear("ann", "cy", terms.VIP, 1000)
	hear("ann", "cy", terms.Free, 9000)
	hear("bo", "cy", terms.VIP, 9000)

	happened, _ := s.After(9 * time.Hour).Outcome()
	got := map[string]int64{}
	for _, e := range happened {
		if d, moves := e.Data.(events.Movement); moves {
			for _, leg := range d.Moves() {
				got[leg.Account] += leg.Amount
			}
		}
	}
	require.Equal(t, map[string]int64{ledger.VIP: -1001, ledger.Sales: 300, "earnings:bo": 467, "earnings:cy": 234}, got)
}

func TestTheLargestBundleFitsARequestAndACommit(t *testing.T) {
	s, album, first := shopper(t), ids.New(commandstest.Start), ""
	s.Given(commandstest.On(album, events.AlbumCreated{Owner: "bo", Terms: terms.Terms{Access: terms.Paid, SoldAs: terms.ByTrack, Price: 3}}),
		commandstest.On(album, events.AlbumPublished{}))
	for range 31 {
		var happened []*events.Event
		for range 100 {
			track := ids.New(commandstest.Start)
			first = cmp.Or(first, track)
			happened = append(happened, commandstest.On(track, events.TrackAdded{Album: album}), commandstest.On(track, events.TrackReleased{Album: album}))
		}
		s.Given(happened...)
	}
	var bought order.Summary
	s.When(func(tx *commands.Tx) error {
		quote, err := shop.Quote(tx, orders.Wish{Kind: "tracks", Fields: orders.TracksWish{TrackID: first, Count: new(0)}})
		if err != nil || len(quote.Quote) > 900_000 {
			return fmt.Errorf("a quote of %d bytes: %w", len(quote.Quote), err)
		}
		place, err := shop.Order(tx.Keyring, quote.Quote, orders.Method{With: "wallet"})
		if err == nil {
			bought, err = place(tx)
		}
		return err
	}).Then("order.placed", "wallet.debited", "tracks.granted", "order.completed")
	require.Len(t, bought.Lines, 3000)
	s.When(commandstest.Sending(orders.AskRefund, orders.RefundOrder{OneOrder: orders.OneOrder{ID: bought.ID}})).
		Then("refund.requested", "tracks.revoked", "wallet.refunded", "notice.sent")
}
