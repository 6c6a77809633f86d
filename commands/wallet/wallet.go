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
	"storyhall/internal/problem"
	"storyhall/internal/store"
)

// ErrInsufficientFunds refuses to take a wallet below zero.
var ErrInsufficientFunds = problem.New(http.StatusPaymentRequired, "insufficient_funds", "There is not enough in your wallet.")

// Balances holds the balance of each account.
var Balances = store.NewDocs[money.Amount](commands.Schema, "balance")

func init() {
	commands.Fold(func(s *commands.State, e *events.Event, _ events.WalletOpened) {
		Balances.Edit(s, ledger.Wallet(e.Subject))
	})
	commands.Fold(func(s *commands.State, e *events.Event, d events.Movement) {
		if ledger.Sum(d.Moves()) != 0 {
			panic(fmt.Sprintf("the legs of %s don't sum to zero", e.Type))
		}
		for _, leg := range d.Moves() {
			*Balances.Edit(s, leg.Account) += leg.Amount
		}
	})
}

// Open gives a user a wallet, if they have none.
func Open(tx *commands.Tx, user string) {
	if !Balances.Has(tx, ledger.Wallet(user)) {
		tx.Emit(user, events.WalletOpened{})
	}
}

// Afford refuses if a user's wallet holds less than amount.
func Afford(tx *commands.Tx, user string, amount money.Amount) error {
	if Balances.Get(tx, ledger.Wallet(user)) < amount {
		return ErrInsufficientFunds
	}
	return nil
}

// CreditWallet puts the site's money in a wallet.
type CreditWallet struct {
	UserID string       `json:"user_id" maxLength:"32"`
	Amount money.Amount `json:"amount" minimum:"1" maximum:"1000000000000"`
	Reason string       `json:"reason" minLength:"1" maxLength:"200" doc:"Shown to the user, and kept for good: nothing personal"`
}

// Credit decides CreditWallet.
func Credit(tx *commands.Tx, c CreditWallet) (commands.Created, error) {
	if !Balances.Has(tx, ledger.Wallet(c.UserID)) {
		return commands.Created{}, identity.ErrNoSuchUser
	}
	id := tx.NewID()
	tx.Emit(c.UserID, events.WalletCredited{Transfer: ledger.Move(c.Amount, ledger.Credits, ledger.Wallet(c.UserID)), Credit: id, Reason: c.Reason})
	return commands.Created{ID: id}, nil
}

// Routes serves the area's commands.
func Routes(api *commands.API) {
	commands.Handle(api, "POST /admin/wallet-credits", "Credit a wallet", commands.Administrator, Credit, commands.Creates)
}
