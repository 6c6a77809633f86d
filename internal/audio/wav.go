package audio

import (
	"bufio"
	"encoding/binary"
	"iter"
	"math"
	"slices"
	"time"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
)

const maxWAVFormatBytes = 40

type wav struct {
	*source
	shape            []byte // the "fmt " chunk
	rate, frameBytes int64
	sound            part
}

// part is a named stretch of a file: a RIFF chunk or an MP4 box, without its header.
type part struct {
	name    string
	at, end int64
}

func (s *source) bytes(p part) fields { return s.read(p.at, p.end-p.at) }

func chunks(from *source, at, end int64) iter.Seq[part] {
	return func(yield func(part) bool) {
		for at+8 <= end {
			h := fields(from.peek(at, 8))
			name, length := h.text(4), h.little(4)
			if name == "data" && (length == 0 || length == math.MaxUint32) { // written to a pipe, or RF64
				length = end - at
			}
			if name == "" || !yield(part{name, at + 8, min(at+8+length, end)}) {
				return
			}
			at += 8 + length + length%2
		}
	}
}

func openWAV(from *source, start int64, t *tags) (format, error) {
	w := wav{source: from}
	var lists []part
	var cues fields
	for chunk := range chunks(from, start+12, from.size) {
		switch chunk.name {
		case "fmt ":
			w.shape = from.read(chunk.at, min(chunk.end-chunk.at, maxWAVFormatBytes)&^1)
		case "data":
			w.sound = chunk
		case "id3 ", "ID3 ":
			if id3Length(from, chunk.at) <= chunk.end-chunk.at {
				t.readID3(from, chunk.at)
			}
		case "cue ":
			cues = from.bytes(chunk)
		case "LIST":
			lists = append(lists[:min(len(lists), 7)], chunk)
		}
	}
	const pcm, float, aLaw, muLaw, extensible = 1, 3, 6, 7, 0xfffe
	shape := fields(w.shape)
	codec, _, rate, _, frameBytes := shape.little(2), shape.take(2), shape.little(4), shape.take(4), shape.little(2)
	if frameBytes == 0 {
		return nil, ErrUnreadable
	}
	if !slices.Contains([]int64{pcm, float, aLaw, muLaw, extensible}, codec) {
		return nil, ErrUnreadable.Withf("That WAV file is compressed in a way that browsers can't play. Save it as PCM.")
	}
	w.rate, w.frameBytes = rate, frameBytes
	w.readLists(t, lists, cues)
	return w, nil
}

// readLists reads RIFF's own tags, and the markers that editors save, as chapters.
func (w wav) readLists(t *tags, lists []part, cues fields) {
	// RIFF names no charset: Windows writes the legacy one, and everything else UTF-8.
	text := func(data fields) string {
		if utf8.Valid(data) {
			return decode(unicode.UTF8, data)
		}
		return decode(t.legacy, data)
	}
	labels := map[int64]string{}
	for _, list := range lists {
		for chunk := range chunks(w.source, list.at+4, list.end) {
			if data := w.bytes(chunk); chunk.name != "labl" {
				t.set(chunk.name, text(data))
			} else if id := data.little(4); len(labels) < maxChapters {
				labels[id] = text(data)
			}
		}
	}
	if cues.take(4); t.Chapters != nil {
		return
	}
	for len(cues) >= 24 {
		id, _, sample := cues.little(4), cues.take(16), cues.little(4)
		t.chapter(span(sample, w.rate), labels[id])
	}
}

func (wav) extension() string { return ".wav" }

func (w wav) frames() int64 { return (w.sound.end - w.sound.at) / w.frameBytes }

func (w wav) measure() time.Duration { return span(w.frames(), w.rate) }

func (w wav) clip(to *bufio.Writer, length time.Duration) time.Duration {
	frames := min(w.frames(), units(length, w.rate), math.MaxInt32/w.frameBytes)
	size := frames * w.frameBytes
	to.Write(wavHeader(w.shape, size))
	w.copy(to, w.sound.at, size)
	to.Write(make([]byte, size%2))
	return span(frames, w.rate)
}

func wavHeader(shape []byte, soundBytes int64) []byte {
	le := binary.LittleEndian
	h := le.AppendUint32([]byte("RIFF"), uint32(20+int64(len(shape))+soundBytes+soundBytes%2))
	h = append(le.AppendUint32(append(h, "WAVEfmt "...), uint32(len(shape))), shape...)
	return le.AppendUint32(append(h, "data"...), uint32(soundBytes))
}

// WAV returns a file of 16-bit mono samples.
func WAV(samples []int16, rate int) []byte {
	// Append fails only for a type of no fixed size.
	shape, _ := binary.Append(nil, binary.LittleEndian, struct {
		Codec, Channels      uint16
		Rate, ByteRate       uint32
		FrameBytes, BitDepth uint16
	}{1, 1, uint32(rate), uint32(2 * rate), 2, 16})
	file, _ := binary.Append(wavHeader(shape, 2*int64(len(samples))), binary.LittleEndian, samples)
	return file
}
