package app

import (
	"context"
	"errors"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"strings"

	"storyhall/events/log"
	"storyhall/internal/backup"
	"storyhall/internal/broker"
	"storyhall/internal/disk"
	"storyhall/internal/media"
)

// placeNote is kept beside the keys, so that every node and every command sees it.
type placeNote struct {
	// Restoring says that the log may lack its end.
	Restoring bool `json:"restoring,omitempty"`
	// Media is where the site had its media when it last ran.
	Media string `json:"media,omitempty"`
}

// notePlace reads the note, and stores what change makes of it.
func (s *site) notePlace(ctx context.Context, change func(*placeNote) error) error {
	return s.patiently(ctx, func(ctx context.Context) error {
		register, err := broker.OpenRegister[placeNote](ctx, s.broker, "place")
		if err != nil {
			return err
		}
		was, revision, err := register.Get(ctx)
		note := was
		if err == nil {
			err = change(&note)
		}
		if err == nil && note != was {
			_, err = register.Swap(ctx, revision, note)
		}
		if broker.WrongSequence(err) {
			return nil // another node has started at the same moment
		}
		return err
	})
}

var errHalfRestored = errors.New("a restore to this place did not finish: empty it, and restore again")

// settle refuses to serve half a restore, and notes where the media are.
func (s *site) settle(ctx context.Context) error {
	return s.notePlace(ctx, func(note *placeNote) error {
		if note.Restoring {
			return errHalfRestored
		} else if note.Media != "" && note.Media != s.mediaPlace() {
			s.logger.Warn("the media store has changed; unless the files were moved, check --s3", "was", note.Media, "is", s.mediaPlace())
		}
		note.Media = s.mediaPlace()
		return nil
	})
}

// mediaPlace names the media store. It leaves out the host, which may differ from node to node.
func (p Place) mediaPlace() string {
	if at, err := url.Parse(p.S3); err == nil && p.S3 != "" {
		return "the bucket " + strings.Trim(at.Path, "/")
	}
	return "its folder"
}

// checkMediaPlace refuses a media store in which the site's files would not be found.
func (s *site) checkMediaPlace(ctx context.Context) error {
	return s.notePlace(ctx, func(note *placeNote) error {
		switch {
		case note.Restoring:
			return errHalfRestored
		case note.Media != "" && note.Media != s.mediaPlace():
			return fmt.Errorf("the site last ran with its media in %s, not in %s: give --s3 as serve had it", note.Media, s.mediaPlace())
		}
		return nil
	})
}

// record returns what a node that serves can't rebuild.
func (s *site) record() backup.Record {
	return backup.Record{Log: patientLog{s.log, s}, Keys: s.keyStream, Media: s.media}
}

// openStill is record for a site that does not serve, once its log and keys are open.
func (s *site) openStill(ctx context.Context) (backup.Record, error) {
	files, err := s.openMediaStore(ctx, media.Links{})
	if err == nil {
		s.media, err = spooling(files, filepath.Join(s.Data, "spool"), 0)
	}
	return s.record(), err
}

func spooling(files media.Store, spool string, reserve uint64) (*media.Library, error) {
	return &media.Library{Store: files, SpoolDir: spool, Room: disk.Guard(spool, reserve)}, os.MkdirAll(spool, 0o700)
}

// patientLog waits out an election.
type patientLog struct {
	log.Log
	site *site
}

func (l patientLog) Append(ctx context.Context, c log.Commit) error {
	return l.site.patiently(ctx, func(ctx context.Context) error { return l.Log.Append(ctx, c) })
}
