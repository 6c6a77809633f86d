package backup

import (
	"archive/tar"
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"hash"
	"io"
	"time"

	"github.com/goccy/go-json"

	"storyhall/events/log"
)

// Format is the version of an archive's layout.
const Format = 1

// An archive is a tar file with these entries. Those that end in a slash are numbered, and hold lines.
const (
	headerEntry  = "storyhall-backup.json" // the first
	keysFolder   = "keys/"                 // a name, a space and a key in hex
	mediaFolder  = "media/"                // by key
	listedFolder = "listed/"               // the keys of media files that are on the shelf
	logFolder    = "log/"                  // commits, as the log has them
	sumEntry     = "sha256"                // the last: the digest of every byte before its content

	// segmentBytes is the size at which an entry takes no more lines.
	segmentBytes = 1 << 20
)

// Header says what an archive holds.
type Header struct {
	Format int       `json:"format"`
	Taken  time.Time `json:"taken"`
	Span
	// Files is about how many media files there are, for a progress bar.
	Files int64 `json:"files"`
}

// begin fixes the end of a backup. Removals must be on hold.
func (r Record) begin(ctx context.Context, now time.Time) (h Header, err error) {
	h = Header{Format: Format, Taken: now.UTC().Truncate(time.Second)}
	if h.To, err = r.Log.Last(ctx); err != nil {
		return h, err
	}
	for _, err := range r.Media.Keys(ctx) {
		if h.Files++; err != nil {
			return h, err
		}
	}
	return h, nil
}

// Archive writes the site as it is now, while it goes on serving.
func (r Record) Archive(ctx context.Context, w io.Writer, now time.Time) error {
	return r.Media.Hold.While(ctx, func(ctx context.Context) error {
		h, err := r.begin(ctx, now)
		if err != nil {
			return err
		}
		return write(w, h, func(to *writer) error { return r.CopyTo(ctx, to, h.Span) })
	})
}

// writer is the sink that makes an archive.
type writer struct {
	tar      *tar.Writer
	sum      hash.Hash
	taken    time.Time
	folder   string // of the lines that are gathering
	lines    bytes.Buffer
	segments int
}

// write makes an archive of what fill passes to it.
func write(to io.Writer, h Header, fill func(*writer) error) error {
	w := &writer{sum: sha256.New(), taken: h.Taken}
	w.tar = tar.NewWriter(io.MultiWriter(to, w.sum))
	header, err := json.Marshal(h)
	if err == nil {
		err = w.entry(headerEntry, int64(len(header)), bytes.NewReader(header))
	}
	if err == nil {
		err = fill(w)
	}
	if err == nil {
		err = errors.Join(w.flush(), w.begin(sumEntry, 2*sha256.Size))
	}
	if err != nil {
		return err
	}
	_, err = fmt.Fprintf(w.tar, "%x", w.sum.Sum(nil))
	return errors.Join(err, w.tar.Close())
}

func (w *writer) begin(name string, size int64) error {
	return w.tar.WriteHeader(&tar.Header{Typeflag: tar.TypeReg, Name: name, Size: size, Mode: 0o600, ModTime: w.taken})
}

func (w *writer) entry(name string, size int64, content io.Reader) error {
	if err := w.begin(name, size); err != nil {
		return err
	}
	_, err := io.CopyN(w.tar, content, size)
	return err
}

func (w *writer) add(folder string, lines []byte) error {
	if folder != w.folder || w.lines.Len() >= segmentBytes {
		if err := w.flush(); err != nil {
			return err
		}
	}
	w.folder = folder
	w.lines.Write(lines)
	return nil
}

func (w *writer) flush() error {
	if w.lines.Len() == 0 {
		return nil
	}
	w.segments++
	return w.entry(fmt.Sprintf("%s%08d", w.folder, w.segments), int64(w.lines.Len()), &w.lines)
}

func (w *writer) Key(_ context.Context, name string, key []byte) error {
	return w.add(keysFolder, []byte(name+" "+hex.EncodeToString(key)+"\n"))
}

func (w *writer) File(_ context.Context, key string, content Content) error {
	if err := w.flush(); err != nil {
		return err
	}
	file, size, err := content()
	if err != nil {
		return err
	}
	defer file.Close()
	return w.entry(mediaFolder+key, size, file)
}

func (w *writer) Commit(_ context.Context, c log.Commit) error {
	message, err := c.Marshal()
	if err != nil {
		return err
	}
	return w.add(logFolder, message)
}
