// Package backup copies what a site can't rebuild: to another site, into one file, or bit by bit onto a shelf, and back.
// Everything streams.
package backup

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"math"

	"storyhall/events/log"
	"storyhall/internal/media"
	"storyhall/internal/vault"
)

// ErrOtherSite refuses to mix two sites.
var ErrOtherSite = errors.New("the new place holds another site, or one that has been served since: empty it first")

// errGone says that a file was removed after it was listed. Under a hold, only one that nothing refers to can be.
var errGone = errors.New("the file is gone")

// Content opens a media file and returns its size. A sink that has the file already need not call it.
type Content func() (io.ReadCloser, int64, error)

// Sink takes the parts of a site.
type Sink interface {
	// Key takes the site's secret or a person's key, which is empty if it was erased. A name may come twice.
	Key(ctx context.Context, name string, key []byte) error
	File(ctx context.Context, key string, content Content) error
	Commit(ctx context.Context, c log.Commit) error
}

// Record is the three things that a site can't rebuild. It is also the sink that stores them.
type Record struct {
	Log   log.Log
	Keys  *vault.JetStream
	Media *media.Library
}

// Span is a part of a record. Media are in every span.
type Span struct {
	From log.Checkpoint `json:"from"`
	To   log.Checkpoint `json:"to"`
	// KeysAfter is where in the keys to start.
	KeysAfter vault.Mark `json:"-"`
}

// CopyTo passes a span to a sink. The log goes last, so that no event is there before its keys and files.
func (r Record) CopyTo(ctx context.Context, to Sink, span Span) error {
	if err := r.copyKeys(ctx, to, span.KeysAfter); err != nil {
		return fmt.Errorf("copy the keys: %w", err)
	}
	for key, err := range r.Media.Keys(ctx) {
		if err == nil {
			err = errors.Join(ctx.Err(), to.File(ctx, key, r.content(ctx, key)))
		}
		if err != nil && !errors.Is(err, errGone) {
			return fmt.Errorf("copy the media file %s: %w", key, err)
		}
	}
	if err := r.copyLog(ctx, to, span); err != nil {
		return fmt.Errorf("copy the log: %w", err)
	}
	return nil
}

func (r Record) copyKeys(ctx context.Context, to Sink, after vault.Mark) error {
	for name, err := range r.Keys.Names(ctx, after) {
		var key []byte
		if err == nil {
			key, err = r.Keys.Get(ctx, name)
		}
		if err == nil || errors.Is(err, vault.ErrErased) {
			err = to.Key(ctx, name, key)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (r Record) content(ctx context.Context, key string) Content {
	return func() (io.ReadCloser, int64, error) {
		file, size, err := r.Media.Open(ctx, key)
		if errors.Is(err, fs.ErrNotExist) {
			err = errGone
		}
		return file, size, err
	}
}

func (r Record) copyLog(ctx context.Context, to Sink, span Span) error {
	if span.From == span.To {
		return nil
	}
	for c, err := range log.After(ctx, r.Log, span.From) {
		if err == nil {
			err = to.Commit(ctx, c)
		}
		if err != nil || c.Checkpoint == span.To {
			return err
		}
	}
	return log.ErrLost
}

// Key implements Sink.
func (r Record) Key(ctx context.Context, name string, key []byte) error {
	if len(key) > 0 {
		if err := r.Keys.Create(ctx, name, key); err != nil {
			return err
		}
	}
	switch held, err := r.Keys.Get(ctx, name); {
	case errors.Is(err, vault.ErrErased) && len(key) == 0:
		return nil
	case len(key) == 0:
		return r.Keys.Erase(ctx, name)
	case err != nil || bytes.Equal(held, key):
		return err
	}
	return ErrOtherSite
}

// File implements Sink.
func (r Record) File(ctx context.Context, key string, content Content) error {
	if there, err := has(ctx, r.Media, key); there || err != nil {
		return err
	}
	file, _, err := content()
	if err != nil {
		return err
	}
	defer file.Close()
	_, err = put(ctx, r.Media, key, file)
	return err
}

// Commit implements Sink.
func (r Record) Commit(ctx context.Context, c log.Commit) error { return r.Log.Append(ctx, c) }

// has is all that it takes to skip a file, as files never change and are stored whole or not at all.
func has(ctx context.Context, store media.Store, key string) (bool, error) {
	file, _, err := store.Open(ctx, key)
	if errors.Is(err, fs.ErrNotExist) {
		return false, nil
	} else if err != nil {
		return false, err
	}
	return true, file.Close()
}

func put(ctx context.Context, to *media.Library, key string, content io.Reader) (size int64, _ error) {
	spooled, err := to.Spool(content, math.MaxInt64-1)
	if err != nil {
		return 0, err
	}
	defer spooled.Remove()
	return spooled.Size, to.Put(ctx, key, spooled)
}
