package app

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"log/slog"
	"math"
	"os"
	"path/filepath"
	"time"

	"storyhall/commands"
	"storyhall/events/log"
	"storyhall/internal/ids"
	"storyhall/internal/lease"
	"storyhall/internal/media"
	"storyhall/internal/vault"
)

// moveTerm is how long a move waits to see that a writer is silent. It is well above the default lease.
const moveTerm = 10 * time.Second

// Move is the move command. It changes nothing where the site was, and goes on from where an earlier try stopped.
type Move struct {
	From Place `embed:"" group:"Where the site is"`
	To   Place `embed:"" prefix:"to-" group:"Where it is to be"`
}

// Run runs the command.
func (c Move) Run(ctx context.Context, env Env) (err error) {
	if c.To.Data == "" {
		c.To.Data = c.From.Data
	}
	from := &site{Env: env, logger: slog.New(slog.NewTextHandler(env.Stderr, nil))}
	to := &site{Env: env, logger: from.logger}
	from.Place, to.Place = c.From, c.To
	ctx = to.begin(from.begin(ctx))
	defer func() { err = errors.Join(err, to.end(), from.end()) }()
	if err := openBothEnds(ctx, from, to); err != nil {
		return err
	}

	// The log goes last, so that no event is there before its keys and files.
	for _, part := range []struct {
		name string
		copy func(ctx context.Context, from, to *site) (int, error)
	}{{"keys", copyKeys}, {"media files", copyMedia}, {"commits", copyLog}} {
		count, err := part.copy(ctx, from, to)
		if err != nil {
			return fmt.Errorf("copy the %s: %w", part.name, err)
		}
		fmt.Fprintf(env.Stdout, "Copied %d %s.\n", count, part.name)
	}
	fmt.Fprintln(env.Stdout, "The site has moved. Serve it from its new place, and no more from the old.")
	return nil
}

func openBothEnds(ctx context.Context, from, to *site) (err error) {
	if err := from.lockFolder(); err != nil {
		return err
	}
	if to.Data == "" || filepath.Clean(to.Data) == filepath.Clean(from.Data) {
		if to.Data = from.Data; to.NATS == "" && from.NATS == "" {
			if to.S3 == from.S3 {
				return errors.New("say where the site is to be, with --to-nats, --to-kurrent, --to-s3 or --to-data")
			}
			defer func() { to.engines = from.engines }() // only the media move
			return from.openRecord(ctx)
		}
	} else if err := to.lockFolder(); err != nil {
		return err
	}
	for _, s := range []*site{from, to} {
		if err := s.openRecord(ctx); err != nil {
			return err
		}
	}
	if err := from.holdLease(ctx); err != nil || to.NATS == from.NATS {
		return err
	}
	return to.holdLease(ctx)
}

// holdLease keeps every node from writing until the end, or refuses if one is.
func (s *site) holdLease(ctx context.Context) error {
	if s.NATS == "" {
		return nil
	}
	l := &lease.Lease{Me: lease.Holder{ID: ids.New(time.Now())}, Term: moveTerm}
	if err := s.patiently(ctx, func(ctx context.Context) error { return l.Open(ctx, s.broker) }); err != nil {
		return err
	}
	s.atEnd(func() error { l.Release(); return nil })
	s.start(l.Run)
	ctx, cancel := context.WithTimeout(ctx, moveTerm+2*time.Second)
	defer cancel()
	if until(ctx, l.Fresh) != nil {
		holder, _ := l.Holder()
		return fmt.Errorf("the node at %s is writing: stop every node first", holder.URL)
	}
	return nil
}

var errOtherSite = errors.New("the new place holds another site, or one that has been served since: empty it first")

func copyKeys(ctx context.Context, from, to *site) (count int, _ error) {
	if last, err := from.log.Last(ctx); err != nil {
		return 0, err
	} else if last.Commit == 0 {
		return 0, errors.New("there is no site to move: check --data, --nats and --kurrent")
	}
	if at, err := to.log.Last(ctx); err != nil {
		return 0, err
	} else if err := log.Holds(ctx, from.log, at); errors.Is(err, log.ErrLost) || errors.Is(err, log.ErrDamaged) {
		return 0, errOtherSite
	}
	if err := from.checkWhole(ctx); err != nil {
		return 0, err
	}
	for name, err := range from.keyStream.Names(ctx) {
		if err == nil {
			err = copyKey(ctx, from.keys, to.keys, name)
		}
		if count++; err != nil {
			return 0, err
		}
	}
	return count, nil
}

// checkWhole refuses a log that lacks what the folder has seen: one that is damaged, or that an earlier move left behind.
func (s *site) checkWhole(ctx context.Context) error {
	state, err := s.openDerived("state")
	if err != nil {
		return err
	}
	if err = commands.Fits(ctx, state, s.log); errors.Is(err, log.ErrLost) {
		return fmt.Errorf("%w. Name the log that the site last ran on, with --nats and --kurrent", err)
	}
	return err
}

func copyKey(ctx context.Context, from, to vault.Keys, name string) error {
	key, err := from.Get(ctx, name)
	if errors.Is(err, vault.ErrErased) {
		if _, err = to.Get(ctx, name); errors.Is(err, vault.ErrErased) {
			return nil
		}
		return to.Erase(ctx, name)
	} else if err == nil {
		err = to.Create(ctx, name, key)
	}
	if err != nil {
		return err
	}
	if held, err := to.Get(ctx, name); err != nil || bytes.Equal(held, key) {
		return err
	}
	return errOtherSite
}

func copyMedia(ctx context.Context, from, to *site) (count int, _ error) {
	source, err := from.openMediaStore(ctx, media.Links{})
	if err != nil {
		return 0, err
	}
	target := &media.Library{SpoolDir: filepath.Join(to.Data, "spool"), Room: func() error { return nil }}
	if target.Store, err = to.openMediaStore(ctx, media.Links{}); err == nil {
		err = os.MkdirAll(target.SpoolDir, 0o700)
	}
	if err != nil {
		return 0, err
	}
	for key, err := range source.Keys(ctx) {
		if err == nil {
			err = copyFile(ctx, source, target, key)
		}
		if count++; err != nil {
			return 0, fmt.Errorf("%s: %w", key, err)
		}
	}
	return count, nil
}

// copyFile leaves a file that is already there, as files never change and are stored whole or not at all.
func copyFile(ctx context.Context, from media.Store, to *media.Library, key string) error {
	if there, _, err := to.Open(ctx, key); err == nil {
		return there.Close()
	} else if !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	file, _, err := from.Open(ctx, key)
	if err != nil {
		return err
	}
	defer file.Close()
	spooled, err := to.Spool(file, math.MaxInt64-1)
	if err != nil {
		return err
	}
	defer spooled.Remove()
	return to.Put(ctx, key, spooled)
}

// copyLog appends what the new log lacks, and then reads all of it back.
func copyLog(ctx context.Context, from, to *site) (count int, _ error) {
	at, err := to.log.Last(ctx)
	if err != nil {
		return 0, err
	}
	for c, err := range log.After(ctx, from.log, at) {
		if err == nil {
			err = to.patiently(ctx, func(ctx context.Context) error { return to.log.Append(ctx, c) })
		}
		if err != nil {
			return 0, err
		}
	}
	for _, err := range log.After(ctx, to.log, log.Checkpoint{}) {
		if count++; err != nil {
			return 0, err
		}
	}
	return count, nil
}
