package orders

import (
	"storyhall/commands"
	"storyhall/commands/wallet"
	"storyhall/events"
	"storyhall/internal/order"
	"storyhall/internal/store"
	"storyhall/internal/vault"
)

// Orders holds the orders.
var Orders = store.NewDocs[order.Order](commands.Schema, "order")

func init() {
	commands.Fold(func(s *commands.State, e *events.Event, _ events.OrderStep) { Orders.Edit(s, e.Subject).Apply(e) })
}

// PlaceOrder buys what a quote offers.
type PlaceOrder struct {
	Quote   string `json:"quote" maxLength:"200000"`
	PayWith string `json:"pay_with" enum:"wallet"`
}

// Order checks the quote's signature, and returns the decision that places the order.
func Order(k vault.Keyring, c PlaceOrder) (commands.Decision[order.Order], error) {
	var o offer
	if !k.Signer(quotePurpose).Verify(c.Quote, &o) {
		return nil, ErrInvalidQuote
	}
	return func(tx *commands.Tx) (order.Order, error) {
		switch {
		case o.Buyer != tx.Actor.ID:
			return order.Order{}, ErrInvalidQuote
		case Orders.Has(tx, o.Order):
			return order.Order{}, ErrQuoteUsed
		case tx.Now.UnixMilli() >= o.Expires:
			return order.Order{}, ErrQuoteExpired
		}
		return Place(tx, o.Order, events.OrderPlaced{Buyer: o.Buyer, Kind: o.Kind, Lines: o.Lines, PayWith: c.PayWith})
	}, nil
}

// Place starts the checkout saga, and returns the order as far as it gets at once.
func Place(tx *commands.Tx, id string, placed events.OrderPlaced) (order.Order, error) {
	if err := kinds[placed.Kind].Reserve(tx, id, placed); err != nil {
		return order.Order{}, err
	}
	total, _ := order.Sum(placed.Lines)
	if err := wallet.Afford(tx, placed.Buyer, total); err != nil {
		return order.Order{}, err
	}
	tx.Emit(id, placed)
	err := tx.Settle()
	return Orders.Get(tx, id), err
}

// Routes serves the area's commands.
func Routes(api *commands.API) {
	commands.Handle(api, "POST /quotes", "Ask what something costs", commands.Listener, Price, commands.Secret)
	commands.Prepare(api, "POST /orders", "Place an order", commands.Listener,
		func(r *commands.Request, c PlaceOrder) (commands.Decision[order.Order], error) {
			return Order(r.Keyring, c)
		},
		commands.Creates)
}
