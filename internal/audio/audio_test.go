package audio

import (
	"bytes"
	"encoding/base64"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// tagged is a file of twelve seconds in each format, all with the same tags.
func tagged() map[string][]byte {
	chapter := func(ms int64, title string) []byte {
		return id3Frame("CHAP", string(join([]byte("id\x00"), words(ms, 0, 0, 0), id3Frame("TIT2", "\x03"+title))))
	}
	image := strings.Repeat("image", 200)
	id3 := id3Tag(3, 0, id3Frame("TIT2", "\x01\xff\xfe\x2c\x7b\x00\x4e\xde\x56"), id3Frame("TPE1", "\x03曹雪芹"), id3Frame("TALB", "\x00Dream\x00"),
		id3Frame("TRCK", "\x003/12"), id3Frame("TPOS", "\x002"), id3Frame("APIC", "\x00image/png\x00\x04\x00back"),
		id3Frame("APIC", "\x01image/png\x00\x03\xff\xfea\x00\x00\x00"+image), chapter(1000, "two"), chapter(0, "one"), chapter(99_000, "beyond"))
	vorbis := comments("title=第一回", "ARTIST=曹雪芹", "Album=Dream", "TRACKNUMBER=03", "DISCNUMBER=2/2",
		"METADATA_BLOCK_PICTURE="+base64.StdEncoding.EncodeToString(pictureBlock(image)),
		"CHAPTER001NAME=two", "CHAPTER001=00:00:01.000", "CHAPTER000=00:00:00.000", "CHAPTER000NAME=one")
	return map[string][]byte{
		".mp3": join(id3, mp3File(12)), ".wav": wavFile(12, chunk("id3 ", id3)),
		".flac": flacFile(12, vorbis), ".opus": opusFile(12, vorbis), ".ogg": vorbisFile(12, vorbis),
		".m4a": mp4File(12, []string{"one", "two"}, items(item("\xa9nam", "第一回"), item("\xa9ART", "曹雪芹"), item("\xa9alb", "Dream"),
			item("trkn", "\x00\x00\x00\x03\x00\x0c"), item("disk", "\x00\x00\x00\x02"), item("covr", image))),
	}
}

func TestEveryFormatGivesItsDurationTagsCoverAndChapters(t *testing.T) {
	for extension, file := range tagged() {
		assert.Equal(t, Info{
			Extension: extension, Duration: 12 * time.Second, Title: "第一回", Artist: "曹雪芹", Album: "Dream", Track: 3, Disc: 2,
			Cover: bytes.Repeat([]byte("image"), 200), Chapters: []Chapter{{0, "one"}, {time.Second, "two"}},
		}, probed(t, file, "en"))
	}
}

func TestAClipHoldsNothingOfTheRemainder(t *testing.T) {
	files := tagged()
	files[".m4b"] = fragmentedFile(12)
	for extension, file := range files {
		require.True(t, CanClip(extension))
		clip := clipped(t, file, 5*time.Second)
		assert.Contains(t, string(clip), "free", extension)
		assert.NotContains(t, string(clip), "PAID", extension)
		assert.InDelta(t, 4.99, probed(t, clip, "").Duration.Seconds(), 0.0101, extension)
		assert.Equal(t, 12*time.Second, probed(t, clipped(t, file, time.Hour), "").Duration, extension)
	}
	assert.False(t, CanClip(".wma"))
}

func TestADurationIsThatOfTheFramesWhichAreThere(t *testing.T) {
	summary := join([]byte{0xff, 0xfb, 0x94, 0}, make([]byte, 32), []byte("Xing"), words(1, 999_999), make([]byte, 336))
	streamed := wavFile(6)
	copy(streamed[40:], "\xff\xff\xff\xff")
	damaged := flacFile(6, comments())
	clear(damaged[1000:1200])
	for name, file := range map[string][]byte{
		"variable bit rate, no Xing header": mp3File(6),
		"a Xing header that lies":           join(summary, mp3File(6)),
		"MP3s joined, with junk":            join(make([]byte, 999), mp3File(3), id3Tag(3, 0, id3Frame("APIC", string(mp3File(1)))), []byte("\xff\xfbjunk"), mp3File(3)),
		"Ogg files joined":                  join(opusFile(2, comments()), opusFile(4, comments())),
		"a WAV written to a pipe":           streamed,
		"a WAV cut short":                   wavFile(12)[:44+1200],
		"FLAC behind ID3":                   join(id3Tag(3, 0, id3Frame("TIT2", "\x00a")), flacFile(6, comments())),
		"FLAC with a hole":                  damaged,
		"MP4 in fragments":                  fragmentedFile(6),
	} {
		assert.Equal(t, 6*time.Second, probed(t, file, "").Duration, name)
	}
}

func TestTheAlbumsLanguagePicksTheLegacyCharset(t *testing.T) {
	for _, c := range []struct{ lang, stored, want string }{
		{"zh", "\xba\xec\xc2\xa5\xc3\xce", "红楼梦"},
		{"zh-CN", "\xd1\xa7\xcf\xb0", "学习"}, // which is valid UTF-8 too
		{"zh-TW", "\xac\xf5\xbc\xd3\xb9\xda", "紅樓夢"},
		{"ja", "\x93\xfa\x96\x7b", "日本"},
		{"is", "Bj\xf6rk", "Björk"},
		{"", "Bj\xf6rk", "Björk"},
	} {
		v1 := join([]byte("TAG"+c.stored), make([]byte, 125-len(c.stored)))
		assert.Equal(t, c.want, probed(t, join(id3Tag(3, 0, id3Frame("TIT2", "\x00"+c.stored)), mp3File(1)), c.lang).Title)
		assert.Equal(t, c.want, probed(t, join(mp3File(1), v1), c.lang).Title)
	}
}

func TestTheDialectsOfID3(t *testing.T) {
	long := "\x00" + strings.Repeat("x", 299)
	for name, tag := range map[string][]byte{
		"2.2":                        id3Tag(2, 0, []byte("TT2\x00\x00\x03\x00\xffa")),
		"2.3, unsynchronised":        id3Tag(3, 0x80, []byte("TIT2\x00\x00\x00\x03\x00\x00\x00\xff\x00a")),
		"2.3, an extended header":    id3Tag(3, 0x40, words(6), make([]byte, 6), id3Frame("TIT2", "\x00\xffa")),
		"2.4":                        id3Tag(4, 0, []byte("TALB"), sevenBits(300), []byte("\x00\x00"+long), id3Frame("TIT2", "\x03ÿa\x00second")),
		"2.4, as iTunes wrote it":    id3Tag(4, 0, id3Frame("TALB", long), id3Frame("TIT2", "\x00\xffa")),
		"2.4, a frame with a length": id3Tag(4, 0, []byte("TIT2\x00\x00\x00\x08\x00\x03\x00\x00\x00\x03\x00\xff\x00a")),
	} {
		assert.Equal(t, "ÿa", probed(t, join(tag, mp3File(1)), "").Title, name)
	}
}

func TestAnM4BWithOver255Chapters(t *testing.T) {
	var titles []string
	var want []Chapter
	nero := []byte{1, 0, 0, 0, 0, 0, 0, 0, 300 % 256}
	for i := range 300 {
		titles = append(titles, fmt.Sprintf("第%03d章", i))
		want = append(want, Chapter{time.Duration(i) * time.Second, titles[i]})
	}
	for i := 299; i >= 0; i-- {
		nero = join(nero, words(0, int64(i)*10_000_000), []byte{byte(len(titles[i]))}, []byte(titles[i]))
	}
	assert.Equal(t, want, probed(t, mp4File(300, titles), "").Chapters)
	assert.Equal(t, want, probed(t, mp4File(300, titles[:255], mp4Box("udta", mp4Box("chpl", nero))), "").Chapters)
}

func TestTheMarkersOfAWAVAreItsChapters(t *testing.T) {
	info := probed(t, wavFile(3,
		chunk("LIST", []byte("INFO"), chunk("INAM", []byte("第一回\x00"))),
		chunk("cue ", little(1), little(7), make([]byte, 16), little(150)),
		chunk("LIST", []byte("adtl"), chunk("labl", little(7), []byte("\xba\xec\x00")))), "zh")
	assert.Equal(t, "第一回", info.Title)
	assert.Equal(t, []Chapter{{1500 * time.Millisecond, "红"}}, info.Chapters)
}

func TestWhatIsNotAudioIsRefusedWithTheCause(t *testing.T) {
	noise := make([]byte, 2<<20)
	rand.NewChaCha8([32]byte{}).Read(noise)
	compressed := wavFile(1)
	compressed[20] = 2
	for cause, files := range map[string][][]byte{
		"not audio":      {nil, []byte("<html>"), noise, join(mp3File(1), noise), id3Tag(3, 0), wavFile(0), mp4File(3, nil)[:200]},
		"video":          {mp4File(1, nil, trak(3, "vide", "avc1", 0, 0, 0, 0))},
		"copy-protected": {bytes.ReplaceAll(mp4File(1, nil), []byte("mp4a"), []byte("drms"))},
		"Save it as PCM": {compressed},
		"Vorbis or Opus": {oggFile(2, "\x80theora", 1, nil)},
	} {
		for _, file := range files {
			_, err := Probe(bytes.NewReader(file), int64(len(file)), "")
			assert.ErrorIs(t, err, ErrUnreadable)
			assert.ErrorContains(t, err, cause)
		}
	}
}

// repeating is a file that says the same thing over and over, and fails from some place on.
type repeating struct {
	data      []byte
	failsFrom int64
}

var errDisk = errors.New("the disk failed")

func (r repeating) ReadAt(p []byte, at int64) (n int, err error) {
	if at+int64(len(p)) > r.failsFrom {
		return 0, errDisk
	}
	for n < len(p) {
		n += copy(p[n:], r.data[(at+int64(n))%int64(len(r.data)):])
	}
	return n, nil
}

func TestMemoryDoesNotGrowWithTheFile(t *testing.T) {
	file := repeating{mp3File(60), 1 << 40}
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	info, err := Probe(file, 120*int64(len(file.data)), "")
	runtime.ReadMemStats(&after)
	require.NoError(t, err)
	assert.Equal(t, 2*time.Hour, info.Duration)
	assert.Less(t, after.TotalAlloc-before.TotalAlloc, uint64(1<<20))
}

func TestAFailingDiskIsNotBlamedOnTheFile(t *testing.T) {
	_, err := Probe(repeating{mp3File(60), 500_000}, 900_000, "")
	assert.ErrorIs(t, err, errDisk)
}

func addSeeds(f *testing.F) {
	for _, file := range tagged() {
		f.Add(file[:min(len(file), 8000)])
	}
	f.Add(fragmentedFile(2))
}

func FuzzProbe(f *testing.F) {
	addSeeds(f)
	f.Fuzz(func(t *testing.T, file []byte) {
		info, err := Probe(bytes.NewReader(file), int64(len(file)), "zh")
		if err != nil {
			require.ErrorIs(t, err, ErrUnreadable)
			return
		}
		require.Positive(t, info.Duration)
		require.Equal(t, strings.ToValidUTF8(info.Title, ""), info.Title)
		for _, chapter := range info.Chapters {
			require.Less(t, chapter.Start, info.Duration)
		}
	})
}

func FuzzClip(f *testing.F) {
	addSeeds(f)
	f.Fuzz(func(t *testing.T, file []byte) {
		length, err := Clip(io.Discard, bytes.NewReader(file), int64(len(file)), time.Second)
		if err != nil {
			require.ErrorIs(t, err, ErrUnreadable)
			return
		}
		require.LessOrEqual(t, length, time.Second)
	})
}
