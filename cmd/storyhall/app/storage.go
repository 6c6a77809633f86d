package app

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/gofrs/flock"
	"github.com/redis/go-redis/v9"

	"storyhall/events/log"
	"storyhall/internal/broker"
	"storyhall/internal/disk"
	"storyhall/internal/store"
	"storyhall/internal/vault"
)

// kurrentStream is the log's stream in KurrentDB.
const kurrentStream = "storyhall"

// Place says where a site keeps what can't be rebuilt.
type Place struct {
	Data      string `placeholder:"DIR" help:"The site's folder: storyhall-data by default, or storyhall-demo for a demo."`
	NATS      string `name:"nats" placeholder:"URLS" help:"Keep the log and the keys in these NATS servers, which several nodes may share."`
	NATSSyncs bool   `name:"nats-syncs" help:"Vouch that the NATS servers have sync_interval: always, where they won't say."`
	Kurrent   string `placeholder:"URL" help:"Keep the log in KurrentDB or EventStoreDB: esdb://USER:PASSWORD@HOST:2113. It needs --nats too."`
	S3        string `name:"s3" placeholder:"URL" help:"Keep media in a bucket: https://KEY:SECRET@HOST/BUCKET?region=REGION."`
}

// StorageFlags say where a site keeps things.
type StorageFlags struct {
	Place    `embed:""`
	CDNFlags `embed:""`

	S3Public      string `name:"s3-public" placeholder:"URL" help:"Where listeners reach the S3 store, if not where this node does."`
	ReserveMB     uint64 `name:"reserve-mb" default:"256" help:"With less free disk than this, the site serves reads and refuses changes."`
	AcceptLogLoss bool   `help:"Start on a log that has lost its last events, and rebuild all that was derived from it."`
	Redis         string `placeholder:"URL" help:"Keep views and rate limits in Redis: redis://:PASSWORD@HOST:6379/0, with ?master_name=NAME for Sentinel."`
}

// engines are the parts that a site may keep in its folder or on other servers.
type engines struct {
	broker     *broker.Broker
	log        log.Log
	keyStream  *vault.JetStream
	keys       vault.Keys
	stateStore store.Store
	viewStore  store.Store
	room       func() error
	redis      *redis.Client // nil without --redis
}

func (s *site) nameFolder() {
	if s.Data == "" {
		if s.Data = "storyhall-data"; s.Demo {
			s.Data = "storyhall-demo"
		}
	}
}

func (s *site) lockFolder() error {
	s.nameFolder()
	if err := os.MkdirAll(s.Data, 0o700); err != nil {
		return fmt.Errorf("make the data folder: %w; choose another with --data", err)
	}
	lock := flock.New(filepath.Join(s.Data, "lock"))
	if held, err := lock.TryLock(); err != nil {
		return fmt.Errorf("lock the data folder: %w", err)
	} else if !held {
		return fmt.Errorf("another Storyhall is using %s: stop it, or choose another folder with --data", s.Data)
	}
	s.atEnd(lock.Unlock)
	return nil
}

func (s *site) openEngines(ctx context.Context) (err error) {
	s.room = disk.Guard(s.Data, s.ReserveMB<<20)
	if err := s.openRecord(ctx); err != nil {
		return err
	}
	if err := s.settle(ctx); err != nil {
		return err
	}
	if s.AcceptLogLoss {
		if err := os.RemoveAll(filepath.Join(s.Data, "derived")); err != nil {
			return err
		}
	}
	if s.stateStore, err = s.openDerived("state"); err != nil {
		return err
	}
	return s.openViewStore(ctx)
}

// openRecord opens the log and the keys.
func (s *site) openRecord(ctx context.Context) error {
	if err := s.openBroker(ctx); err != nil {
		return err
	}
	if s.Kurrent != "" {
		kurrent, err := log.OpenKurrent(s.Kurrent, kurrentStream)
		if err != nil {
			return blame("--kurrent", err)
		}
		s.log = kurrent
		s.atEnd(kurrent.Close)
	}
	return s.patiently(ctx, func(ctx context.Context) (err error) {
		if s.Kurrent == "" {
			if s.log, err = log.OpenJetStream(ctx, s.broker); err != nil {
				return err
			}
		}
		s.keyStream, err = vault.OpenJetStream(ctx, s.broker)
		s.keys = remoteKeys{s.keyStream}
		return err
	})
}

func (s *site) openBroker(ctx context.Context) (err error) {
	switch {
	case s.NATS != "":
		s.broker, err = broker.Connect(s.NATS, s.logger)
		err = blame("--nats", err)
	case s.Kurrent != "":
		err = errors.New("--kurrent needs --nats too, for the keys and the lease")
	default:
		s.broker, err = broker.Embed(filepath.Join(s.Data, "log"), s.logger)
	}
	if err != nil {
		return err
	}
	if s.atEnd(func() error { s.broker.Close(); return nil }); s.NATS == "" {
		return nil
	}
	return s.checkSync(ctx)
}

func (s *site) openViewStore(ctx context.Context) (err error) {
	if s.Redis == "" {
		s.viewStore, err = s.openDerived("views")
		return err
	}
	if s.redis, err = store.ConnectRedis(ctx, s.Redis); err != nil {
		return blame("--redis", err)
	}
	s.atEnd(s.redis.Close)
	views := store.Redis{Client: s.redis}
	if s.viewStore = views; s.AcceptLogLoss {
		return views.Clear(ctx)
	}
	return nil
}

func (s *site) openDerived(name string) (store.Store, error) {
	p, err := store.OpenPebble(filepath.Join(s.Data, "derived", name), s.logger)
	if err != nil {
		return nil, err
	}
	s.atEnd(p.Close)
	return p, nil
}

// explainLoss tells the operator what to do about a log that is not what it was.
func explainLoss(err error) error {
	switch {
	case errors.Is(err, log.ErrLost):
		return fmt.Errorf("%w.\nIf the site is new to --nats or --kurrent, first copy it there with storyhall move. "+
			"Otherwise restore it from a backup, or start once with --accept-log-loss to go on without those events", err)
	case errors.Is(err, log.ErrDamaged):
		return fmt.Errorf("%w.\nRestore the data folder from a backup", err)
	}
	return err
}
