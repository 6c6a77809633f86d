package sagas

import (
	"storyhall/commands"
	"storyhall/commands/orders"
	"storyhall/events"
)

// Checkout: take the money and deliver, or give the money back.
func init() {
	// A new order is paid from the wallet at once. Or it reserves what it needs and waits, while a provider gets
	// ready for the buyer. We keep asking there, as a notification may be lost.
	after[events.OrderPlaced](orders.Collect)
	on(orders.Open)
	on(func(tx *commands.Tx, _ string, d events.PaymentOpened) error { return orders.Watch(tx, d.Payment) })
	onTimer(orders.PaymentPoll, orders.Query)

	// Money buys the order, even one that was cancelled meanwhile. A second payment goes back.
	after[events.WalletDebited](orders.Deliver)
	on(orders.Accept)
	on(func(tx *commands.Tx, _ string, d events.PaymentReceived) error { return orders.Watch(tx, d.Payment) })
	after[events.OrderReopened](orders.Deliver)

	// What was delivered is complete, and its money is split.
	after[events.Delivery](orders.Complete)
	after[events.OrderCompleted](orders.StopWaiting)

	// What can't be delivered is paid back.
	after[events.DeliveryRefused](orders.ReturnMoney)
	after[events.DeliveryRefused](orders.StopWaiting)
	after[events.DeliveryRefused](orders.Cancel)

	// An order that nobody pays for closes at its providers first, and only then lets its stock go.
	onTimer(orders.Deadline, orders.Expire)
	after[events.OrderClosing](orders.StopWaiting)
	after[events.OrderClosing](orders.Cancel)
	on(func(tx *commands.Tx, _ string, d events.PaymentClosed) error { return orders.Watch(tx, d.Payment) })
	after[events.PaymentClosed](orders.Cancel)
}

// Refund: take back what was bought, and send the money back the way it came, however long that takes.
func init() {
	on(orders.TakeBack)
	on(func(tx *commands.Tx, _ string, d events.RefundRequested) error { return orders.Repay(tx, d.Refund) })
	onTimer(orders.RefundPoll, orders.Repay)
	on(func(tx *commands.Tx, _ string, d events.RefundDeclined) error { return orders.Shelve(tx, d.Refund) })
	on(func(tx *commands.Tx, _ string, d events.RefundPaid) error { return orders.Repaid(tx, d.Refund) })

	// All the buyers of a thing are refunded a page at a time.
	after[events.MassRefundStarted](orders.NextPage)
	onTimer(orders.MassRefundPage, orders.RefundPage)
	after[events.MassRefundAdvanced](orders.NextPage)
}

// Dead letters: a payment that can't be opened is given up, and so is one whose closing a person dismisses.
// A refund waits for a person, who can't dismiss it.
func init() {
	on(func(tx *commands.Tx, subject string, d events.EffectFailed) error {
		switch d.Kind {
		case string(orders.OpenPayment):
			orders.Abandon(tx, subject)
		case string(orders.SendRefund):
			return orders.Stuck(tx, subject, d.Effect)
		}
		return nil
	})
	on(func(tx *commands.Tx, subject string, d events.EffectDismissed) error {
		orders.Abandon(tx, subject)
		return orders.KeepOwed(tx, subject, d.Effect)
	})
}
