package media

import (
	"context"
	"errors"
	"io"
	"io/fs"
	"iter"
	"net/url"
	"os"
	"path"
	"path/filepath"
	"strconv"
	"syscall"
	"time"

	"storyhall/internal/disk"
	"storyhall/internal/problem"
	"storyhall/internal/vault"
)

// Folder is the store on local disk, on the same file system as the spool. The site itself serves its files.
type Folder struct {
	Dir   string
	Links Links
}

// Put implements Store.
func (f Folder) Put(_ context.Context, key string, file *Spooled) error {
	name, err := f.name(key)
	if err == nil {
		err = errors.Join(file.Sync(), os.MkdirAll(filepath.Dir(name), 0o700))
	}
	if err == nil {
		err = os.Rename(file.Name(), name)
	}
	for dir := name; err == nil && len(dir) > len(filepath.Clean(f.Dir)); {
		dir = filepath.Dir(dir)
		err = disk.SyncFolder(dir)
	}
	if errors.Is(err, syscall.ENOSPC) {
		return problem.ErrDiskFull
	}
	return err
}

// Open implements Store.
func (f Folder) Open(_ context.Context, key string) (File, int64, error) {
	name, err := f.name(key)
	if err != nil {
		return nil, 0, err
	}
	file, err := os.OpenFile(name, os.O_RDONLY|syscall.O_NONBLOCK, 0) // the flag spares the four calls that would set and clear it
	if err != nil {
		return nil, 0, err
	}
	info, err := file.Stat()
	if err == nil && info.IsDir() {
		err = fs.ErrNotExist
	}
	if err != nil {
		return nil, 0, errors.Join(err, file.Close())
	}
	return file, info.Size(), nil
}

// Delete implements Store.
func (f Folder) Delete(_ context.Context, key string) error {
	name, err := f.name(key)
	if err == nil {
		err = os.Remove(name)
		_ = os.Remove(filepath.Dir(name)) // its own folder, which stays if it holds more
	}
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	return err
}

// Keys implements Store.
func (f Folder) Keys(context.Context) iter.Seq2[string, error] {
	return func(yield func(string, error) bool) {
		if err := f.walk("", yield); err != nil && !errors.Is(err, fs.SkipAll) {
			yield("", err)
		}
	}
}

// walk reads a folder a part at a time, as the top one has an entry for every file.
func (f Folder) walk(under string, yield func(string, error) bool) error {
	dir, err := os.Open(filepath.Join(f.Dir, under))
	if under != "" && errors.Is(err, fs.ErrNotExist) {
		return nil // it went with its last file
	} else if err != nil {
		return err
	}
	defer dir.Close()
	for {
		entries, err := dir.ReadDir(1000)
		if errors.Is(err, io.EOF) || errors.Is(err, fs.ErrNotExist) {
			return nil
		} else if err != nil {
			return err
		}
		for _, entry := range entries {
			if key := path.Join(under, entry.Name()); entry.IsDir() {
				err = f.walk(key, yield)
			} else if !yield(key, nil) {
				err = fs.SkipAll
			}
			if err != nil {
				return err
			}
		}
	}
}

// URL implements Store.
func (f Folder) URL(_ context.Context, key string, expires time.Time) (string, error) {
	return f.Links.Sign(key, expires), nil
}

func (f Folder) name(key string) (string, error) {
	local, err := filepath.Localize(key)
	if err != nil {
		return "", fs.ErrNotExist
	}
	return filepath.Join(f.Dir, local), nil
}

// Links signs the addresses at which the site serves private files.
type Links struct{ Signer *vault.Signer }

// Sign returns a file's address, relative to the site, which works until it expires.
func (l Links) Sign(key string, expires time.Time) string {
	until := strconv.FormatInt(expires.Unix(), 10)
	return Path + key + "?expires=" + until + "&signature=" + l.Signer.Digest(until+" "+key)
}

// Admit reports whether a query is one that Sign made for key, and has not expired.
func (l Links) Admit(key string, query url.Values, now time.Time) bool {
	until := query.Get("expires")
	expires, err := strconv.ParseInt(until, 10, 64)
	return err == nil && now.Unix() < expires && l.Signer.Check(until+" "+key, query.Get("signature"))
}
