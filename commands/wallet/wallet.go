// Package wallet keeps the balance of every account in the ledger.
package wallet

import (
	"fmt"
	"net/http"

	"storyhall/commands"
	"storyhall/commands/identity"
	"storyhall/events"
	"storyhall/internal/ledger"
	"storyhall/internal/money"
	"storyhall/internal/person"
	"storyhall/internal/problem"
	"storyhall/internal/store"
	"storyhall/internal/vault"
)

// The refusals of the area.
var (
	ErrInsufficientFunds = problem.New(http.StatusPaymentRequired, "insufficient_funds", "There is not enough in your wallet.")
	ErrMoneyInWallet     = problem.New(http.StatusConflict, "money_in_wallet", "Your wallet holds money that you paid in. Spend it or have it refunded first.")
	ErrEarningsOwed      = problem.New(http.StatusConflict, "earnings_owed", "The site still owes you earnings. Have them paid out first.")
)

// Balances holds the balance of each account but those of earnings.
var Balances = store.NewDocs[money.Amount](commands.Schema, "balance")

func init() {
	commands.Fold(func(s *commands.State, e *events.Event, _ events.WalletOpened) {
		Balances.Edit(s, ledger.Wallet.Of(e.Subject))
	})
	commands.Fold(func(s *commands.State, e *events.Event, d events.Movement) {
		if ledger.Sum(d.Moves()) != 0 {
			panic(fmt.Sprintf("the legs of %s don't sum to zero", e.Type))
		}
		for _, leg := range d.Moves() {
			if family, seller := ledger.Parse(leg.Account); family == ledger.Earnings {
				earnings.Edit(s, seller).Apply(leg, e.Time)
			} else {
				*Balances.Edit(s, leg.Account) += leg.Amount
			}
		}
	})
	identity.HoldErasure(func(tx *commands.Tx, user string) error {
		if PaidIn(tx, user) > 0 {
			return ErrMoneyInWallet
		} else if earnings.Get(tx, user).Balance > 0 {
			return ErrEarningsOwed
		}
		return nil
	})
}

// Open gives a user a wallet, if they have none, with the site's gift in it.
func Open(tx *commands.Tx, user string, gift money.Amount) {
	if Balances.Has(tx, ledger.Wallet.Of(user)) {
		return
	}
	tx.Emit(user, events.WalletOpened{})
	if gift > 0 {
		tx.Emit(user, events.WalletGifted{Transfer: ledger.Move(gift, ledger.Credits, ledger.Gift.Of(user))})
	}
}

// Forfeit returns to the site what it gave a user who is gone.
func Forfeit(tx *commands.Tx, user string) error {
	if left := Balances.Get(tx, ledger.Gift.Of(user)); left > 0 {
		tx.Emit(user, events.WalletForfeited{Transfer: ledger.Move(left, ledger.Gift.Of(user), ledger.Credits)})
	}
	return nil
}

// PaidIn returns what a user has paid into their wallet and not spent.
func PaidIn(tx *commands.Tx, user string) money.Amount {
	return Balances.Get(tx, ledger.Wallet.Of(user))
}

// Afford returns how much of an amount would come from the site's gifts, which are spent first.
// It refuses if the wallet holds too little.
func Afford(tx *commands.Tx, user string, amount money.Amount) (fromGift money.Amount, _ error) {
	fromGift = min(amount, Balances.Get(tx, ledger.Gift.Of(user)))
	if fromGift < amount && PaidIn(tx, user) < amount-fromGift {
		return 0, ErrInsufficientFunds
	}
	return fromGift, nil
}

// Pay returns the movement of an amount from another account into a wallet, or out of it if the amounts are negative.
func Pay(user string, amount, gift money.Amount, other string) events.Transfer {
	return ledger.Book(
		events.Leg{Account: ledger.Gift.Of(user), Amount: gift},
		events.Leg{Account: ledger.Wallet.Of(user), Amount: amount - gift},
		events.Leg{Account: other, Amount: -amount})
}

// CreditWallet puts the site's money in a wallet. Like a gift, it can be spent and not withdrawn.
type CreditWallet struct {
	UserID string       `json:"user_id" maxLength:"200" doc:"An id or a username"`
	Amount money.Amount `json:"amount" minimum:"1" maximum:"1000000000000"`
	Reason string       `json:"reason" minLength:"1" maxLength:"200" doc:"Shown to the user"`
}

// Credit decides CreditWallet.
func Credit(tx *commands.Tx, c CreditWallet) (commands.Created, error) {
	user, err := Holder(tx, c.UserID)
	if err != nil {
		return commands.Created{}, err
	}
	id := tx.NewID()
	tx.Emit(user, events.WalletCredited{Transfer: ledger.Move(c.Amount, ledger.Credits, ledger.Gift.Of(user)), Credit: id, Reason: vault.Seal(tx, user, c.Reason)})
	return commands.Created{ID: id}, nil
}

// Holder returns the user whom staff mean by an id, or by a name with which that user logs in.
func Holder(tx *commands.Tx, typed string) (string, error) {
	if identity.Users.Has(tx, typed) {
		return typed, nil
	}
	if user := identity.Named(tx, typed); user != "" {
		return user, nil
	}
	return "", person.ErrNoSuchUser
}

// Routes serves the area's commands.
func Routes(api *commands.API) {
	commands.Handle(api, "POST /admin/wallet-credits", "Credit a wallet", commands.Administrator, Credit, commands.Creates)
	commands.Handle(api, "POST /admin/payouts", "Record a payout", commands.Administrator, PayOut, commands.Creates)
}
