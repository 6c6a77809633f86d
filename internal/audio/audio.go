// Package audio reads what an audio file says of itself, and clips its beginning. It decodes no sound, and its memory
// does not grow with the file. A duration is that of the frames which are there, whatever the headers claim.
package audio

import (
	"bufio"
	"cmp"
	"io"
	"net/http"
	"slices"
	"time"

	"storyhall/internal/problem"
)

// ErrUnreadable refuses a file that is not audio which we can read.
var ErrUnreadable = problem.New(http.StatusUnprocessableEntity, "unreadable_audio",
	"That file is not audio that we can read. Send MP3, M4A, M4B, FLAC, Ogg Vorbis, Opus or WAV.")

// Extensions are those with which the formats that we read are usually saved.
var Extensions = []string{".mp3", ".m4a", ".m4b", ".flac", ".ogg", ".oga", ".opus", ".wav"}

const (
	maxDuration = 1000 * time.Hour
	maxChapters = 10_000
	maxTagBytes = 24 << 20 // of a tag that is read whole, with its pictures; what lies beyond is passed over
)

// Info is what there is to know about a file.
type Info struct {
	Extension string // of its true format, such as ".mp3"; an M4B is an ".m4a"
	Duration  time.Duration

	Title, Artist, Album string
	Track, Disc          int       // 0 if absent
	Cover                []byte    // an image, as it was embedded
	Chapters             []Chapter // in time order
}

// Chapter is a named point in a file.
type Chapter struct {
	Start time.Duration
	Title string
}

// format is a file whose headers have been read.
type format interface {
	extension() string
	// measure walks the whole file.
	measure() time.Duration
	// clip writes a file of the frames that end within length, and returns how long that is.
	clip(to *bufio.Writer, length time.Duration) time.Duration
}

// Probe reads a file. lang, the album's language, picks the charset of tags that name none.
func Probe(file io.ReaderAt, size int64, lang string) (Info, error) {
	from, t := newSource(file, size), &tags{legacy: legacyCharset(lang)}
	f, err := open(from, t)
	if err == nil {
		t.Extension, t.Duration = f.extension(), f.measure()
		if t.Duration < time.Millisecond || t.Duration > maxDuration {
			err = ErrUnreadable
		}
	}
	if err = cmp.Or(*from.failure, err); err != nil {
		return Info{}, err
	}
	t.Chapters = slices.DeleteFunc(t.Chapters, func(c Chapter) bool { return c.Start < 0 || c.Start >= t.Duration })
	slices.SortStableFunc(t.Chapters, func(a, b Chapter) int { return cmp.Compare(a.Start, b.Start) })
	return t.Info, nil
}

// CanClip reports whether Clip takes files with an extension. It takes every format that Probe does.
func CanClip(extension string) bool { return slices.Contains(Extensions, extension) }

// Clip writes the beginning of a file as a file of its own, in the same format, and returns its duration.
// That is at most length: the clip ends with the last whole frame that fits. It reads no further than it must.
func Clip(to io.Writer, file io.ReaderAt, size int64, length time.Duration) (time.Duration, error) {
	from, out := newSource(file, size), bufio.NewWriterSize(to, windowBytes)
	var clipped time.Duration
	f, err := open(from, &tags{legacy: legacyCharset("")})
	if err == nil {
		if clipped = f.clip(out, min(length, maxDuration)); clipped <= 0 {
			err = ErrUnreadable
		}
	}
	return clipped, cmp.Or(*from.failure, err, out.Flush())
}

// open tells the format by the content, since names lie.
func open(from *source, t *tags) (format, error) {
	start := t.readID3(from, 0)
	if start > 0 {
		for next := id3Length(from, start); next > 0; next = id3Length(from, start) {
			start += next
		}
	}
	head := fields(from.peek(start, 12))
	switch magic, next, last := head.text(4), head.text(4), head.text(4); {
	case magic == "fLaC":
		return openFLAC(from, start, t)
	case magic == "OggS":
		return openOgg(from, start, t)
	case (magic == "RIFF" || magic == "RF64") && last == "WAVE":
		return openWAV(from, start, t)
	case next == "ftyp":
		return openMP4(from, start, t)
	}
	return openMP3(from, start, t)
}

// span returns how long n units last, at so many a second. Past maxDuration it is not exact, and does not overflow.
func span(n, perSecond int64) time.Duration {
	if n <= 0 || perSecond <= 0 {
		return 0
	}
	seconds := min(n/perSecond, int64(2*maxDuration/time.Second))
	return time.Duration(seconds)*time.Second + time.Duration(n%perSecond*int64(time.Second)/perSecond)
}

// units is the inverse of span.
func units(d time.Duration, perSecond int64) int64 {
	return int64(d/time.Second)*perSecond + int64(d%time.Second)*perSecond/int64(time.Second)
}
