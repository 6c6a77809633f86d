package media

import (
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"io"
	"io/fs"
	"os"
	"syscall"

	"storyhall/internal/problem"
)

// roomEvery is how much is written between looks at the free space, so that uploads can't take the log's last room.
const roomEvery = 8 << 20

// Spooled is a file on local disk, on its way into the store.
type Spooled struct {
	*os.File
	Size   int64
	SHA256 string
}

// Spool copies up to limit bytes to a temporary file. The caller must Remove it.
func (l *Library) Spool(from io.Reader, limit int64) (*Spooled, error) {
	file, err := os.CreateTemp(l.SpoolDir, "upload-")
	if err != nil {
		return nil, explain(err)
	}
	spooled, hash := &Spooled{File: file}, sha256.New()
	for err == nil {
		if err = l.Room(); err == nil {
			var n int64
			n, err = io.CopyN(io.MultiWriter(file, hash), from, min(roomEvery, limit+1-spooled.Size))
			spooled.Size += n
		}
		if spooled.Size > limit {
			err = problem.ErrTooLarge.Withf("That file is larger than %d MiB.", limit>>20)
		}
	}
	if err != io.EOF { //nolint:errorlint // a reader ends with this very value
		spooled.Remove()
		return nil, explain(err)
	}
	spooled.SHA256 = hex.EncodeToString(hash.Sum(nil))
	return spooled, nil
}

// PutBytes stores a file that is in memory.
func (l *Library) PutBytes(ctx context.Context, key string, content []byte) error {
	file, err := l.Spool(bytes.NewReader(content), int64(len(content)))
	if err != nil {
		return err
	}
	defer file.Remove()
	return l.Put(ctx, key, file)
}

// Remove deletes the temporary file, unless the store has taken it.
func (s *Spooled) Remove() {
	// Whatever is left in the folder goes at the next start.
	_ = s.Close()
	_ = os.Remove(s.Name())
}

func explain(err error) error {
	_, ours := errors.AsType[*fs.PathError](err)
	switch {
	case errors.Is(err, syscall.ENOSPC):
		return problem.ErrDiskFull
	case ours || problem.From(err) != nil:
		return err
	}
	return problem.ErrInvalid.Withf("The file did not arrive whole.")
}
