package app

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"path/filepath"
	"time"

	"storyhall/commands"
	"storyhall/events/log"
	"storyhall/internal/backup"
	"storyhall/internal/ids"
	"storyhall/internal/lease"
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

	tally, err := move(ctx, from, to)
	if err != nil {
		return err
	}
	fmt.Fprintf(env.Stdout, "Copied %v.\n", tally)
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

// move copies what the new place lacks, and then reads all of its log back.
func move(ctx context.Context, from, to *site) (*backup.Tally, error) {
	span, err := lacking(ctx, from, to)
	if err != nil {
		return nil, err
	}
	source, err := from.openStill(ctx)
	if err == nil && from.NATS != "" && from.S3 == "" {
		source.Media.Store, err = from.soleFolder(ctx, source.Media.Store)
	}
	if err != nil {
		return nil, err
	}
	target, err := to.openStill(ctx)
	if err != nil {
		return nil, err
	}
	tally := &backup.Tally{Next: target}
	if err := source.CopyTo(ctx, tally, span); err != nil {
		return nil, err
	}
	for _, err := range log.After(ctx, to.log, log.Checkpoint{}) {
		if err != nil {
			return nil, err
		}
	}
	return tally, to.notePlace(ctx, func(note *placeNote) error {
		note.Media = cmp.Or(note.Media, to.mediaPlace()) // one that the old place shares stays, so that the move can be repeated
		return nil
	})
}

func lacking(ctx context.Context, from, to *site) (span backup.Span, err error) {
	if span.To, err = from.log.Last(ctx); err != nil {
		return span, err
	} else if span.To.Commit == 0 {
		return span, errors.New("there is no site to move: check --data, --nats and --kurrent")
	}
	if span.From, err = to.log.Last(ctx); err != nil {
		return span, err
	} else if err := log.Holds(ctx, from.log, span.From); errors.Is(err, log.ErrLost) || errors.Is(err, log.ErrDamaged) {
		return span, backup.ErrOtherSite
	}
	if err := from.checkWhole(ctx); err != nil {
		return span, err
	}
	return span, from.checkMediaPlace(ctx)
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
