package backup

import (
	"bufio"
	"bytes"
	"context"
	"io"
	"math"
	"time"

	"storyhall/events"
	"storyhall/events/log"
	"storyhall/internal/ids"
	"storyhall/internal/vault"
)

// Backup is a whole site, which can be read more than once.
type Backup struct {
	Header
	CopyTo func(context.Context, Sink) error
}

func buffered(from io.Reader) io.Reader { return bufio.NewReaderSize(from, 64<<10) }

// File returns the backup in a file that Record.Archive wrote.
func File(file io.ReaderAt) (Backup, error) {
	open := func() (*Reader, error) { return Open(buffered(io.NewSectionReader(file, 0, math.MaxInt64))) }
	archive, err := open()
	if err != nil {
		return Backup{}, err
	} else if archive.From.Commit != 0 || archive.To.Commit == 0 {
		return Backup{}, damaged("it is a part of a scheduled backup; name the folder that holds them")
	}
	return Backup{archive.Header, func(ctx context.Context, to Sink) error {
		archive, err := open()
		if err != nil {
			return err
		}
		return archive.CopyTo(ctx, to)
	}}, nil
}

// Proof is a sink that keeps nothing, and refuses events that this release could not read.
type Proof struct{ Tally }

// Commit implements Sink.
func (*Proof) Commit(_ context.Context, c log.Commit) error {
	_, err := events.DecodeCommit(c)
	return err
}

// Reopen makes a site of a record that holds a backup and no more: it notes the restore, and ends every session, as
// one that was ended after the backup must not come back.
func (r Record) Reopen(ctx context.Context, h Header, now time.Time) error {
	var body bytes.Buffer
	encoder, at, position := events.NewEncoder(&body), h.To, h.To.Position
	emit := func(subject string, data any) error {
		position++
		e := events.New(subject, data)
		e.Position, e.Time, e.Correlation = position, now.UTC().Truncate(time.Millisecond), h.To.Position+1
		return encoder.Encode(e)
	}
	commit := func() error {
		c := at.Next(bytes.Clone(body.Bytes()))
		at = c.Checkpoint
		body.Reset()
		return r.Log.Append(ctx, c)
	}
	if err := emit(events.Site, events.SiteRestored{Taken: h.Taken}); err != nil {
		return err
	}
	for name, err := range r.Keys.Names(ctx, vault.Mark{}) {
		if err == nil && len(name) == ids.Len { // a person's
			if body.Len() >= log.MaxBodyBytes/2 {
				err = commit()
			}
			if err == nil {
				err = emit(name, events.SessionsEnded{})
			}
		}
		if err != nil {
			return err
		}
	}
	return commit()
}
