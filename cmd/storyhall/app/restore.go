package app

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"log/slog"
	"os"
	"time"

	"storyhall/internal/backup"
	"storyhall/internal/media"
	"storyhall/internal/vault"
)

// Restore is the restore command. It writes nothing until it has verified the whole backup.
type Restore struct {
	Source string `arg:"" name:"backup" help:"A file from storyhall backup, or the folder or S3 URL that was --backup-to."`
	Name   string `name:"run" default:"latest" placeholder:"NAME" help:"Which of the scheduled backups, by its name under runs/."`
	Check  bool   `help:"Only verify the backup."`
	Place  `embed:"" group:"Where the site is to be"`
}

// Run runs the command.
func (c Restore) Run(ctx context.Context, env Env) (err error) {
	s := &site{Env: env, logger: slog.New(slog.NewTextHandler(env.Stderr, nil))}
	s.Place = c.Place
	ctx = s.begin(ctx)
	defer func() { err = errors.Join(err, s.end()) }()
	if err := s.checkEmptyFolder(); err != nil && !c.Check {
		return err
	}
	b, err := c.open(ctx, s)
	if err != nil {
		return fmt.Errorf("open the backup: %w", err)
	}
	tally, err := showing(ctx, env, "Verifying", b, new(backup.Proof))
	if err != nil {
		return err
	}
	fmt.Fprintf(env.Stdout, "The backup of %s is whole, up to event %d: %v.\n", b.Taken.Format(time.RFC3339), b.To.Position, tally)
	if c.Check {
		return nil
	}
	if err := s.restore(ctx, b); err != nil {
		return err
	}
	fmt.Fprintln(env.Stdout, "The site is restored. Everyone must log in again, and no provider is called until the open payments are checked.")
	return nil
}

func (c Restore) open(ctx context.Context, s *site) (backup.Backup, error) {
	if info, err := os.Stat(c.Source); !isURL(c.Source) && (err != nil || !info.IsDir()) {
		file, err := os.Open(c.Source)
		if err != nil {
			return backup.Backup{}, err
		}
		s.atEnd(file.Close)
		return backup.File(file)
	}
	store, err := s.openShelfStore(ctx, c.Source)
	if err != nil {
		return backup.Backup{}, err
	}
	return backup.Shelf{Library: &media.Library{Store: store}}.Backup(ctx, c.Name)
}

func (s *site) checkEmptyFolder() error {
	s.nameFolder()
	entries, err := os.ReadDir(s.Data)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	for _, entry := range entries {
		if entry.Name() != "lock" && entry.Name() != "lost+found" {
			return fmt.Errorf("%s holds data: give --data an empty folder", s.Data)
		}
	}
	return err
}

func (s *site) restore(ctx context.Context, b backup.Backup) error {
	for _, step := range []func(context.Context) error{
		func(context.Context) error { return s.lockFolder() }, s.openRecord, s.checkEmptyRecord, s.holdLease,
	} {
		if err := step(ctx); err != nil {
			return err
		}
	}
	mark := func(restoring bool) error {
		return s.notePlace(ctx, func(note *placeNote) error { *note = placeNote{restoring, s.mediaPlace()}; return nil })
	}
	record, err := s.openStill(ctx)
	if err == nil {
		err = mark(true)
	}
	if err == nil {
		_, err = showing(ctx, s.Env, "Restoring", b, record)
	}
	if err == nil {
		err = record.Reopen(ctx, b.Header, s.Now())
	}
	if err != nil {
		return fmt.Errorf("%w; empty the place before you restore again", err)
	}
	return mark(false)
}

func (s *site) checkEmptyRecord(ctx context.Context) error {
	last, err := s.log.Last(ctx)
	if err != nil {
		return err
	}
	keys, err := s.keyStream.End(ctx)
	if err == nil && (last.Commit > 0 || keys != vault.Mark{}) {
		return errors.New("those servers hold data: give --nats and --kurrent empty ones")
	}
	return err
}
