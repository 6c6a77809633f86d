package app

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"github.com/schollz/progressbar/v3"

	"storyhall/internal/backup"
	"storyhall/internal/client"
	"storyhall/internal/disk"
)

// Backup is the backup command. The file gets its name only once it is verified and synced.
type Backup struct {
	client.Client
	File string `arg:"" help:"The file to write. It replaces an earlier backup, and nothing else."`
}

// Run runs the command.
func (c Backup) Run(ctx context.Context, env Env) error {
	if err := replaceable(c.File); err != nil {
		return err
	}
	file, err := os.CreateTemp(filepath.Dir(c.File), filepath.Base(c.File)+".partial-") // readable by its owner alone
	if err != nil {
		return err
	}
	defer os.Remove(file.Name())
	defer file.Close()
	header, tally, err := c.download(ctx, env, file)
	if err == nil {
		err = file.Sync()
	}
	if err == nil {
		err = os.Rename(file.Name(), c.File)
	}
	if err == nil {
		err = disk.SyncFolder(filepath.Dir(c.File))
	}
	if err != nil {
		return err
	}
	fmt.Fprintf(env.Stdout, "%s holds the site up to event %d: %v. Whoever reads it has all of the site's secrets.\n", c.File, header.To.Position, tally)
	if err := c.Call(ctx, "POST /admin/backups", map[string]uint64{"position": header.To.Position}, nil); err != nil {
		fmt.Fprintf(env.Stderr, "The backup is whole, but the site could not note it: %v\n", err)
	}
	return nil
}

func replaceable(name string) error {
	there, err := os.Open(name)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	} else if err != nil {
		return err
	}
	defer there.Close()
	if info, err := there.Stat(); err == nil && info.Mode().IsRegular() && info.Size() == 0 {
		return nil
	} else if _, err := backup.Open(there); err != nil {
		return fmt.Errorf("%s is there already, and is not a backup: name another file", name)
	}
	return nil
}

func (c Backup) download(ctx context.Context, env Env, file io.Writer) (h backup.Header, _ *backup.Tally, _ error) {
	answer, err := c.Open(ctx, "GET /admin/backup", nil)
	if err != nil {
		return h, nil, err
	}
	defer answer.Close()
	out := bufio.NewWriterSize(file, 1<<20)
	archive, err := backup.Open(bufio.NewReader(io.TeeReader(answer, out)))
	if err != nil {
		return h, nil, err
	}
	tally, err := showing(ctx, env, "Copying", backup.Backup{Header: archive.Header, CopyTo: archive.CopyTo}, nil)
	if unwritten := out.Flush(); unwritten != nil {
		err = unwritten
	} else if err != nil && ctx.Err() == nil {
		err = fmt.Errorf("the backup broke off; if the site is running, its own log says why: %w", err)
	}
	return archive.Header, tally, err
}

// showing copies a backup to a sink, with a bar that is half for the media and half for the log.
func showing(ctx context.Context, env Env, doing string, b backup.Backup, to backup.Sink) (*backup.Tally, error) {
	const half = 500
	share := func(done, all int64) int64 { return half * min(done+1, all+1) / max(all+1, 1) }
	bar := progressbar.NewOptions(2*half, progressbar.OptionSetWriter(env.Stderr), progressbar.OptionSetDescription(doing),
		progressbar.OptionThrottle(200*time.Millisecond), progressbar.OptionSetPredictTime(false), progressbar.OptionClearOnFinish())
	tally := &backup.Tally{Next: to}
	// A bar that can't be drawn is no reason to stop.
	tally.Counted = func() { _ = bar.Set64(share(tally.Files, b.Files) + share(tally.Commits, int64(b.To.Commit))) }
	defer func() { _ = bar.Finish() }()
	return tally, b.CopyTo(ctx, tally)
}
