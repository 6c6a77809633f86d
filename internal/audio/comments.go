package audio

import (
	"bytes"
	"encoding/base64"
	"maps"
	"slices"
	"strings"
	"time"

	"golang.org/x/text/encoding/unicode"
)

// readComments reads Vorbis comments, which are the tags of FLAC and Opus too.
func (t *tags) readComments(block fields) {
	block.take(block.little(4)) // the encoder's name
	starts, titles := map[int]time.Duration{}, map[int]string{}
	for count := block.little(4); count > 0 && len(block) > 0; count-- {
		key, value, _ := bytes.Cut(block.take(block.little(4)), []byte("="))
		name := strings.ToUpper(string(key[:min(len(key), 32)]))
		switch chapter, isChapter := strings.CutPrefix(name, "CHAPTER"); {
		case name == "METADATA_BLOCK_PICTURE":
			if picture, err := base64.StdEncoding.AppendDecode(nil, value); err == nil {
				t.readPicture(picture)
			}
		case name == "COVERART":
			if image, err := base64.StdEncoding.AppendDecode(nil, value); err == nil {
				t.picture(0, image)
			}
		case !isChapter:
			t.set(name, decode(unicode.UTF8, value))
		case strings.HasSuffix(chapter, "NAME") && len(titles) < maxChapters:
			titles[ordinal(strings.TrimSuffix(chapter, "NAME"))] = decode(unicode.UTF8, value)
		case strings.Trim(chapter, "0123456789") == "" && len(starts) < maxChapters:
			clock := strings.Replace(strings.Replace(decode(unicode.UTF8, value), ":", "h", 1), ":", "m", 1)
			if start, err := time.ParseDuration(clock + "s"); err == nil {
				starts[ordinal(chapter)] = start
			}
		}
	}
	for _, n := range slices.Sorted(maps.Keys(starts)) {
		t.chapter(starts[n], titles[n])
	}
}

// readPicture reads FLAC's picture block.
func (t *tags) readPicture(block fields) {
	kind := block.big(4)
	block.take(block.big(4)) // the media type
	block.take(block.big(4)) // the description
	block.take(16)           // its size and colours
	t.picture(kind, block.take(block.big(4)))
}
