package audio

import (
	"iter"
	"slices"
	"strconv"
	"time"

	"golang.org/x/text/encoding/unicode"
)

const maxMP4Tracks = 32

// mp4 is an M4A or M4B file, plain or in fragments.
type mp4 struct {
	*source
	whole, moov part
	sound       mp4Track
}

type mp4Track struct {
	trak, table part
	id, rate    int64
	kind, codec string
}

func openMP4(from *source, start int64, t *tags) (format, error) {
	m := mp4{source: from, whole: part{at: start, end: from.size}}
	m.moov = m.box(m.whole, "moov")
	var tracks []mp4Track
	for trak := range m.boxes(m.moov) {
		if trak.name != "trak" || len(tracks) == maxMP4Tracks {
			continue
		}
		track := m.track(trak)
		if tracks = append(tracks, track); track.kind == "soun" && m.sound.kind == "" {
			m.sound = track
		}
		if track.kind == "vide" && track.codec != "jpeg" && track.codec != "png " { // those are the pictures of chapters
			return nil, ErrUnreadable.Withf("That file is a video. Send its sound alone.")
		}
	}
	switch m.sound.codec {
	case "mp4a", "alac", "Opus", "fLaC":
	case "drms", "enca", "aavd":
		return nil, ErrUnreadable.Withf("That file is copy-protected, so nobody could play it here.")
	default:
		return nil, ErrUnreadable
	}
	m.readItems(t)
	m.readChapters(t, tracks)
	return m, nil
}

func (m mp4) boxes(parent part) iter.Seq[part] {
	return func(yield func(part) bool) {
		for at := parent.at; at+8 <= parent.end; {
			h := fields(m.peek(at, 16))
			length, box := h.big(4), part{name: h.text(4), at: at + 8}
			switch length {
			case 0:
				length = parent.end - at
			case 1:
				length, box.at = h.big(8), at+16
			}
			if box.end = at + min(length, parent.end-at); box.end < box.at || !yield(box) {
				return
			}
			at = box.end
		}
	}
}

// box returns the first box at a path below another, or an empty one.
func (m mp4) box(parent part, path ...string) part {
	if len(path) == 0 {
		return parent
	}
	for box := range m.boxes(parent) {
		if box.name == path[0] {
			return m.box(box, path[1:]...)
		}
	}
	return part{}
}

// head returns the start of a box that has a version and flags, after those.
func (m mp4) head(box part) (version, flags int64, rest fields) {
	rest = m.read(box.at, min(box.end-box.at, 64))
	version, flags = rest.big(1), rest.big(3)
	return version, flags, rest
}

// afterDates returns the number that follows the two dates in a header: a track's id, or units per second.
func (m mp4) afterDates(box part) int64 {
	version, _, h := m.head(box)
	h.take(8 << (version & 1))
	return h.big(4)
}

func (m mp4) track(trak part) mp4Track {
	t := mp4Track{trak: trak, table: m.box(trak, "mdia", "minf", "stbl")}
	t.id, t.rate = m.afterDates(m.box(trak, "tkhd")), m.afterDates(m.box(trak, "mdia", "mdhd"))
	_, _, handler := m.head(m.box(trak, "mdia", "hdlr"))
	_, _, description := m.head(m.box(t.table, "stsd"))
	handler.take(4)
	description.take(8)
	t.kind, t.codec = handler.text(4), description.text(4)
	return t
}

// edit returns the units that the encoder put before the sound, and how long the sound is, if the file says.
func (m mp4) edit() (delay int64, length time.Duration) {
	version, _, h := m.head(m.box(m.sound.trak, "edts", "elst"))
	if width := int64(4 << (version & 1)); h.big(4) == 1 {
		length, delay = span(h.big(width), m.afterDates(m.box(m.moov, "mvhd"))), h.big(width)
	}
	if delay < 0 || delay > m.sound.rate {
		delay = 0
	}
	return delay, length
}

func (mp4) extension() string { return ".m4a" }

func (m mp4) measure() time.Duration {
	var total int64
	for s := range m.samples(m.sound) {
		total += s.units
	}
	delay, length := m.edit()
	if present := span(total-delay, m.sound.rate); length == 0 || present < length {
		return present
	}
	return length
}

func (m mp4) readItems(t *tags) {
	meta := m.box(m.moov, "udta", "meta")
	if version, flags, _ := m.head(meta); version == 0 && flags == 0 { // QuickTime's has neither
		meta.at += 4
	}
	for item := range m.boxes(m.box(meta, "ilst")) {
		data := m.bytes(m.box(item, "data"))
		data.take(8) // its type and locale
		switch item.name {
		case "covr":
			t.picture(frontCover, data)
		case "trkn", "disk":
			t.set(item.name, strconv.FormatInt(data.big(4)&0xffff, 10))
		default:
			t.set(item.name, decode(unicode.UTF8, data))
		}
	}
}

// readChapters takes the fuller of the two lists that a file may have: Apple's track of text, and Nero's box.
func (m mp4) readChapters(t *tags, tracks []mp4Track) {
	var apple, nero tags
	for ids := m.bytes(m.box(m.sound.trak, "tref", "chap")); len(ids) > 0; {
		id := ids.big(4)
		if i := slices.IndexFunc(tracks, func(t mp4Track) bool { return t.id == id && t.kind != "vide" && t.kind != "soun" }); i >= 0 {
			m.readChapterTrack(&apple, tracks[i])
			break
		}
	}
	// Nero's count is one byte, so only the box's end tells how many there are.
	list := m.bytes(m.box(m.moov, "udta", "chpl"))
	list.take(3 + 4*min(list.big(1), 1) + 1)
	for len(list) >= 9 {
		nero.chapter(span(list.big(8), 10_000_000), decode(unicode.UTF8, list.take(list.big(1))))
	}
	if t.Chapters = apple.Chapters; len(nero.Chapters) > len(apple.Chapters) {
		t.Chapters = nero.Chapters
	}
}

func (m mp4) readChapterTrack(t *tags, track mp4Track) {
	var start int64
	for s := range m.samples(track) {
		if len(t.Chapters) == maxChapters {
			return
		}
		// Titles lie all over the file, so they are read without moving the window.
		sample := fields(m.fill(make([]byte, min(s.length, maxTextBytes)), s.at))
		text, charset := sample.take(sample.big(2)), unicode.UTF8
		if len(text) > 0 && text[0] >= 0xfe {
			charset = unicode.UTF16(unicode.BigEndian, unicode.UseBOM)
		}
		t.chapter(span(start, track.rate), decode(charset, text))
		start += s.units
	}
}
