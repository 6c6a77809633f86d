package backup

import (
	"bytes"
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"slices"
	"strings"
	"time"

	"github.com/goccy/go-json"

	"storyhall/events/log"
	"storyhall/internal/media"
	"storyhall/internal/vault"
)

const (
	// Latest names the newest run on a shelf.
	Latest = "latest"
	// partBytes bounds how much of a run's archive waits on local disk.
	partBytes = 64 << 20
)

// Shelf is a folder or a bucket of scheduled backups. Each media file is there once, as an archive of its own. Each run
// adds an archive of the commits and keys since the run before, with a list of the media files that the site then had.
// Nothing is ever deleted from it.
type Shelf struct{ *media.Library }

// Run is one backup on a shelf. It is stored last, so a run that was cut short does not exist.
type Run struct {
	Name     string `json:"name"`
	Previous string `json:"previous,omitempty"` // the run that it continues
	Parts    int    `json:"parts"`              // into which its archive is cut
	Header
	Keys vault.Mark `json:"keys"`
}

func runKey(name string) string       { return "runs/" + name + ".json" }
func (r Run) partKey(part int) string { return fmt.Sprintf("parts/%s/%06d", r.Name, part) }
func shelvedKey(key string) string    { return mediaFolder + key + ".tar" }

// Add backs a site up, while it goes on serving.
func (s Shelf) Add(ctx context.Context, site Record, now time.Time) (run Run, err error) {
	err = site.Media.Hold.While(ctx, func(ctx context.Context) (err error) {
		if run, err = s.plan(ctx, site, now); err != nil {
			return err
		}
		fill := func(to *writer) error { return site.CopyTo(ctx, shelver{to, s}, run.Span) }
		err = piped(run.Header, fill, func(archive io.Reader) (err error) {
			for size := int64(partBytes); size == partBytes && err == nil; run.Parts++ {
				size, err = put(ctx, s.Library, run.partKey(run.Parts), io.LimitReader(archive, partBytes))
			}
			return err
		})
		if err != nil {
			return err
		}
		data, err := json.Marshal(run)
		for _, name := range []string{run.Name, Latest} {
			if err == nil {
				_, err = put(ctx, s.Library, runKey(name), bytes.NewReader(data))
			}
		}
		return err
	})
	return run, err
}

// plan continues the latest run if the log does. It starts afresh after a restore from an earlier one, and if somebody
// has deleted any of what it would continue.
func (s Shelf) plan(ctx context.Context, site Record, now time.Time) (run Run, err error) {
	if run.Header, err = site.begin(ctx, now); err != nil {
		return run, err
	}
	run.Name = run.Taken.Format("2006-01-02T150405Z-") + strings.ToLower(rand.Text()[:6])
	if run.Keys, err = site.Keys.End(ctx); err != nil {
		return run, err
	}
	latest, err := s.run(ctx, Latest)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return run, nil
	case err != nil:
		return run, err
	case latest.To.Log != run.To.Log:
		return run, errors.New("--backup-to holds the backups of another site: give this one a place of its own")
	}
	if err = log.Holds(ctx, site.Log, latest.To); errors.Is(err, log.ErrLost) || errors.Is(err, log.ErrDamaged) {
		return run, nil
	} else if err != nil {
		return run, err
	}
	whole, err := s.holds(ctx, latest.Name)
	if whole {
		run.Previous, run.From, run.KeysAfter = latest.Name, latest.To, latest.Keys
	}
	return run, err
}

// holds reports whether a run and all those that it continues are there, with their parts.
func (s Shelf) holds(ctx context.Context, name string) (bool, error) {
	runs, err := s.chain(ctx, name)
	if errors.Is(err, fs.ErrNotExist) || errors.Is(err, ErrDamaged) {
		return false, nil
	}
	for _, run := range runs {
		for part := range run.Parts {
			if there, err := has(ctx, s, run.partKey(part)); !there {
				return false, err
			}
		}
	}
	return err == nil, err
}

// chain returns a run, and then those that it continues.
func (s Shelf) chain(ctx context.Context, name string) (runs []Run, _ error) {
	for name != "" {
		run, err := s.run(ctx, name)
		if err != nil {
			return nil, err
		} else if slices.ContainsFunc(runs, func(later Run) bool { return later.Name == run.Name }) {
			return nil, damaged("its runs go round in a circle")
		}
		runs, name = append(runs, run), run.Previous
	}
	return runs, nil
}

func (s Shelf) run(ctx context.Context, name string) (run Run, _ error) {
	file, _, err := s.Open(ctx, runKey(name))
	if err != nil {
		return run, fmt.Errorf("the backup %q: %w", name, err)
	}
	defer file.Close()
	data, err := io.ReadAll(io.LimitReader(file, mostEntryBytes))
	if err == nil && json.Unmarshal(data, &run) != nil {
		err = damaged(runKey(name) + " is unreadable")
	}
	return run, err
}

// piped lets read have an archive as it is written.
func piped(h Header, fill func(*writer) error, read func(io.Reader) error) error {
	from, to := io.Pipe()
	written := make(chan error, 1)
	go func() {
		err := write(to, h, fill)
		to.CloseWithError(err)
		written <- err
	}()
	err := read(from)
	from.CloseWithError(err)
	return cmp.Or(<-written, err)
}

// shelver is the sink of a run: it puts new files on the shelf, and lists all.
type shelver struct {
	*writer
	shelf Shelf
}

func (s shelver) File(ctx context.Context, key string, content Content) error {
	there, err := has(ctx, s.shelf, shelvedKey(key))
	if err == nil && !there {
		fill := func(to *writer) error { return to.File(ctx, key, content) }
		err = piped(Header{Format: Format, Taken: s.taken, Files: 1}, fill, func(archive io.Reader) error {
			_, err := put(ctx, s.shelf.Library, shelvedKey(key), archive)
			return err
		})
	}
	if err != nil {
		return err
	}
	return s.add(listedFolder, []byte(key+"\n"))
}

// Backup returns a run with all those that it continues.
func (s Shelf) Backup(ctx context.Context, name string) (Backup, error) {
	runs, err := s.chain(ctx, cmp.Or(name, Latest))
	if err != nil {
		return Backup{}, err
	}
	whole := runs[0].Header
	whole.From = log.Checkpoint{}
	return Backup{whole, func(ctx context.Context, to Sink) error {
		at := whole.From
		for i, run := range slices.Backward(runs) {
			listed := func(key string) error { return s.copyFile(ctx, to, key) }
			if i > 0 {
				listed = func(string) error { return nil }
			}
			if err := s.copyRun(ctx, to, run, Span{From: at, To: run.To}, listed); err != nil {
				return fmt.Errorf("%s: %w", run.Name, err)
			}
			at = run.To
		}
		return nil
	}}, nil
}

func (s Shelf) copyRun(ctx context.Context, to Sink, run Run, want Span, listed func(string) error) error {
	var parts []io.Reader
	for part := range run.Parts {
		file, _, err := s.Open(ctx, run.partKey(part))
		if err != nil {
			return fmt.Errorf("%s: %w", run.partKey(part), err)
		}
		defer file.Close()
		parts = append(parts, file)
	}
	archive, err := Open(buffered(io.MultiReader(parts...)))
	if err != nil {
		return err
	} else if archive.Span != want {
		return damaged("it does not continue the run before")
	}
	archive.listed = listed
	return archive.CopyTo(ctx, to)
}

func (s Shelf) copyFile(ctx context.Context, to Sink, key string) error {
	file, _, err := s.Open(ctx, shelvedKey(key))
	if err == nil {
		defer file.Close()
		var archive *Reader
		if archive, err = Open(buffered(file)); err == nil {
			err = archive.CopyTo(ctx, to)
		}
	}
	if err != nil {
		return fmt.Errorf("%s: %w", shelvedKey(key), err)
	}
	return nil
}
