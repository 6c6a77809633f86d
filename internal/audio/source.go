package audio

import (
	"bufio"
	"bytes"
	"errors"
	"io"
)

const windowBytes = 128 << 10

// source reads a file through a window. Past the end, and after a failure, there is nothing to read,
// so a parser needs no check of its own for either.
type source struct {
	file     io.ReaderAt
	size     int64
	failure  *error
	window   []byte
	windowAt int64
}

func newSource(file io.ReaderAt, size int64) *source {
	return &source{file: file, size: size, failure: new(error)}
}

// fork returns the file with a window of its own, for reading in two places by turns.
func (s *source) fork() *source { return &source{file: s.file, size: s.size, failure: s.failure} }

// peek returns up to n bytes, and at most a window's, which last until the next call.
func (s *source) peek(at int64, n int) []byte {
	if at < 0 || at >= s.size || n <= 0 {
		return nil
	}
	end := min(at+int64(min(n, windowBytes)), s.size)
	if at < s.windowAt || end > s.windowAt+int64(len(s.window)) {
		if s.window == nil {
			s.window = make([]byte, min(windowBytes, s.size))
		}
		s.windowAt, s.window = at, s.fill(s.window[:min(windowBytes, s.size-at)], at)
		if len(s.window) == 0 {
			return nil
		}
	}
	return s.window[at-s.windowAt : end-s.windowAt]
}

// read returns a copy of up to n bytes, and at most maxTagBytes.
func (s *source) read(at, n int64) []byte {
	if n = min(n, s.size-at, maxTagBytes); at < 0 || n <= windowBytes {
		return bytes.Clone(s.peek(at, int(n)))
	}
	return s.fill(make([]byte, n), at)
}

func (s *source) fill(buffer []byte, at int64) []byte {
	if *s.failure != nil {
		return buffer[:0]
	}
	n, err := s.file.ReadAt(buffer, at)
	if n < len(buffer) {
		*s.failure = errors.Join(io.ErrUnexpectedEOF, err)
		return buffer[:0]
	}
	return buffer
}

// find returns where a byte next stands, or the file's size.
func (s *source) find(b byte, at int64) int64 {
	for len(s.peek(at, 1)) > 0 {
		rest := s.window[at-s.windowAt:]
		if i := bytes.IndexByte(rest, b); i >= 0 {
			return at + int64(i)
		}
		at += int64(len(rest))
	}
	return s.size
}

// copy writes a part of the file. The writer keeps its error until it is flushed.
func (s *source) copy(to *bufio.Writer, at, n int64) {
	for n > 0 {
		part := s.peek(at, int(min(n, windowBytes)))
		if _, err := to.Write(part); err != nil || len(part) == 0 {
			return
		}
		at, n = at+int64(len(part)), n-int64(len(part))
	}
}

// fields are bytes that are taken from the front. What is missing reads as nothing, or as zero.
type fields []byte

func (f *fields) take(n int64) fields {
	n = max(0, min(n, int64(len(*f))))
	taken := (*f)[:n]
	*f = (*f)[n:]
	return taken
}

func (f *fields) text(n int64) string { return string(f.take(n)) }

// big takes a big-endian number of n bytes.
func (f *fields) big(n int64) (value int64) {
	for _, b := range f.take(n) {
		value = value<<8 | int64(b)
	}
	return value
}

// little takes a little-endian number of n bytes.
func (f *fields) little(n int64) (value int64) {
	for i, b := range f.take(n) {
		value |= int64(b) << (8 * i)
	}
	return value
}
