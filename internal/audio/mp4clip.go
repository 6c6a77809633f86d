package audio

import (
	"bufio"
	"encoding/binary"
	"math"
	"slices"
	"time"
)

// maxClipSamples bounds a clip's tables, which are built in memory. It is over five hours of AAC.
const maxClipSamples = 1 << 20

// clip writes a new file around the first samples, with its index in front so that it plays while it loads.
func (m mp4) clip(to *bufio.Writer, length time.Duration) time.Duration {
	delay, _ := m.edit()
	limit := min(delay+units(length, m.sound.rate), math.MaxInt32)
	var lengths, times []int64 // times holds runs: a count, and the units of each
	var total, size int64
	for s := range m.samples(m.sound) {
		if total+s.units > limit || size+s.length > math.MaxInt32 || len(lengths) == maxClipSamples {
			break
		}
		if n := len(times); n > 0 && times[n-1] == s.units {
			times[n-2]++
		} else {
			times = append(times, 1, s.units)
		}
		lengths, total, size = append(lengths, s.length), total+s.units, size+s.length
	}
	count := int64(len(lengths))
	header := func(soundAt int64) []byte {
		tables := mp4Box("stbl",
			mp4Box("stsd", m.bytes(m.box(m.sound.table, "stsd"))),
			mp4Box("stts", words(0, int64(len(times)/2)), words(times...)),
			mp4Box("stsc", words(0, 1, 1, count, 1)),
			mp4Box("stsz", words(0, 0, count), words(lengths...)),
			mp4Box("stco", words(0, 1, soundAt)))
		return slices.Concat(mp4Box("ftyp", []byte("M4A \x00\x00\x00\x00M4A mp42isom")),
			mp4Index(m.sound.rate, total, delay, tables), words(8+size), []byte("mdat"))
	}
	to.Write(header(int64(len(header(0)))))
	for s := range m.samples(m.sound) {
		if count--; count < 0 {
			break
		}
		m.copy(to, s.at, s.length)
	}
	return span(total-delay, m.sound.rate)
}

// mp4Index returns the "moov" box of a file with one track of sound.
func mp4Index(rate, total, delay int64, tables []byte) []byte {
	const one, fullVolume, enabled, selfContained = 1 << 16, 1 << 24, 3, 1
	unmoved, heard := words(one, 0, 0, 0, one, 0, 0, 0, 1<<30), total-delay
	return mp4Box("moov",
		mp4Box("mvhd", words(0, 0, 0, rate, heard, one, fullVolume, 0, 0), unmoved, words(0, 0, 0, 0, 0, 0, 2)),
		mp4Box("trak",
			mp4Box("tkhd", words(enabled, 0, 0, 1, 0, heard, 0, 0, 0, fullVolume), unmoved, words(0, 0)),
			mp4Box("edts", mp4Box("elst", words(0, 1, heard, delay, one))),
			mp4Box("mdia",
				mp4Box("mdhd", words(0, 0, 0, rate, total), []byte{0x55, 0xc4, 0, 0}), // in an undetermined language
				mp4Box("hdlr", words(0, 0), []byte("soun"), make([]byte, 13)),
				mp4Box("minf",
					mp4Box("smhd", words(0, 0)),
					mp4Box("dinf", mp4Box("dref", words(0, 1), mp4Box("url ", words(selfContained)))),
					tables))))
}

func mp4Box(name string, content ...[]byte) []byte {
	body := slices.Concat(content...)
	return slices.Concat(words(int64(8+len(body))), []byte(name), body)
}

// words writes numbers big-endian, in four bytes each.
func words(numbers ...int64) []byte {
	data := make([]byte, 0, 4*len(numbers))
	for _, n := range numbers {
		data = binary.BigEndian.AppendUint32(data, uint32(n))
	}
	return data
}
