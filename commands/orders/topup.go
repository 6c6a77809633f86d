package orders

import (
	"net/http"

	"storyhall/commands"
	"storyhall/commands/wallet"
	"storyhall/events"
	"storyhall/internal/ledger"
	"storyhall/internal/money"
	"storyhall/internal/order"
	"storyhall/internal/problem"
)

// ErrTopUpSpent refuses to refund money that is no longer in the wallet.
var ErrTopUpSpent = problem.New(http.StatusConflict, "topup_spent", "That top-up has been spent, so it can't be refunded.")

func init() {
	Sell("topup", priceTopUp, Kind{
		ProviderOnly: true, NoCoupons: true, Income: ledger.Clearing,
		Deliver: func(tx *commands.Tx, o order.Order) *problem.Problem {
			tx.Emit(o.ID, events.WalletToppedUp{Transfer: ledger.Move(o.Total, ledger.Clearing, ledger.Wallet.Of(o.Buyer))})
			return nil
		},
		// The money is the buyer's own, so they may have it back at any time.
		Policy: func(*commands.Tx, order.Order, []int) error { return nil },
		Spent: func(tx *commands.Tx, o order.Order, _ []int) error {
			if wallet.PaidIn(tx, o.Buyer) < o.Total-o.Returned(o.PaidBy) {
				return ErrTopUpSpent
			}
			return nil
		},
		// A dispute may be about money that is spent. The site bears that, and no wallet goes below zero.
		Undo: func(tx *commands.Tx, o order.Order, refund events.RefundRequested) {
			left := min(refund.Amount, wallet.PaidIn(tx, o.Buyer))
			tx.Emit(o.ID, events.TopUpTakenBack{Transfer: ledger.Book(
				events.Leg{Account: ledger.Wallet.Of(o.Buyer), Amount: -left},
				events.Leg{Account: ledger.Losses, Amount: left - refund.Amount},
				events.Leg{Account: ledger.Clearing, Amount: refund.Amount})})
		},
	})
}

// TopUpWish is a wish for money in the wallet.
type TopUpWish struct {
	Amount money.Amount `json:"amount" minimum:"1" maximum:"10000000" doc:"For topup"`
}

func priceTopUp(_ *commands.Tx, _ Buyer, wish TopUpWish) (events.Offer, error) {
	if wish.Amount <= 0 {
		return events.Offer{}, problem.ErrInvalid.Withf("A top-up needs an amount.")
	}
	return events.Offer{Lines: []events.Line{{Item: "wallet", Title: "Top-up", Price: wish.Amount}}}, nil
}
