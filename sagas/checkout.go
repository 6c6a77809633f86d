package sagas

import (
	"storyhall/commands/orders"
	"storyhall/events"
)

// Checkout: take the money and deliver, or give the money back.
func init() {
	after[events.OrderPlaced](orders.Charge)
	after[events.WalletDebited](orders.Deliver)
	after[events.Delivery](orders.Complete)

	after[events.DeliveryRefused](orders.ReturnMoney)
	after[events.WalletRefunded](orders.Cancel)
}
