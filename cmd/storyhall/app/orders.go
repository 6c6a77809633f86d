package app

import (
	"context"
	"errors"
	"time"

	"storyhall/commands/notices"
	"storyhall/commands/orders"
	"storyhall/commands/vip"
	"storyhall/commands/wallet"
	"storyhall/readapi"
	"storyhall/sagas"
	"storyhall/web"
)

// OrderFlags are the settings of orders and payments.
type OrderFlags struct {
	OrderTimeout  time.Duration `default:"60m" help:"How long an order waits for payment."`
	HoldTimeout   time.Duration `default:"10m" help:"How long an order that holds stock waits for payment."`
	ProviderFlags `embed:""`
}

func (s *site) wireOrders(ctx context.Context) error {
	if s.OrderTimeout <= 0 || s.HoldTimeout <= 0 {
		return errors.New("--order-timeout and --hold-timeout must be above zero")
	}
	s.shop = orders.Shop{OrderTimeout: s.OrderTimeout, HoldTimeout: s.HoldTimeout, Sandbox: s.Demo, URL: s.url}
	if err := errors.Join(s.openProviders(), s.vault.Enrol(ctx, orders.Books)); err != nil {
		return err
	}
	sagas.Till{Providers: s.shop.Providers, Vault: s.vault}.Handle(s.effects)
	sagas.HandleMail(s.effects, s.mail)

	s.shop.Routes(s.commands)
	wallet.Routes(s.commands)
	vip.Routes(s.commands)
	notices.Routes(s.commands)
	readapi.WalletRoutes(s.queries)
	readapi.OrderRoutes(s.queries)
	readapi.NoticeRoutes(s.queries)
	readapi.ShopRoutes(s.queries)
	readapi.BookRoutes(s.queries)
	readapi.ReconcileRoutes(s.queries, s.shop.Providers)
	web.MountOrders(s.pages)
	return nil
}
