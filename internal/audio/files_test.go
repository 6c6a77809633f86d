package audio

import (
	"bytes"
	"encoding/binary"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
)

// These build files whose structure is right, and whose sound is filler.

func probed(t testing.TB, file []byte, lang string) Info {
	t.Helper()
	info, err := Probe(bytes.NewReader(file), int64(len(file)), lang)
	require.NoError(t, err)
	return info
}

func clipped(t testing.TB, file []byte, length time.Duration) []byte {
	t.Helper()
	var clip bytes.Buffer
	said, err := Clip(&clip, bytes.NewReader(file), int64(len(file)), length)
	require.NoError(t, err)
	require.InDelta(t, said, probed(t, clip.Bytes(), "").Duration, float64(time.Millisecond))
	return clip.Bytes()
}

func join[T string | []byte](parts ...T) (all []byte) {
	for _, p := range parts {
		all = append(all, p...)
	}
	return all
}

func little(n int) []byte { return binary.LittleEndian.AppendUint32(nil, uint32(n)) }

// filler is the sound of the second at which it stands: free for the first five, and paid after.
func filler(second float64, length int) []byte {
	word := "free"
	if second >= 5 {
		word = "PAID"
	}
	return bytes.Repeat([]byte(word), length)[:length]
}

// mp3File has frames of 24 ms, the first few at a far lower bit rate than the rest.
func mp3File(seconds int) (file []byte) {
	for i := range seconds * 1000 / 24 {
		index, length := byte(9), 384
		if i < 20 {
			index, length = 1, 96
		}
		file = append(append(file, 0xff, 0xfb, index<<4|0x04, 0), filler(float64(i)*0.024, length-4)...)
	}
	return file
}

func id3Tag(version, flags byte, frames ...[]byte) []byte {
	body := join(frames...)
	return join([]byte{'I', 'D', '3', version, 0, flags}, sevenBits(len(body)), body)
}

func sevenBits(n int) []byte {
	return []byte{byte(n >> 21 & 127), byte(n >> 14 & 127), byte(n >> 7 & 127), byte(n & 127)}
}

func id3Frame(name, body string) []byte {
	return join([]byte(name), words(int64(len(body))), []byte{0, 0}, []byte(body))
}

func comments(all ...string) []byte {
	block := join(little(0), little(len(all)))
	for _, comment := range all {
		block = join(block, little(len(comment)), []byte(comment))
	}
	return block
}

func pictureBlock(image string) []byte {
	return join(words(frontCover, 0, 0, 0, 0, 0, 0, int64(len(image))), []byte(image))
}

// flacFile has frames of 100 ms, and does not say how many.
func flacFile(seconds int, tags []byte) []byte {
	file := join([]byte("fLaC\x00\x00\x00\x22\x03\x20\x03\x20\x00\x00\x00\x00\x00\x00"), words(8000<<12|15<<4, 0, 0, 0, 0, 0), words(0x84<<24|int64(len(tags))), tags)
	for i := range 10 * seconds {
		header := join([]byte{0xff, 0xf8, 0x74, 0x08}, []byte(string(rune(i))), []byte{0x03, 0x1f})
		file = append(file, join(header, []byte{crc8(header)}, filler(float64(i)/10, 40))...)
	}
	return file
}

// oggFile has a page for every two seconds, in packets of 20 ms.
func oggFile(seconds int, id string, rate int, tags []byte) (file []byte) {
	page := func(flags byte, granule int, segments, body []byte) {
		header := binary.LittleEndian.AppendUint64([]byte{'O', 'g', 'g', 'S', 0, flags}, uint64(granule))
		file = append(file, sealPage(join(header, make([]byte, 12), []byte{byte(len(segments))}, segments, body))...)
	}
	page(oggFirstPage, 0, []byte{byte(len(id))}, []byte(id))
	for ; len(tags) >= 255; tags = tags[255:] {
		page(0, -1, []byte{255}, tags[:255])
	}
	page(0, 0, []byte{byte(len(tags))}, tags)
	for second := 0; second < seconds; second += 2 {
		page(0, (second+2)*rate, bytes.Repeat([]byte{8}, 100), join(filler(float64(second), 400), filler(float64(second+1), 400)))
	}
	return file
}

func opusFile(seconds int, tags []byte) []byte {
	return oggFile(seconds, "OpusHead\x01\x01\x00\x00", 48000, join([]byte("OpusTags"), tags))
}

func vorbisFile(seconds int, tags []byte) []byte {
	return oggFile(seconds, "\x01vorbis\x00\x00\x00\x00\x01\x44\xac\x00\x00", 44100, join([]byte("\x03vorbis"), tags))
}

func wavFile(seconds int, after ...[]byte) []byte {
	file := WAV(make([]int16, 100*seconds), 100)[:44]
	for second := range seconds {
		file = append(file, filler(float64(second), 200)...)
	}
	return join(file, join(after...))
}

func chunk(name string, body ...[]byte) []byte {
	all := join(body...)
	return join([]byte(name), little(len(all)), all, make([]byte, len(all)%2))
}

// trak is a track of equal samples, at 1000 units a second.
func trak(id int64, kind, codec string, at, count, length, each int64, more ...[]byte) []byte {
	return mp4Box("trak", mp4Box("tkhd", words(0, 0, 0, id)), join(more...), mp4Box("mdia",
		mp4Box("mdhd", words(0, 0, 0, 1000, 0)), mp4Box("hdlr", words(0, 0), []byte(kind)),
		mp4Box("minf", mp4Box("stbl",
			mp4Box("stsd", words(0, 1), mp4Box(codec)), mp4Box("stts", words(0, 1, count, each)),
			mp4Box("stsc", words(0, 1, 1, count, 1)), mp4Box("stsz", words(0, length, count)), mp4Box("stco", words(0, 1, at))))))
}

// mp4File has its index last, and a chapter a second for as long as it has titles, which must be equally long.
func mp4File(seconds int, titles []string, more ...[]byte) []byte {
	var sound, text []byte
	for second := range seconds {
		sound = append(sound, filler(float64(second), 80)...)
	}
	for _, title := range titles {
		text = append(append(text, 0, byte(len(title))), title...)
	}
	const at = 20
	tracks := trak(1, "soun", "mp4a", at, int64(10*seconds), 8, 100, mp4Box("tref", mp4Box("chap", words(2))))
	if titles != nil {
		tracks = join(tracks, trak(2, "text", "text", at+int64(len(sound)), int64(len(titles)), int64(2+len(titles[0])), 1000))
	}
	return join(mp4Box("ftyp", []byte("M4B ")), mp4Box("mdat", sound, text), mp4Box("moov", tracks, join(more...)))
}

func fragmentedFile(seconds int) []byte {
	file := join(mp4Box("ftyp", []byte("dash")), mp4Box("moov", trak(1, "soun", "mp4a", 0, 0, 0, 0), mp4Box("mvex", mp4Box("trex", words(0, 1, 1, 100, 0, 0)))))
	for second := range seconds {
		moof := func(offset int) []byte {
			return mp4Box("moof", mp4Box("traf", mp4Box("tfhd", words(0, 1)), mp4Box("trun", words(0x201, 10, int64(offset)), words(slices.Repeat([]int64{8}, 10)...))))
		}
		file = join(file, moof(len(moof(0))+8), mp4Box("mdat", filler(float64(second), 80)))
	}
	return file
}

func items(all ...[]byte) []byte {
	return mp4Box("udta", mp4Box("meta", words(0), mp4Box("ilst", all...)))
}

func item(name, value string) []byte { return mp4Box(name, mp4Box("data", words(1, 0), []byte(value))) }
