package audio

import (
	"bufio"
	"encoding/binary"
	"iter"
	"math/bits"
	"time"
)

const (
	flacInfoBytes = 34
	maxFLACGap    = 1 << 20 // samples that may be missing between two frames
)

type flac struct {
	*source
	info        []byte // the STREAMINFO block
	block, rate int64  // samples in the largest frame, and in a second
	start       int64
}

type flacFrame struct{ at, first, samples int64 }

func openFLAC(from *source, at int64, t *tags) (format, error) {
	const streamInfo, comments, picture, isLast = 0, 4, 6, 0x80
	f := flac{source: from, start: at + 4}
	for last := false; !last && f.start < from.size; {
		header := fields(from.peek(f.start, 4))
		kind, length := header.big(1), header.big(3)
		switch last = kind&isLast != 0; kind &^ isLast {
		case streamInfo:
			f.info = from.read(f.start+4, min(length, flacInfoBytes))
		case comments:
			t.readComments(from.read(f.start+4, length))
		case picture:
			t.readPicture(from.read(f.start+4, length))
		}
		f.start += 4 + length
	}
	if len(f.info) < flacInfoBytes {
		return nil, ErrUnreadable
	}
	f.block, f.rate = int64(binary.BigEndian.Uint16(f.info[2:])), int64(binary.BigEndian.Uint32(f.info[10:])>>12)
	return f, nil
}

func (f flac) frameAt(at int64) (frame flacFrame, ok bool) {
	whole := f.peek(at, 16)
	if len(whole) < 6 || whole[1]&0xfe != 0xf8 || whole[2]>>4 == 0 {
		return frame, false
	}
	// The frame's number, or its first sample's, is coded as UTF-8 codes a character.
	h, width := fields(whole[5:]), bits.LeadingZeros8(^whole[4])
	frame = flacFrame{at: at, first: int64(whole[4] & (0x7f >> width))}
	for _, b := range h.take(int64(width - 1)) {
		frame.first = frame.first<<6 | int64(b&0x3f)
	}
	if whole[1]&1 == 0 {
		frame.first *= f.block
	}
	switch code := int64(whole[2] >> 4); {
	case code == 1:
		frame.samples = 192
	case code <= 5:
		frame.samples = 144 << code
	case code <= 7:
		frame.samples = h.big(code-5) + 1
	default:
		frame.samples = 1 << code
	}
	h.take([16]int64{12: 1, 13: 2, 14: 2}[whole[2]&15]) // the sample rate
	return frame, len(h) > 0 && frame.samples <= f.block && crc8(whole[:len(whole)-len(h)]) == h[0]
}

func crc8(data []byte) (sum byte) {
	for _, b := range data {
		sum ^= b
		for range 8 {
			sum = sum<<1 ^ sum>>7*0x07
		}
	}
	return sum
}

// frames finds each frame by its header, as none says how long it is. Sound can look like a header by chance,
// but hardly like that of the very frame that is due.
func (f flac) frames() iter.Seq[flacFrame] {
	return func(yield func(flacFrame) bool) {
		var last, stray flacFrame
		for at := f.find(0xff, f.start); at < f.size; at = f.find(0xff, at+1) {
			frame, ok := f.frameAt(at)
			if !ok {
				continue
			}
			due := last.first + last.samples
			afterDamage := frame.first == stray.first+stray.samples && frame.first > due && frame.first < due+maxFLACGap
			if last.samples > 0 && frame.first != due && !afterDamage {
				stray = frame
			} else if last = frame; !yield(frame) {
				return
			}
		}
	}
}

// extent returns the samples in the frames that end within a limit, and where the next frame begins.
func (f flac) extent(limit int64) (samples, end int64) {
	origin := int64(-1)
	for frame := range f.frames() {
		if origin < 0 {
			origin = frame.first
		}
		if frame.first+frame.samples-origin > limit {
			return samples, frame.at
		}
		samples = frame.first + frame.samples - origin
	}
	return samples, f.size
}

func (flac) extension() string { return ".flac" }

func (f flac) measure() time.Duration {
	samples, _ := f.extent(units(2*maxDuration, f.rate))
	return span(samples, f.rate)
}

func (f flac) clip(to *bufio.Writer, length time.Duration) time.Duration {
	const totalBits = 1<<36 - 1
	samples, end := f.extent(units(length, f.rate))
	binary.BigEndian.PutUint64(f.info[10:], binary.BigEndian.Uint64(f.info[10:])&^totalBits|uint64(samples)&totalBits)
	clear(f.info[18:]) // the checksum of the sound, which is now unknown
	to.WriteString("fLaC\x80\x00\x00\x22")
	to.Write(f.info)
	f.copy(to, f.start, end-f.start)
	return span(samples, f.rate)
}
