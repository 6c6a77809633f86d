package app

import (
	"context"
	"errors"
	"fmt"
	"net/url"
	"os"
	"path"
	"path/filepath"
	"strings"
	"time"

	"storyhall/commands"
	sitecommands "storyhall/commands/site"
	"storyhall/events"
	"storyhall/internal/alert"
	"storyhall/internal/backup"
	"storyhall/internal/media"
	"storyhall/projections"
	siteviews "storyhall/projections/site"
	"storyhall/readapi"
	"storyhall/sagas"
)

const (
	backupSchedule = "backup"
	// shelfSpool is emptied before each run, so it has a name that nothing else in the operator's folder has.
	shelfSpool = ".storyhall-spool"
)

// BackupFlags are the settings of scheduled backups.
type BackupFlags struct {
	BackupTo    string        `placeholder:"DIR|URL" help:"Back up what is new every night, to a folder or to https://KEY:SECRET@HOST/BUCKET. Prefer the variable to the flag."`
	BackupStale time.Duration `default:"48h" help:"Raise an alert when the last backup, scheduled or not, is older than this. 0 never does."`
}

func (s *site) wireBackups(ctx context.Context) error {
	sitecommands.BackupRoutes(s.commands)
	readapi.BackupRoutes(s.queries, s.record())
	till := sagas.Till{Providers: s.shop.Providers, Vault: s.vault}
	s.effects.First = func(ctx context.Context) error { return till.AfterRestore(ctx, s.effects) }
	s.alert("backup_stale", "The last backup is old", s.staleBackup)
	s.alert("effects_waiting", "The site was restored, and calls no provider yet", s.waitingEffects)
	if s.BackupTo == "" {
		return nil
	}
	s.schedule(backupSchedule, "30 2 * * *", s.backUp)
	return blame("--backup-to", s.checkShelf(ctx))
}

// checkShelf refuses a wrong setting. A bucket that can't be reached must not keep the site down, so that is left for
// the first run to report.
func (s *site) checkShelf(ctx context.Context) error {
	if isURL(s.BackupTo) {
		to, err := media.ParseS3(s.BackupTo)
		if files, notS3 := url.Parse(s.S3); err == nil && notS3 == nil && to.Host == files.Host && nested(to.Path, files.Path) {
			return errors.New("it overlaps --s3, from which unused files are removed; name another bucket")
		}
		return err
	}
	to, err := filepath.Abs(s.BackupTo)
	if data, failure := filepath.Abs(s.Data); err == nil && failure == nil && nested(to, data) {
		return errors.New("it overlaps --data; name a folder on another disk")
	}
	_, err = s.openShelf(ctx)
	return err
}

func isURL(text string) bool { return strings.Contains(text, "://") }

func nested(a, b string) bool {
	a, b = path.Clean(a)+"/", path.Clean(b)+"/"
	return strings.HasPrefix(a, b) || strings.HasPrefix(b, a)
}

func (s *site) openShelfStore(ctx context.Context, place string) (media.Store, error) {
	if isURL(place) {
		return media.OpenS3(ctx, place, "", s.Now)
	}
	return media.Folder{Dir: place}, nil
}

func (s *site) openShelf(ctx context.Context) (shelf backup.Shelf, _ error) {
	store, err := s.openShelfStore(ctx, s.BackupTo)
	if err != nil {
		return shelf, err
	}
	spool := s.media.SpoolDir
	if !isURL(s.BackupTo) {
		spool = filepath.Join(s.BackupTo, shelfSpool) // a folder takes files from its own file system alone
	}
	shelf.Library, err = spooling(store, spool, s.ReserveMB<<20)
	return shelf, err
}

func (s *site) backUp(ctx context.Context) (string, error) {
	if !isURL(s.BackupTo) {
		_ = os.RemoveAll(filepath.Join(s.BackupTo, shelfSpool)) // what a crash has left; only space is at stake
	}
	shelf, err := s.openShelf(ctx)
	if err != nil {
		return "", err
	}
	run, err := shelf.Add(ctx, s.record(), s.Now())
	if err != nil {
		return "", err
	}
	return fmt.Sprintf("%s holds the site up to event %d, with %d new commits.", run.Name, run.To.Position, run.To.Commit-run.From.Commit),
		s.writer.Insist(ctx, func(tx *commands.Tx) error {
			tx.Emit(events.Site, events.BackupMade{Position: run.To.Position, Scheduled: true})
			return nil
		})
}

// staleBackup holds once backups have begun, or were set up, and have stopped. It recurs each day.
func (s *site) staleBackup(r *projections.Reader) alert.Finding {
	since, what := siteviews.Backups.Get(r, events.Site).Last, "The last backup was made"
	if since.IsZero() && s.BackupTo != "" {
		since, what = siteviews.Schedules.Get(r, backupSchedule).Since, "No backup has been made since they were set up"
	}
	age := s.Now().Sub(since)
	if since.IsZero() || s.BackupStale == 0 || age < s.BackupStale {
		return alert.Finding{}
	}
	return alert.Finding{Detail: fmt.Sprintf("%s at %s.", what, since.Format(time.RFC3339)), Occurrence: fmt.Sprint(int(age.Hours() / 24))}
}

func (s *site) waitingEffects(r *projections.Reader) alert.Finding {
	const usual = 30 * time.Second // a check that goes well raises no alert
	if !siteviews.Backups.Get(r, events.Site).Restored || s.Now().Sub(s.began) < usual {
		return alert.Finding{}
	}
	return alert.Finding{Detail: "Payments that were open in the backup have yet to be checked at their providers; the server's log says why. " +
		"Until then no payment is opened, no refund is sent and no e-mail goes out. POST /api/v1/admin/effects/resume gives the check up."}
}
