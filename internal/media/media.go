// Package media stores audio and images. A key looks like "<id>/audio.mp3": each file has a folder of its own,
// because some CDNs sign whole folders. A file never changes.
package media

import (
	"context"
	"io"
	"iter"
	"log/slog"
	"path"
	"strings"
	"time"
)

// Path is where the site serves media.
const Path = "/media/"

// PublicPrefix starts the keys of files that anyone may fetch, such as covers.
const PublicPrefix = "public/"

// Store is an engine. Every one passes mediatest.Run.
type Store interface {
	// Put stores a file durably. It may move the file rather than copy it.
	Put(ctx context.Context, key string, file *Spooled) error
	// Open returns a file and its size, or fs.ErrNotExist.
	Open(ctx context.Context, key string) (File, int64, error)
	// Delete removes a file, if it is there.
	Delete(ctx context.Context, key string) error
	// Keys yields the key of every file.
	Keys(ctx context.Context) iter.Seq2[string, error]
	// URL returns where a file can be fetched, with byte ranges, until it expires.
	URL(ctx context.Context, key string, expires time.Time) (string, error)
}

// File is a stored file.
type File interface {
	io.ReadSeekCloser
	io.ReaderAt
}

// Library is the store, with a folder for files on their way into it.
type Library struct {
	Store
	SpoolDir string
	// Room refuses when the disk is nearly full.
	Room   func() error
	Logger *slog.Logger
	Hold   *Hold
}

// Delete removes a file, once no backup is being made.
func (l *Library) Delete(ctx context.Context, key string) error {
	if err := l.Hold.Wait(ctx); err != nil {
		return err
	}
	return l.Store.Delete(ctx, key)
}

// Discard deletes a file that nothing refers to. If that fails, or a backup is being made, it is left for the sweep.
func (l *Library) Discard(ctx context.Context, key string) {
	held, err := l.Hold.Held(ctx)
	if !held && err == nil {
		err = l.Store.Delete(ctx, key)
	}
	if err != nil {
		l.Logger.Warn("an unused media file could not be deleted", "key", key, "error", err)
	}
}

// PublicURL returns the lasting address of a public file, or nothing for no key.
func PublicURL(key string) string {
	if !strings.HasPrefix(key, PublicPrefix) {
		return ""
	}
	return Path + key
}

var types = map[string]string{
	".mp3": "audio/mpeg", ".m4a": "audio/mp4", ".m4b": "audio/mp4", ".flac": "audio/flac", ".ogg": "audio/ogg",
	".opus": "audio/ogg", ".wav": "audio/wav", ".jpg": "image/jpeg", ".png": "image/png", ".vtt": "text/vtt; charset=utf-8",
}

// Type returns the media type of a key. It is never one that a browser would run.
func Type(key string) string {
	if known, ok := types[path.Ext(key)]; ok {
		return known
	}
	return "application/octet-stream"
}
