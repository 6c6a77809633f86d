package app

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"sync/atomic"
	"time"

	"github.com/go-chi/chi/v5"

	"storyhall/commands"
	"storyhall/commands/cluster"
	"storyhall/commands/identity"
	"storyhall/commands/orders"
	"storyhall/events"
	"storyhall/internal/mail"
	"storyhall/internal/media"
	"storyhall/internal/vault"
	"storyhall/projections"
	"storyhall/readapi"
	"storyhall/sagas"
	"storyhall/web"
)

// Serve is the serve command. The flags of each area are beside its wiring.
type Serve struct {
	Listen     string        `default:"127.0.0.1:8080" help:"The address to serve on."`
	Demo       bool          `help:"Run a site with sample content, sample logins and no real money."`
	CacheMB    uint64        `name:"cache-mb" default:"64" help:"Memory for cached answers; 0 turns them off."`
	FirstRetry time.Duration `default:"1s" help:"The wait before a failed call to a provider is tried again. It doubles each time."`

	OperationFlags `embed:""`

	StorageFlags  `embed:"" group:"Storage"`
	ClusterFlags  `embed:"" group:"Several nodes"`
	IdentityFlags `embed:"" group:"Accounts"`
	CatalogFlags  `embed:"" group:"Catalogue"`
	SearchFlags   `embed:"" group:"Search"`
	OrderFlags    `embed:"" group:"Orders"`
	FeedFlags     `embed:"" group:"Imports and feeds"`
	MailFlags     `embed:"" group:"E-mail"`
	AlertFlags    `embed:"" group:"Alerts"`
}

// site is one running node.
type site struct {
	Serve
	Env
	lifecycle
	operation
	oversight
	logger *slog.Logger
	url    string // where this node listens

	filling atomic.Bool // a new demo is getting its samples

	engines
	feed    *events.Feed
	vault   *vault.Vault
	media   *media.Library
	writer  *commands.Writer
	views   *projections.Views
	effects *sagas.Effects
	node    *cluster.Node // nil without --nats
	mail    *mail.Sender  // nil if the site sends no e-mail

	router   *chi.Mux
	commands *commands.API
	queries  *readapi.API
	pages    *web.Pages
	catalog  readapi.Catalog
	shop     orders.Shop
	accounts identity.Accounts

	// workers run beside the writer, on every node, and stop before it.
	workers []func(context.Context) error
}

// Run runs a site until ctx ends, and then finishes what it has accepted.
func (c Serve) Run(ctx context.Context, env Env) (err error) {
	s := &site{Serve: c, Env: env, logger: c.newLogger(env.Stderr)}
	ctx = s.begin(ctx)
	defer func() { err = errors.Join(err, s.end()) }()

	if err := c.check(); err != nil {
		return err
	}
	if err := s.lockFolder(); err != nil {
		return err
	}
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", c.Listen)
	if err != nil {
		return fmt.Errorf("%w; choose another address with --listen", err)
	}
	s.atEnd(func() error { _ = listener.Close(); return nil }) // a server that ran has closed it
	s.url = "http://" + listener.Addr().String()

	for _, step := range []func(context.Context) error{
		s.openTelemetry,
		s.openMail,
		s.openEngines,
		s.openCore,
		s.wireHTTP,
		s.wireSite,
		s.wireDemo,
		s.wireIdentity,
		s.wireCatalog,
		s.wireDiscovery,
		s.wireOrders,
		s.wireShows,
		s.wireListening,
		s.wireCommunity,
		s.wireFeeds,
		s.wireVenues,
		s.wireOperation,
		s.wireConsole,
		s.startCore,
	} {
		if err := step(ctx); err != nil {
			return explainLoss(err)
		}
	}
	if err := s.open(ctx, listener); err != nil && ctx.Err() == nil {
		return err
	}
	fmt.Fprintf(env.Stdout, "Storyhall is ready at %s\n", s.url)
	<-ctx.Done()
	return nil
}
