package orders

import (
	"cmp"
	"slices"

	"storyhall/commands"
	"storyhall/commands/identity"
	"storyhall/commands/wallet"
	"storyhall/events"
	"storyhall/internal/ledger"
	"storyhall/internal/money"
	"storyhall/internal/order"
	"storyhall/internal/person"
)

// Each step goes by the order as it is, so it does nothing when it is repeated, comes after its undo, or is the
// undo of a step that never ran.

// Deadline closes an order that nobody paid for.
const Deadline commands.Timer = "order.deadline"

// Collect goes for a new order's money: from the wallet at once, or by reserving and waiting for a provider.
func Collect(tx *commands.Tx, id string) error {
	o := Orders.Get(tx, id)
	switch {
	case o.Total == 0:
		return Deliver(tx, id)
	case o.PayBy == nil:
		return charge(tx, o)
	}
	if _, waiting := Deadline.Due(tx, id); o.Open() && !waiting {
		if reserve := kinds[o.Kind].Reserve; reserve != nil {
			reserve(tx, o)
		}
		Deadline.Set(tx, id, *o.PayBy)
	}
	return nil
}

func charge(tx *commands.Tx, o order.Order) error {
	if !o.Open() || o.Paid {
		return nil
	}
	fromGift, err := wallet.Afford(tx, o.Buyer, o.Total)
	if err == nil {
		tx.Emit(o.ID, events.WalletDebited{Transfer: wallet.Pay(o.Buyer, -o.Total, -fromGift, ledger.Clearing)})
	}
	return err
}

// Deliver hands over what was paid for, or records why that can't be done.
func Deliver(tx *commands.Tx, id string) error {
	o := Orders.Get(tx, id)
	if !o.Open() || o.Delivered || !o.Paid && o.Total > 0 {
		return nil
	}
	if refusal := kinds[o.Kind].Deliver(tx, o); refusal != nil {
		tx.Emit(id, events.DeliveryRefused{Reason: refusal.Code})
	}
	return nil
}

// Reopen takes up a cancelled order that has been paid after all, if it can still be had.
func Reopen(tx *commands.Tx, id string) error {
	o := Orders.Get(tx, id)
	if o.Stage != order.Cancelled || !o.Paid {
		return nil
	}
	o.Lines = slices.Clone(o.Lines)
	refusal := person.ErrNoSuchUser
	if identity.Users.Has(tx, o.Buyer) {
		refusal = admit(tx, &o.OrderPlaced)
	}
	if refusal != nil {
		tx.Emit(id, events.DeliveryRefused{Reason: refusal.Code})
	} else {
		tx.Emit(id, events.OrderReopened{Lines: o.Lines})
	}
	return nil
}

// Complete ends an order that was delivered, and splits its money.
func Complete(tx *commands.Tx, id string) error {
	if o := Orders.Get(tx, id); o.Open() && o.Delivered {
		cost, share := o.Worth(o.Kept())
		tx.Emit(id, events.OrderCompleted{Transfer: ledger.Book(append(split(o, cost, share), events.Leg{Account: ledger.Clearing, Amount: -cost})...)})
	}
	return nil
}

// split returns the legs that give the seller a share of an amount, and the site the rest.
func split(o order.Order, amount, share money.Amount) events.Legs {
	return append(make(events.Legs, 0, 4),
		events.Leg{Account: ledger.Earnings.Of(o.Seller), Amount: share, Hold: cmp.Or(o.Hold, o.RefundBy)},
		events.Leg{Account: cmp.Or(kinds[o.Kind].Income, ledger.Sales), Amount: amount - share})
}

// ReturnMoney gives back what was paid for an order that can't be delivered.
func ReturnMoney(tx *commands.Tx, id string) error {
	switch o := Orders.Get(tx, id); {
	case !o.Paid || o.Delivered:
	case o.PaidBy == "":
		tx.Emit(id, events.WalletRefunded{Transfer: wallet.Pay(o.Buyer, o.Total, o.FromGift, ledger.Clearing)})
	default:
		returnPayment(tx, o, o.PaidBy, order.Undeliverable)
	}
	return nil
}

// Close gives up an order that waits for its money.
func Close(tx *commands.Tx, id, reason string) {
	if o := Orders.Get(tx, id); o.Open() && !o.Paid {
		tx.Emit(id, events.OrderClosing{Reason: reason})
	}
}

// Expire closes an order whose time is up.
func Expire(tx *commands.Tx, id string) error {
	Close(tx, id, "expired")
	return nil
}

// Cancel ends an order that is given up or refused, and releases its stock. It waits until the site holds no money
// for it and, unless a payment has come and gone, until nobody can pay.
func Cancel(tx *commands.Tx, id string) error {
	o := Orders.Get(tx, id)
	if o.Stage != order.AwaitingPayment || o.Open() || o.Paid || o.PaidBy == "" && slices.ContainsFunc(o.Payments, order.Payment.Live) {
		return nil
	}
	if release := kinds[o.Kind].Release; o.Reserved && release != nil {
		release(tx, o)
	}
	tx.Emit(id, events.OrderCancelled{Reason: o.Reason})
	return nil
}

// StopWaiting ends the wait for an order's money: its timer, and its payments at their providers.
func StopWaiting(tx *commands.Tx, id string) error {
	if o := Orders.Get(tx, id); o.PayBy != nil {
		Deadline.Cancel(tx, id)
		closePayments(tx, o)
	}
	return nil
}
