package app

import (
	"context"

	"storyhall/commands/orders"
	"storyhall/commands/wallet"
	"storyhall/readapi"
	"storyhall/web"
)

// OrderFlags are the settings of orders and payments.
type OrderFlags struct{}

func (s *site) wireOrders(context.Context) error {
	wallet.Routes(s.commands)
	orders.Routes(s.commands)
	readapi.WalletRoutes(s.queries)
	readapi.OrderRoutes(s.queries)
	web.MountOrders(s.pages)
	return nil
}
