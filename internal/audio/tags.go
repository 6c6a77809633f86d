package audio

import (
	"cmp"
	"strconv"
	"strings"
	"time"
	"unicode"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/japanese"
	"golang.org/x/text/encoding/korean"
	"golang.org/x/text/encoding/simplifiedchinese"
	"golang.org/x/text/encoding/traditionalchinese"
	"golang.org/x/text/language"
)

const (
	maxTextBytes = 4 << 10
	frontCover   = 3 // among the kinds of picture in ID3 and FLAC
)

// tags gathers what a file's tags say. Where two say the same thing, the first wins.
type tags struct {
	Info
	legacy   encoding.Encoding
	hasFront bool
}

// legacyCharset returns the charset in which people who write a language saved tags before Unicode.
func legacyCharset(lang string) encoding.Encoding {
	tag := language.Make(lang)
	switch script, _ := tag.Script(); script.String() {
	case "Hans":
		return simplifiedchinese.GB18030
	case "Hant":
		return traditionalchinese.Big5
	case "Jpan":
		return japanese.ShiftJIS
	case "Kore":
		return korean.EUCKR
	case "Cyrl":
		return charmap.Windows1251
	}
	return charmap.Windows1252
}

// decode returns a tag's text as one clean line. Of several values, it is the first.
func decode(charset encoding.Encoding, data []byte) string {
	decoded, _ := charset.NewDecoder().Bytes(data[:min(len(data), maxTextBytes)]) // what it can't decode, it replaces
	text, _, _ := strings.Cut(string(decoded), "\x00")
	return strings.TrimSpace(strings.Map(func(r rune) rune {
		switch {
		case r == unicode.ReplacementChar || r == '\ufeff': // a field of fixed length may end within a character
			return -1
		case unicode.IsControl(r):
			return ' '
		}
		return r
	}, text))
}

// set takes a text by its name in ID3, a Vorbis comment, MP4 or RIFF.
func (t *tags) set(name, value string) {
	switch name {
	case "TIT2", "TT2", "TITLE", "\xa9nam", "INAM":
		t.Title = cmp.Or(t.Title, value)
	case "TPE1", "TP1", "ARTIST", "\xa9ART", "IART":
		t.Artist = cmp.Or(t.Artist, value)
	case "TALB", "TAL", "ALBUM", "\xa9alb", "IPRD":
		t.Album = cmp.Or(t.Album, value)
	case "TRCK", "TRK", "TRACKNUMBER", "trkn", "ITRK", "IPRT":
		t.Track = cmp.Or(t.Track, ordinal(value))
	case "TPOS", "TPA", "DISCNUMBER", "disk":
		t.Disc = cmp.Or(t.Disc, ordinal(value))
	}
}

// ordinal reads "3" or "3/12".
func ordinal(text string) int {
	text, _, _ = strings.Cut(text, "/")
	n, err := strconv.ParseUint(strings.TrimSpace(text), 10, 24)
	if err != nil {
		return 0
	}
	return int(n)
}

// picture keeps the front cover, or else the first picture.
func (t *tags) picture(kind int64, image []byte) {
	if len(image) > 0 && !t.hasFront && (t.Cover == nil || kind == frontCover) {
		t.Cover, t.hasFront = image, kind == frontCover
	}
}

func (t *tags) chapter(start time.Duration, title string) {
	if len(t.Chapters) < maxChapters {
		t.Chapters = append(t.Chapters, Chapter{start, title})
	}
}
