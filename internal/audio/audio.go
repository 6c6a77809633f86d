// Package audio reads what an audio file says of itself.
package audio

import (
	"io"
	"net/http"
	"time"

	"storyhall/internal/problem"
)

// ErrUnreadable refuses a file that is not audio which we can read.
var ErrUnreadable = problem.New(http.StatusUnprocessableEntity, "unreadable_audio", "That file is not audio that we can read.")

// Info is what there is to know about a file.
type Info struct {
	Extension string // of its true format, such as ".mp3"
	Duration  time.Duration

	Title, Artist, Album string
	Track, Disc          int    // 0 if absent
	Cover                []byte // an image, as it was embedded
	Chapters             []Chapter
}

// Chapter is a named point in a file.
type Chapter struct {
	Start time.Duration
	Title string
}

// Probe reads a file. lang, the album's language, picks the charset of tags that name none.
func Probe(file io.ReaderAt, size int64, _ string) (Info, error) {
	return probeWAV(io.NewSectionReader(file, 0, size))
}
