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
	"io/fs"
	"regexp"
	"strings"

	"github.com/goccy/go-json"

	"storyhall/events/log"
)

var (
	// ErrNoBackup refuses some other file.
	ErrNoBackup = errors.New("that is not a Storyhall backup")
	// ErrDamaged refuses a backup that is not as it was written.
	ErrDamaged = errors.New("the backup is damaged")
)

const (
	mostEntryBytes = 2 * segmentBytes // of any but a media file
	tarBlock       = 512
)

var keyLine = regexp.MustCompile(`^([\w-]{1,64}) ([0-9a-f]{64})?\n$`)

// Reader reads an archive. Its sink gets each part before the whole is known to be sound, so read it twice.
type Reader struct {
	Header
	from io.Reader
	tar  *tar.Reader
	sum  hash.Hash
	at   log.Checkpoint
	// listed takes the key of each file that is on the shelf. Without it, an archive must have none.
	listed func(key string) error
}

// Open reads an archive's header.
func Open(from io.Reader) (*Reader, error) {
	r := &Reader{from: from, sum: sha256.New()}
	r.tar = tar.NewReader(io.TeeReader(from, r.sum))
	entry, err := r.tar.Next()
	if _, unread := errors.AsType[*fs.PathError](err); unread {
		return nil, err
	} else if err != nil || entry.Name != headerEntry {
		return nil, ErrNoBackup
	}
	data, err := r.content(entry)
	if err != nil {
		return nil, err
	} else if err := json.Unmarshal(data, &r.Header); err != nil {
		return nil, damaged(err)
	} else if r.Format != Format {
		return nil, fmt.Errorf("the backup has format %d and this release reads format %d: upgrade Storyhall", r.Format, Format)
	}
	r.at = r.From
	return r, nil
}

func damaged(cause any) error { return fmt.Errorf("%w: %v", ErrDamaged, cause) }

// CopyTo passes the rest of the archive to a sink, and verifies it.
func (r *Reader) CopyTo(ctx context.Context, to Sink) error {
	for ctx.Err() == nil {
		entry, err := r.tar.Next()
		switch {
		case errors.Is(err, io.EOF):
			return damaged("it is cut short")
		case err != nil:
			return damaged(err)
		case entry.Name == sumEntry:
			return r.end(entry)
		}
		if err := r.pass(ctx, to, entry); errors.Is(err, io.ErrUnexpectedEOF) {
			return damaged("it is cut short")
		} else if err != nil {
			return err
		}
	}
	return ctx.Err()
}

func (r *Reader) pass(ctx context.Context, to Sink, entry *tar.Header) error {
	if entry.Typeflag != tar.TypeReg || sparse(entry) {
		return damaged("an entry is not a plain file")
	}
	if key, isMedia := strings.CutPrefix(entry.Name, mediaFolder); isMedia && validKey(key) {
		return to.File(ctx, key, func() (io.ReadCloser, int64, error) { return io.NopCloser(r.tar), entry.Size, nil })
	}
	data, err := r.content(entry)
	switch {
	case err != nil:
		return err
	case strings.HasPrefix(entry.Name, keysFolder):
		return passKeys(ctx, to, data)
	case strings.HasPrefix(entry.Name, logFolder):
		return r.passCommits(ctx, to, data)
	case strings.HasPrefix(entry.Name, listedFolder) && r.listed != nil:
		return r.passListed(data)
	}
	return damaged(fmt.Sprintf("it has an entry named %.80q", entry.Name))
}

// sparse reports whether an entry could stand for far more bytes than it takes.
func sparse(entry *tar.Header) bool {
	for name := range entry.PAXRecords {
		if strings.HasPrefix(name, "GNU.sparse.") {
			return true
		}
	}
	return false
}

func validKey(key string) bool { return fs.ValidPath(key) && key != "." }

func (r *Reader) content(entry *tar.Header) ([]byte, error) {
	if entry.Size > mostEntryBytes {
		return nil, damaged("an entry is too large")
	}
	data, err := io.ReadAll(r.tar)
	if err != nil {
		return nil, damaged(err)
	}
	return data, nil
}

func passKeys(ctx context.Context, to Sink, data []byte) error {
	for line := range bytes.Lines(data) {
		parts := keyLine.FindSubmatch(line)
		if parts == nil {
			return damaged("a key is unreadable")
		}
		key, _ := hex.AppendDecode(nil, parts[2]) // the pattern has checked it
		if err := to.Key(ctx, string(parts[1]), key); err != nil {
			return err
		}
	}
	return nil
}

func (r *Reader) passListed(data []byte) error {
	for line := range strings.Lines(string(data)) {
		if key := strings.TrimSuffix(line, "\n"); !validKey(key) {
			return damaged("the list of media is unreadable")
		} else if err := r.listed(key); err != nil {
			return err
		}
	}
	return nil
}

func (r *Reader) passCommits(ctx context.Context, to Sink, data []byte) error {
	for len(data) > 0 {
		c, err := log.Unmarshal(data)
		if err != nil {
			return damaged(err)
		}
		data = c.Body
		for range min(c.Events, uint64(len(data))) {
			_, data, _ = bytes.Cut(data, []byte{'\n'})
		}
		c.Body = c.Body[:len(c.Body)-len(data)]
		if err := c.Verify(r.at); err != nil {
			return damaged(err)
		}
		if err := to.Commit(ctx, c); err != nil {
			return err
		}
		r.at = c.Checkpoint
	}
	return nil
}

func (r *Reader) end(entry *tar.Header) error {
	want := hex.EncodeToString(r.sum.Sum(nil))
	if sum, err := r.content(entry); err != nil {
		return err
	} else if string(sum) != want {
		return damaged("it does not match its checksum")
	}
	zeros := make([]byte, 3*tarBlock-len(want)) // tar's padding, and its two last blocks
	if rest, err := io.ReadAll(io.LimitReader(r.from, int64(len(zeros))+1)); err != nil || !bytes.Equal(rest, zeros) {
		return damaged("it does not end as it should")
	}
	if r.at != r.To {
		return damaged("it lacks commits")
	}
	return nil
}
