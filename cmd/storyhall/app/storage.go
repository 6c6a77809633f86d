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
	"storyhall/internal/media"
	"storyhall/internal/store"
	"storyhall/internal/vault"
)

// StorageFlags say where a site keeps things.
type StorageFlags struct {
	Data          string `placeholder:"DIR" help:"The site's folder: storyhall-data by default, or storyhall-demo for a demo."`
	ReserveMB     uint64 `name:"reserve-mb" default:"256" help:"With less free disk than this, the site serves reads and refuses changes."`
	AcceptLogLoss bool   `help:"Start on a log that has lost its last events, and rebuild all that was derived from it."`
	Redis         string `placeholder:"URL" help:"Keep views and rate limits in Redis: redis://:PASSWORD@HOST:6379/0, with ?master_name=NAME for Sentinel."`
}

// engines are the parts that a site may keep in its folder or on other servers.
type engines struct {
	log        log.Log
	keys       vault.Keys
	stateStore store.Store
	viewStore  store.Store
	room       func() error
	redis      *redis.Client // nil without --redis
}

func (s *site) lockFolder() error {
	if s.Data == "" {
		if s.Data = "storyhall-data"; s.Demo {
			s.Data = "storyhall-demo"
		}
	}
	if err := os.MkdirAll(s.Data, 0o700); err != nil {
		return fmt.Errorf("make the data folder: %w", err)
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
	b, err := broker.Embed(filepath.Join(s.Data, "log"), s.logger)
	if err != nil {
		return err
	}
	s.atEnd(func() error { b.Close(); return nil })
	if s.log, err = log.OpenJetStream(ctx, b); err != nil {
		return err
	}
	if s.keys, err = vault.OpenJetStream(ctx, b); err != nil {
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

func (s *site) openViewStore(ctx context.Context) (err error) {
	if s.Redis == "" {
		s.viewStore, err = s.openDerived("views")
		return err
	}
	if s.redis, err = store.ConnectRedis(ctx, s.Redis); err != nil {
		return err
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

func (s *site) openMedia() error {
	spool := filepath.Join(s.Data, "spool")
	folder := media.Folder{Dir: filepath.Join(s.Data, "media"), Links: s.mediaLinks()}
	s.media = &media.Library{Store: folder, SpoolDir: spool, Room: s.room, Logger: s.logger}
	return errors.Join(os.RemoveAll(spool), os.MkdirAll(spool, 0o700), os.MkdirAll(folder.Dir, 0o700))
}

func (s *site) mediaLinks() media.Links { return media.Links{Signer: s.vault.Signer("media")} }

// explainLoss tells the operator what to do about a log that is not what it was.
func explainLoss(err error) error {
	switch {
	case errors.Is(err, log.ErrLost):
		return fmt.Errorf("%w.\nRestore the data folder from a backup, or start once with --accept-log-loss to go on without those events", err)
	case errors.Is(err, log.ErrDamaged):
		return fmt.Errorf("%w.\nRestore the data folder from a backup", err)
	}
	return err
}
