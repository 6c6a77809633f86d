package audio

import "iter"

// sample is a frame of sound, or the title of a chapter.
type sample struct{ at, length, units int64 }

// samples yields a track's samples, up to the first that is not in the file.
func (m mp4) samples(track mp4Track) iter.Seq[sample] {
	return func(yield func(sample) bool) {
		// Samples don't overlap, which bounds the work by the file's size whatever its tables claim.
		room, more := m.size, true
		each := func(s sample) bool {
			room -= max(s.length, 4)
			more = room >= 0 && s.at >= 0 && s.at <= m.size-s.length && yield(s)
			return more
		}
		m.tabled(track, each)
		if extends := m.box(m.moov, "mvex"); more && extends.name != "" {
			m.fragmented(track, extends, each)
		}
	}
}

// table reads the numbers in a box one by one, as it can be larger than is good to hold.
type table struct {
	*source
	part
}

func (m mp4) table(box part, skip int64) *table {
	box.at += skip
	return &table{m.fork(), box}
}

func (t *table) more() bool { return t.at < t.end && *t.failure == nil }

func (t *table) next(width int64) int64 {
	if !t.more() {
		return 0
	}
	number := fields(t.peek(t.at, int(width)))
	t.at += width
	return number.big(width)
}

func (m mp4) tabled(track mp4Track, yield func(sample) bool) {
	times, runs, lengths := m.table(m.box(track.table, "stts"), 8), m.table(m.box(track.table, "stsc"), 8), m.table(m.box(track.table, "stsz"), 4)
	places, width := m.table(m.box(track.table, "stco"), 8), int64(4)
	if !places.more() {
		places, width = m.table(m.box(track.table, "co64"), 8), 8
	}
	sameLength, left := lengths.next(4), lengths.next(4)
	var s sample
	var perChunk, sameUnits int64
	for chunk, nextRun := int64(1), runs.next(4); places.more(); chunk++ {
		if chunk == nextRun {
			perChunk, _, nextRun = runs.next(4), runs.next(4), runs.next(4)
		}
		s.at = places.next(width)
		for range min(perChunk, left) {
			for sameUnits <= 0 && times.more() {
				sameUnits, s.units = times.next(4), times.next(4)
			}
			if s.length = sameLength; sameLength == 0 {
				s.length = lengths.next(4)
			}
			if !yield(s) {
				return
			}
			s.at, sameUnits, left = s.at+s.length, sameUnits-1, left-1
		}
	}
}

func (m mp4) fragmented(track mp4Track, extends part, yield func(sample) bool) {
	var usual sample
	for trex := range m.boxes(extends) {
		if _, _, h := m.head(trex); trex.name == "trex" && h.big(4) == track.id {
			_, usual.units, usual.length = h.take(4), h.big(4), h.big(4)
		}
	}
	rows := m.table(part{}, 0)
	for moof := range m.boxes(m.whole) {
		if moof.name != "moof" {
			continue
		}
		usual.at = moof.at - 8
		for traf := range m.boxes(moof) {
			if traf.name == "traf" && !m.fragment(track, traf, usual, rows, yield) {
				return
			}
		}
	}
}

// fragment yields the samples of one "traf" box. Its flags say which fields are there, and the rest are as usual.
func (m mp4) fragment(track mp4Track, traf part, usual sample, rows *table, yield func(sample) bool) bool {
	var flags int64
	optional := func(flag, width, otherwise int64) int64 {
		if flags&flag == 0 {
			return otherwise
		}
		return rows.next(width)
	}
	rows.part = m.box(traf, "tfhd")
	if flags = rows.next(4); rows.next(4) != track.id {
		return true
	}
	usual.at, _, usual.units, usual.length = optional(0x01, 8, usual.at), optional(0x02, 4, 0), optional(0x08, 4, usual.units), optional(0x10, 4, usual.length)
	s := usual
	for rows.part = range m.boxes(traf) {
		if rows.name != "trun" {
			continue
		}
		flags = rows.next(4)
		count := rows.next(4)
		if flags&0x01 != 0 {
			s.at = usual.at + int64(int32(rows.next(4)))
		}
		optional(0x04, 4, 0)
		for range count {
			s.units, s.length, _, _ = optional(0x100, 4, usual.units), optional(0x200, 4, usual.length), optional(0x400, 4, 0), optional(0x800, 4, 0)
			if !yield(s) {
				return false
			}
			s.at += s.length
		}
	}
	return true
}
