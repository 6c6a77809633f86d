package orders

import (
	"storyhall/commands"
	"storyhall/commands/wallet"
	"storyhall/events"
	"storyhall/internal/ledger"
	"storyhall/internal/order"
)

// Each step goes by the order as it is, so it does nothing when it is repeated, comes after its undo, or is the
// undo of a step that never ran.

// Charge takes the order's total from the buyer's wallet.
func Charge(tx *commands.Tx, id string) error {
	o := Orders.Get(tx, id)
	if !o.Open() || o.Paid {
		return nil
	}
	if err := wallet.Afford(tx, o.Buyer, o.Total); err != nil {
		return err
	}
	tx.Emit(id, events.WalletDebited{Transfer: ledger.Move(o.Total, ledger.Wallet(o.Buyer), ledger.Sales)})
	return nil
}

// Deliver hands over what was paid for, or records why that can't be done.
func Deliver(tx *commands.Tx, id string) error {
	o := Orders.Get(tx, id)
	if !o.Open() || !o.Paid || o.Delivered {
		return nil
	}
	if refusal := kinds[o.Kind].Deliver(tx, o); refusal != nil {
		tx.Emit(id, events.DeliveryRefused{Reason: refusal.Code})
	}
	return nil
}

// Complete ends an order that was delivered.
func Complete(tx *commands.Tx, id string) error {
	if o := Orders.Get(tx, id); o.Open() && o.Delivered {
		tx.Emit(id, events.OrderCompleted{})
	}
	return nil
}

// ReturnMoney undoes Charge for an order that was not delivered.
func ReturnMoney(tx *commands.Tx, id string) error {
	if o := Orders.Get(tx, id); o.Paid && !o.Delivered {
		tx.Emit(id, events.WalletRefunded{Transfer: ledger.Move(o.Total, ledger.Sales, ledger.Wallet(o.Buyer))})
	}
	return nil
}

// Cancel ends an order for which the site holds no money.
func Cancel(tx *commands.Tx, id string) error {
	if o := Orders.Get(tx, id); o.Status == order.AwaitingPayment && !o.Paid {
		tx.Emit(id, events.OrderCancelled{Reason: o.Reason})
	}
	return nil
}
