package importer

import (
	"archive/zip"
	"context"
	"errors"
	"io"
	"io/fs"
	"net/netip"
	"os"
	"path"
	"path/filepath"
	"sync"
	"unicode/utf8"

	"storyhall/internal/audio"
	"storyhall/internal/fetch"
	"storyhall/internal/natural"
	"storyhall/internal/problem"
	"storyhall/internal/source"
)

// opened is a source that has been read, and the way to the files that it names.
type opened struct {
	source.Contents
	name   string
	folder fs.FS // nil for a URL, which may name no file of this machine
	web    fetch.Client
	close  func() error
}

func open(ctx context.Context, name string, o source.Options) (s opened, err error) {
	s = opened{name: name, web: fetch.New(fetch.Anywhere), close: func() error { return nil }}
	if fetch.IsURL(name) {
		s.web = fetch.New(nearAsFirst())
		s.Contents, err = source.ReadURL(ctx, s.web, name, o)
		return s, err
	}
	whole, err := filepath.Abs(name)
	if err != nil {
		return s, err
	}
	file, err := os.Open(name)
	if err != nil {
		return s, err
	}
	s.close = file.Close
	info, err := file.Stat()
	switch {
	case err != nil:
	case info.IsDir():
		s.folder = os.DirFS(whole)
		err = s.readFolder(filepath.Base(whole), o)
	case source.Extension(name) == ".zip":
		if s.folder, err = zip.NewReader(file, info.Size()); err == nil {
			err = s.readFolder(source.Stem(filepath.Base(whole)), o)
		}
	case source.IsAudio(name):
		err = problem.ErrInvalid.Withf("That is one audio file; import the folder that it is in.")
	default:
		s.folder = os.DirFS(filepath.Dir(whole))
		s.Contents, err = source.Read(filepath.Base(whole), file, o)
	}
	return s, err
}

// nearAsFirst allows the first address, which the user named. Only if that is private may later ones be.
func nearAsFirst() func(netip.AddrPort) bool {
	var first sync.Once
	var private bool
	return func(to netip.AddrPort) bool {
		first.Do(func() { private = !fetch.Public(to) })
		return private || fetch.Public(to)
	}
}

func (s *opened) readFolder(name string, o source.Options) error {
	folder := source.Folder{Name: name, Open: func(name string) (io.ReadCloser, error) { return s.folder.Open(name) }}
	var unreadable []source.Remark
	err := fs.WalkDir(s.folder, ".", func(name string, _ fs.DirEntry, err error) error {
		if name != "." && source.Hidden(name) {
			return nil
		}
		var info fs.FileInfo
		if err == nil {
			info, err = fs.Stat(s.folder, name)
		}
		if err != nil {
			unreadable = append(unreadable, source.Rejection(name, explain(name, err)))
		} else if info.Mode().IsRegular() {
			folder.Files = append(folder.Files, s.tagged(source.File{File: natural.File{Path: name}, Bytes: info.Size()}, o.Lang))
		}
		return nil
	})
	if err == nil {
		s.Contents, err = source.ReadFolder(folder, o)
	}
	s.Remarks = append(unreadable, s.Remarks...)
	return err
}

// tagged adds what a file's tags say. A file that can't be read is reported when its turn comes.
func (s *opened) tagged(f source.File, lang string) source.File {
	if _, err := fs.Stat(s.folder, path.Join(path.Dir(f.Path), source.Manifest)); err == nil || !source.IsAudio(f.Path) {
		return f
	}
	file, err := s.folder.Open(f.Path)
	if err != nil {
		return f
	}
	defer file.Close()
	if content, ok := file.(io.ReaderAt); ok {
		info, _ := audio.Probe(content, f.Bytes, lang)
		f.Disc, f.Track, f.Artist = info.Disc, info.Track, info.Artist
	}
	return f
}

// file opens what the source names by a URL or a path.
func (s *opened) file(ctx context.Context, name string) (io.ReadCloser, error) {
	if fetch.IsURL(name) {
		return s.web.Get(ctx, name)
	}
	if s.folder == nil {
		return nil, problem.ErrInvalid.Withf("%s is not an http or https address.", name)
	}
	file, err := s.folder.Open(name)
	return file, explain(name, err)
}

func explain(name string, err error) error {
	switch failed, ok := errors.AsType[*fs.PathError](err); {
	case !utf8.ValidString(name):
		return problem.ErrInvalid.Withf("The name %q is not UTF-8; rename it.", name)
	case ok:
		return problem.ErrInvalid.Withf("%s can't be read: %v.", name, failed.Err)
	}
	return err
}
