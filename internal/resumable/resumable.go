// Package resumable keeps files that arrive in parts, in a folder that outlives a restart.
package resumable

import (
	"encoding/json"
	"errors"
	"io"
	"io/fs"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
	"time"

	"storyhall/internal/ids"
	"storyhall/internal/media"
	"storyhall/internal/problem"
)

// The refusals about uploads.
var (
	ErrNoSuchUpload = problem.New(http.StatusNotFound, "no_such_upload", "There is no such upload, or it has expired.")
	ErrOffset       = problem.New(http.StatusConflict, "wrong_offset", "The upload does not go on at that offset. Ask for it with HEAD.")
	ErrTooMany      = problem.New(http.StatusConflict, "too_many_uploads", "You have 100 unfinished uploads. Finish or cancel some.")
)

const (
	lifetime      = 72 * time.Hour
	maxUnfinished = 100 // for each user
	roomEvery     = 8 << 20

	recordExtension, dataExtension = ".json", ".part"
)

var validID = regexp.MustCompile(`^[0-9a-z]{1,32}$`)

// Folder holds uploads, each with a note of type N that says what it is for.
type Folder[N any] struct {
	Dir     string
	Library *media.Library

	mutex sync.Mutex
	held  map[string]*hold
}

type hold struct {
	interrupt func()
	released  chan struct{}
}

// Upload is an upload that one request holds until it calls Release.
type Upload[N any] struct {
	Length   int64
	Expires  time.Time
	Finished bool
	Note     N
	// Offset is how much has arrived. It stays short of the end until the upload is finished, so that a client whose
	// last request failed sends it again rather than take the upload for done.
	Offset  int64  `json:"-"`
	Release func() `json:"-"`

	name    string // of its files, without their extensions
	library *media.Library
}

// Create begins an upload.
func (f *Folder[N]) Create(user string, length int64, note N, now time.Time) (id string, expires time.Time, err error) {
	dir := filepath.Join(f.Dir, user)
	f.mutex.Lock()
	defer f.mutex.Unlock()
	if err := errors.Join(f.Library.Room(), os.MkdirAll(dir, 0o700)); err != nil {
		return "", expires, err
	}
	unfinished, _ := fs.Glob(os.DirFS(dir), "*"+dataExtension) // the pattern is valid
	if len(unfinished) >= maxUnfinished && len(unfinished)-sweep[N](dir, "*"+dataExtension, now) >= maxUnfinished {
		return "", expires, ErrTooMany
	}
	id = ids.New(now)
	u := Upload[N]{Length: length, Expires: now.Add(lifetime).UTC(), Note: note, name: filepath.Join(dir, id)}
	if err = u.save(); err == nil {
		err = os.WriteFile(u.name+dataExtension, nil, 0o600)
	}
	return id, u.Expires, err
}

// Open holds one of a user's uploads. A request that holds it already is interrupted, since a client that comes back
// has given that connection up.
func (f *Folder[N]) Open(user, id string, now time.Time, interrupt func()) (*Upload[N], error) {
	if !validID.MatchString(id) {
		return nil, ErrNoSuchUpload
	}
	u := &Upload[N]{name: filepath.Join(f.Dir, user, id), library: f.Library}
	u.Release = f.take(u.name, interrupt)
	err := u.load()
	if errors.Is(err, fs.ErrNotExist) || err == nil && !now.Before(u.Expires) {
		err = errors.Join(ErrNoSuchUpload, u.Delete())
	}
	if err != nil {
		u.Release()
		return nil, err
	}
	return u, nil
}

func (f *Folder[N]) take(name string, interrupt func()) (release func()) {
	f.mutex.Lock()
	defer f.mutex.Unlock()
	for other := f.held[name]; other != nil; other = f.held[name] {
		other.interrupt()
		f.mutex.Unlock()
		<-other.released
		f.mutex.Lock()
	}
	if f.held == nil {
		f.held = map[string]*hold{}
	}
	mine := &hold{interrupt, make(chan struct{})}
	f.held[name] = mine
	return sync.OnceFunc(func() {
		f.mutex.Lock()
		defer f.mutex.Unlock()
		delete(f.held, name)
		close(mine.released)
	})
}

// Sweep deletes the uploads that have expired. What it can't delete waits for the next time.
func (f *Folder[N]) Sweep(now time.Time) (deleted int) {
	return sweep[N](f.Dir, "*/*"+recordExtension, now)
}

func sweep[N any](dir, pattern string, now time.Time) (deleted int) {
	files, _ := fs.Glob(os.DirFS(dir), pattern) // the patterns are valid
	for _, file := range files {
		u := Upload[N]{name: filepath.Join(dir, strings.TrimSuffix(file, filepath.Ext(file)))}
		if err := u.load(); (err == nil || errors.Is(err, fs.ErrNotExist)) && !now.Before(u.Expires) && u.Delete() == nil {
			deleted++
		}
	}
	return deleted
}

func (u *Upload[N]) load() error {
	record, err := os.ReadFile(u.name + recordExtension)
	if err != nil {
		return err
	} else if json.Unmarshal(record, u) != nil {
		return fs.ErrNotExist
	}
	if u.Offset = u.Length; u.Finished {
		return nil
	}
	data, err := os.Stat(u.name + dataExtension)
	if err == nil {
		u.Offset = min(data.Size(), u.Length-1)
	}
	return err
}

func (u *Upload[N]) save() error {
	file, err := os.Create(u.name + ".new")
	if err != nil {
		return err
	}
	if err := errors.Join(json.NewEncoder(file).Encode(u), file.Sync(), file.Close()); err != nil {
		return err
	}
	return os.Rename(file.Name(), u.name+recordExtension)
}

// Append adds the next part, durably. If the part breaks off, what came of it is kept.
func (u *Upload[N]) Append(offset int64, part io.Reader) error {
	if offset != u.Offset {
		return ErrOffset
	}
	file, err := os.OpenFile(u.name+dataExtension, os.O_WRONLY, 0)
	if err != nil {
		return err
	}
	defer file.Close()
	for err == nil && u.Offset < u.Length {
		if err = u.library.Room(); err == nil {
			var n int64
			n, err = io.CopyN(io.NewOffsetWriter(file, u.Offset), part, min(roomEvery, u.Length-u.Offset))
			u.Offset += n
		}
	}
	if _, ours := errors.AsType[*fs.PathError](err); errors.Is(err, io.EOF) {
		err = nil
	} else if err != nil && !ours && problem.From(err) == nil {
		err = problem.ErrInvalid.Withf("The part did not arrive whole. Ask for the offset with HEAD, and go on from there.")
	}
	return errors.Join(err, file.Sync())
}

// Spool returns the whole file for the store to take. The upload keeps its data until Finish.
func (u *Upload[N]) Spool() (*media.Spooled, error) {
	name := filepath.Join(u.library.SpoolDir, "resumed-"+ids.New(u.Expires))
	if os.Link(u.name+dataExtension, name) == nil {
		file, err := os.OpenFile(name, os.O_RDWR, 0)
		return &media.Spooled{File: file, Size: u.Length}, err
	}
	file, err := os.Open(u.name + dataExtension) // the file system has no hard links
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return u.library.Spool(file, u.Length)
}

// Finish drops the data. The note stays until the upload expires, for a client that missed the answer.
func (u *Upload[N]) Finish() error {
	u.Finished = true
	if err := u.save(); err != nil {
		return err
	}
	return os.Remove(u.name + dataExtension)
}

// Delete removes the upload.
func (u *Upload[N]) Delete() error {
	return errors.Join(os.RemoveAll(u.name+dataExtension), os.RemoveAll(u.name+recordExtension))
}
