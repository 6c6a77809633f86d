package wallet

import (
	"cmp"
	"net/http"

	"storyhall/commands"
	"storyhall/commands/site"
	"storyhall/events"
	"storyhall/internal/ledger"
	"storyhall/internal/money"
	"storyhall/internal/problem"
	"storyhall/internal/store"
	"storyhall/internal/vault"
)

// ErrAbovePayable refuses to pay out what is not owed yet.
var ErrAbovePayable = problem.New(http.StatusConflict, "above_payable", "That is more than is payable.")

var earnings = store.NewDocs[ledger.Earned](commands.Schema, "earnings")

func init() {
	commands.Fold(func(s *commands.State, e *events.Event, d events.EarningsReleased) {
		earnings.Edit(s, e.Subject).Hold(d.Hold, -d.Amount)
	})
}

// Held returns what a seller has earned under a hold.
func Held(tx *commands.Tx, seller, hold string) money.Amount {
	return earnings.Get(tx, seller).Held[hold]
}

// Release makes payable up to an amount of what a seller has earned under an events.Offer's hold: all that is Held
// once a show is over, or one order's share once its voucher is redeemed.
func Release(tx *commands.Tx, seller, hold string, amount money.Amount) {
	if amount = min(amount, Held(tx, seller, hold)); amount > 0 {
		tx.Emit(seller, events.EarningsReleased{Hold: hold, Amount: amount})
	}
}

// RecordPayout books money that the operator has sent to somebody outside the site.
type RecordPayout struct {
	UserID    string       `json:"user_id" maxLength:"200" doc:"An id or a username"`
	Amount    money.Amount `json:"amount" minimum:"1" maximum:"1000000000000"`
	From      string       `json:"from,omitempty" enum:"earnings,wallet" doc:"Earnings by default; wallet hands back money that was paid in"`
	Reference string       `json:"reference,omitempty" maxLength:"100" doc:"Of the transfer. It is erased with the person"`
}

// PayOut decides RecordPayout.
func PayOut(tx *commands.Tx, c RecordPayout) (commands.Created, error) {
	user := c.UserID
	if !Balances.Has(tx, ledger.Wallet.Of(user)) { // an erased person's wallet outlives them
		var err error
		if user, err = Holder(tx, user); err != nil {
			return commands.Created{}, err
		}
	}
	from, payable := ledger.Family(cmp.Or(c.From, string(ledger.Earnings))), PaidIn(tx, user)
	if from == ledger.Earnings {
		payable = earnings.Get(tx, user).Payable(site.Settings(tx).Day(tx.Now))
	}
	if c.Amount > payable {
		return commands.Created{}, ErrAbovePayable.Withf("Only %s is payable.", money.Format(payable, site.Settings(tx).Currency, "en"))
	}
	id := tx.NewID()
	tx.Emit(user, events.PayoutRecorded{
		Transfer: ledger.Move(c.Amount, from.Of(user), ledger.Payouts), Payout: id, From: string(from), Amount: c.Amount,
		Reference: vault.Seal(tx, user, c.Reference),
	})
	return commands.Created{ID: id}, nil
}
