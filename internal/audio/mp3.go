package audio

import (
	"bufio"
	"bytes"
	"iter"
	"time"
)

const (
	maxLeadingJunk = 1 << 20
	framesToTrust  = 4 // so many headers in a row don't happen by chance
)

// mp3 is a run of MPEG frames, of layer II or III, with whatever taggers and broken downloads left between them.
type mp3 struct {
	*source
	ahead      *source // for looking past a frame without losing the place
	start, end int64
}

type mp3Frame struct {
	at, length    int64
	samples, rate int64
}

// Bit rates in kbit/s: of MPEG-1 layer II, of MPEG-1 layer III, and of MPEG-2 and 2.5.
var mp3BitRates = [3][16]int64{
	{0, 32, 48, 56, 64, 80, 96, 112, 128, 160, 192, 224, 256, 320, 384},
	{0, 32, 40, 48, 56, 64, 80, 96, 112, 128, 160, 192, 224, 256, 320},
	{0, 8, 16, 24, 32, 40, 48, 56, 64, 80, 96, 112, 128, 144, 160},
}

func openMP3(from *source, start int64, t *tags) (format, error) {
	m := mp3{from, from.fork(), start, from.size - t.readID3v1(from)}
	first, found := m.sync(start, min(m.end, start+maxLeadingJunk))
	if !found {
		return nil, ErrUnreadable
	}
	// An encoder's summary of the file looks like a frame, but holds no sound.
	m.start = first.at
	head := from.peek(first.at, 42)
	if bytes.Contains(head, []byte("Xing")) || bytes.Contains(head, []byte("Info")) || bytes.Contains(head, []byte("VBRI")) {
		m.start += first.length
	}
	return m, nil
}

func mp3FrameAt(from *source, at int64) (f mp3Frame, ok bool) {
	h := from.peek(at, 4)
	if len(h) < 4 || h[0] != 0xff || h[1]&0xe0 != 0xe0 {
		return f, false
	}
	const mpeg1, layer3, layer2 = 3, 1, 2
	version, layer := h[1]>>3&3, h[1]>>1&3
	f = mp3Frame{at: at, samples: 1152, rate: [4]int64{44100, 48000, 32000}[h[2]>>2&3] >> [4]int{2, 0, 1, 0}[version]}
	table := 0
	switch {
	case version == 1 || f.rate == 0 || layer != layer2 && layer != layer3:
		return f, false
	case version != mpeg1 && layer == layer3:
		table, f.samples = 2, 576
	case version != mpeg1:
		table = 2
	case layer == layer3:
		table = 1
	}
	bitRate := 1000 * mp3BitRates[table][h[2]>>4]
	f.length = f.samples/8*bitRate/f.rate + int64(h[2]>>1&1)
	return f, bitRate > 0
}

// sync finds the next frame that others follow.
func (m mp3) sync(at, limit int64) (first mp3Frame, found bool) {
	for at = m.find(0xff, at); at < limit; at = m.find(0xff, at+1) {
		first, found = mp3FrameAt(m.source, at)
		last := first
		for n := 1; found && n < framesToTrust && (n == 1 || last.at+last.length < m.end); n++ {
			last, found = mp3FrameAt(m.ahead, last.at+last.length)
			found = found && last.rate == first.rate
		}
		if found {
			return first, true
		}
	}
	return first, false
}

func (m mp3) frames() iter.Seq[mp3Frame] {
	return func(yield func(mp3Frame) bool) {
		for at := m.start; at < m.end; {
			f, ok := mp3FrameAt(m.source, at)
			if !ok {
				f, ok = m.sync(at+id3Length(m.source, at), m.end)
			}
			if at = f.at + f.length; !ok || at > m.end || !yield(f) {
				return
			}
		}
	}
}

func (mp3) extension() string { return ".mp3" }

func (m mp3) measure() (total time.Duration) {
	var sound int64
	for f := range m.frames() {
		total, sound = total+span(f.samples, f.rate), sound+f.length
	}
	if sound < (m.end-m.start)/4 {
		return 0 // it is something else with sound in it, such as a film
	}
	return total
}

func (m mp3) clip(to *bufio.Writer, length time.Duration) (total time.Duration) {
	var first mp3Frame
	var count, size int64
	for f := range m.frames() {
		if total+span(f.samples, f.rate) > length {
			break
		}
		if count == 0 {
			first = f
		}
		total, count, size = total+span(f.samples, f.rate), count+1, size+f.length
	}
	if count > 0 {
		m.writeSummary(to, first, count, size)
	}
	for f := range m.frames() {
		if count--; count < 0 {
			break
		}
		m.copy(to, f.at, f.length)
	}
	return total
}

// writeSummary writes a Xing frame, without which players guess the duration of a variable bit rate.
func (m mp3) writeSummary(to *bufio.Writer, like mp3Frame, count, size int64) {
	h := m.read(like.at, 4)
	if len(h) < 4 || h[1]>>1&3 != 1 {
		return // only layer III has them
	}
	h[1], h[2] = h[1]|1, 9<<4|h[2]&0x0c // no checksum, and a bit rate that leaves room
	shape, _ := mp3FrameAt(newSource(bytes.NewReader(h), 4), 0)
	mono, sideBytes := h[3]>>6 == 3, 17
	if like.samples == 1152 && !mono {
		sideBytes = 32
	} else if like.samples == 576 && mono {
		sideBytes = 9
	}
	const hasCountAndSize = 3
	frame := make([]byte, shape.length)
	copy(frame, h)
	copy(frame[4+sideBytes:], append([]byte("Xing"), words(hasCountAndSize, count, size+shape.length)...))
	to.Write(frame)
}
