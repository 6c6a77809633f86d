package audio

import (
	"bytes"
	"iter"
	"strconv"
	"time"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
)

const (
	id3HeaderBytes = 10
	id3v1Bytes     = 128
)

// id3Length returns the whole length of the ID3v2 tag that stands at a place, or 0.
func id3Length(from *source, at int64) int64 {
	h := from.peek(at, id3HeaderBytes)
	if len(h) < id3HeaderBytes || string(h[:3]) != "ID3" || h[3] < 2 || h[3] > 4 {
		return 0
	}
	const hasFooter = 0x10
	if h[3] == 4 && h[5]&hasFooter != 0 {
		return 2*id3HeaderBytes + syncsafe(h[6:])
	}
	return id3HeaderBytes + syncsafe(h[6:])
}

// syncsafe reads a number of seven bits a byte.
func syncsafe(data []byte) (n int64) {
	for _, b := range data {
		n = n<<7 | int64(b&0x7f)
	}
	return n
}

// readID3 reads the ID3v2 tag at a place, if there is one, and returns its length.
func (t *tags) readID3(from *source, at int64) int64 {
	length := id3Length(from, at)
	body := fields(from.read(at, length))
	header := body.take(id3HeaderBytes)
	if len(header) < id3HeaderBytes {
		return 0
	}
	tag, extended := id3{version: header[3], unsynchronised: header[5]&0x80 != 0}, header[5]&0x40 != 0
	if tag.unsynchronised && tag.version < 4 {
		body = resynchronise(body)
	}
	if extended && tag.version == 3 {
		body.take(body.big(4))
	} else if extended {
		body.take(syncsafe(body.take(4)) - 4)
	}
	for name, frame := range tag.frames(body) {
		switch name {
		case "APIC", "PIC":
			t.readID3Picture(name, frame)
		case "CHAP":
			t.readID3Chapter(tag, frame)
		default:
			if name[0] == 'T' {
				t.set(name, t.id3Text(frame))
			}
		}
	}
	return length
}

func resynchronise(data []byte) []byte { return bytes.ReplaceAll(data, []byte{0xff, 0}, []byte{0xff}) }

type id3 struct {
	version        byte
	unsynchronised bool
}

// frames yields the frames that are neither compressed nor encrypted.
func (tag id3) frames(body fields) iter.Seq2[string, fields] {
	return func(yield func(string, fields) bool) {
		for len(body) > 6 && body[0] != 0 {
			if name, frame, plain := tag.next(&body); plain && !yield(name, frame) {
				return
			}
		}
	}
}

func (tag id3) next(body *fields) (name string, frame fields, plain bool) {
	if tag.version == 2 {
		return body.text(3), body.take(body.big(3)), true
	}
	name = body.text(4)
	length, flags := body.take(4), body.big(2)
	safe, whole := syncsafe(length), length.big(4)
	if tag.version == 3 {
		frame = body.take(whole)
		frame.take(flags >> 5 & 1) // its group
		return name, frame, flags&0xc0 == 0
	}
	// iTunes wrote the lengths of version 4 as those of version 3.
	if whole&0x80808080 != 0 || !startsFrame(*body, safe) && startsFrame(*body, whole) {
		safe = whole
	}
	if frame = body.take(safe); tag.unsynchronised || flags&0x02 != 0 {
		frame = resynchronise(frame)
	}
	frame.take(flags>>6&1 + 4*(flags&1)) // its group and its decoded length
	return name, frame, flags&0x0c == 0
}

// startsFrame reports whether a frame, the padding or the end of the tag is at a place.
func startsFrame(body fields, at int64) bool {
	if at > int64(len(body)) {
		return false
	}
	body.take(at)
	name := body.take(4)
	return len(bytes.Trim(name, "\x00")) == 0 || len(bytes.Trim(name, "ABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789")) == 0
}

func (t *tags) id3Text(frame fields) string {
	charsets := [...]encoding.Encoding{
		t.legacy, unicode.UTF16(unicode.LittleEndian, unicode.UseBOM), unicode.UTF16(unicode.BigEndian, unicode.UseBOM), unicode.UTF8,
	}
	charset := charsets[frame.big(1)%4]
	return decode(charset, frame)
}

// skipText passes over a text that ends in a zero of so many bytes.
func (f *fields) skipText(width int64) {
	for f.big(width) != 0 { //nolint:revive // reading is the work
	}
}

func (t *tags) readID3Picture(name string, frame fields) {
	width := int64(1)
	if charset := frame.big(1); charset == 1 || charset == 2 {
		width = 2
	}
	if name == "PIC" {
		frame.take(3)
	} else {
		frame.skipText(1) // the media type
	}
	kind := frame.big(1)
	frame.skipText(width) // the description
	t.picture(kind, frame)
}

func (t *tags) readID3Chapter(tag id3, frame fields) {
	frame.skipText(1) // its id
	start, title := time.Duration(frame.big(4))*time.Millisecond, ""
	frame.take(12) // its end, and both as offsets
	for name, inner := range (id3{version: tag.version}).frames(frame) {
		if name == "TIT2" {
			title = t.id3Text(inner)
		}
	}
	t.chapter(start, title)
}

// readID3v1 reads the tag at the file's end, if there is one, and returns its length.
func (t *tags) readID3v1(from *source) int64 {
	tag := fields(from.read(from.size-id3v1Bytes, id3v1Bytes))
	if tag.text(3) != "TAG" {
		return 0
	}
	for _, name := range []string{"TITLE", "ARTIST", "ALBUM"} {
		t.set(name, decode(t.legacy, tag.take(30)))
	}
	tag.take(4 + 28) // the year and the comment
	if tag.big(1) == 0 {
		t.set("TRACKNUMBER", strconv.FormatInt(tag.big(1), 10))
	}
	return id3v1Bytes
}
