// Package orders decides about quotes and orders, and takes each step of the checkout saga.
package orders

import (
	"net/http"

	"storyhall/commands"
	"storyhall/events"
	"storyhall/internal/order"
	"storyhall/internal/problem"
)

// The refusals that kinds share.
var (
	ErrAlreadyOwned = problem.New(http.StatusConflict, "already_owned", "You already have that.")
	ErrNotForSale   = problem.New(http.StatusConflict, "not_for_sale", "That is not for sale.")
)

// Kind is one kind of thing to buy. The checkout knows nothing else about it.
type Kind interface {
	// Price says what the actor's wish would cost.
	Price(tx *commands.Tx, wish Wish) ([]events.Line, error)
	// Reserve refuses an order that is known to be in vain, or holds what it needs. The order is not yet placed.
	Reserve(tx *commands.Tx, id string, o events.OrderPlaced) error
	// Deliver emits an events.Delivery, or emits nothing and says why it can't.
	Deliver(tx *commands.Tx, o order.Order) *problem.Problem
}

var kinds = map[string]Kind{}

// Sell puts a kind of thing on sale.
func Sell(name string, k Kind) { kinds[name] = k }
