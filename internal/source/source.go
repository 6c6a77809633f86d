// Package source reads what albums are imported from: a folder, an RSS feed, JSON Lines or CSV. The command and the
// studio both read with it. It opens none of the files that an album needs, but names each by its URL or its path
// in the source's folder.
package source

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"fmt"
	"io"
	"strings"
	"time"

	"storyhall/events"
	"storyhall/internal/fetch"
	"storyhall/internal/problem"
	"storyhall/internal/table"
	"storyhall/internal/terms"
)

// The longest that values may be, in characters.
const (
	MaxTitle   = 300
	maxText    = 20000
	maxAddress = 2000
)

// Album is an album as a source gives it.
type Album struct {
	Where string `json:"where" required:"false" maxLength:"1100" doc:"Its place in the source, for reports"`
	ID    string `json:"id,omitempty" maxLength:"2000" doc:"What tells it from others; by default its title and author"`

	Title      string      `json:"title" minLength:"1" maxLength:"300"`
	Author     string      `json:"author,omitempty" maxLength:"300"`
	Intro      string      `json:"intro,omitempty" maxLength:"20000"`
	Lang       string      `json:"lang,omitempty" maxLength:"35"`
	Categories []string    `json:"categories,omitempty" maxItems:"3" doc:"Names, from broad to narrow"`
	Tags       []string    `json:"tags,omitempty" maxItems:"30"`
	Cover      string      `json:"cover,omitempty" maxLength:"2000"`
	Finished   bool        `json:"finished,omitempty"`
	Private    bool        `json:"private,omitempty"`
	Explicit   bool        `json:"explicit,omitempty"`
	Terms      terms.Terms `json:"terms,omitzero" required:"false"`

	FeedGUID string          `json:"feed_guid,omitempty" maxLength:"64"`
	Podcast  *events.Podcast `json:"podcast,omitempty"`
	Tracks   []Track         `json:"tracks,omitempty" maxItems:"1000"`

	Continued bool   `json:"continued,omitempty" doc:"An earlier batch had the album, so only the tracks count"`
	NextKey   string `json:"next_key,omitempty" maxLength:"2000" doc:"Of the track that follows these, in the next batch"`
}

// Track is a track as a source gives it. What it leaves empty is taken from its audio file.
type Track struct {
	Where      string `json:"where" required:"false" maxLength:"1100"`
	Audio      string `json:"audio" minLength:"1" maxLength:"2000"`
	Type       string `json:"type,omitempty" maxLength:"100"`
	Bytes      int64  `json:"bytes,omitempty" minimum:"0"`
	DurationMS int64  `json:"duration_ms,omitempty" minimum:"0" maximum:"3600000000"`

	Key         string           `json:"key" minLength:"1" maxLength:"2000" doc:"What tells it from the album's other tracks"`
	GUID        string           `json:"guid,omitempty" maxLength:"2000"`
	Title       string           `json:"title,omitempty" maxLength:"300"`
	Notes       string           `json:"notes,omitempty" maxLength:"20000"`
	Season      int              `json:"season,omitempty" minimum:"0" maximum:"100000"`
	Episode     int              `json:"episode,omitempty" minimum:"0" maximum:"100000000"`
	Free        bool             `json:"free,omitempty"`
	PublishedAt time.Time        `json:"published_at,omitzero" required:"false"`
	ReleaseAt   time.Time        `json:"release_at,omitzero" required:"false"`
	Chapters    []events.Chapter `json:"chapters,omitempty" maxItems:"3000"`
	Cover       string           `json:"cover,omitempty" maxLength:"2000"`
	Transcript  string           `json:"transcript,omitempty" maxLength:"2000"`
}

// The largest that numbers may be.
const (
	maxSeason     = 100_000
	maxEpisode    = 100_000_000
	maxDurationMS = 3_600_000_000
	maxChapters   = 3000
)

// Remark says what became of one part of a source.
type Remark struct {
	Where    string `json:"where"`
	Cause    string `json:"cause"`
	Code     string `json:"code,omitempty" doc:"Of the problem that kept it out"`
	Rejected bool   `json:"rejected" doc:"Whether it should have been imported and was not"`
}

// Rejection returns the remark on a part that an error kept out.
func Rejection(where string, err error) Remark {
	r := Remark{Where: where, Cause: err.Error(), Rejected: true}
	if refusal := problem.From(err); refusal != nil {
		r.Code = refusal.Code
	}
	return r
}

// Without returns the remark on a cover or transcript that an error kept out.
func Without(where string, part Part, err error) Remark {
	return Remark{Where: where, Cause: fmt.Sprintf("It is imported without its %s: %v", part, err)}
}

// Contents is what a source holds.
type Contents struct {
	Albums  []Album
	Remarks []Remark
}

func (c *Contents) reject(where string, err error) {
	c.Remarks = append(c.Remarks, Rejection(where, err))
}

func (c *Contents) note(where, format string, args ...any) {
	c.Remarks = append(c.Remarks, Remark{Where: where, Cause: fmt.Sprintf(format, args...)})
}

// Options say how to read a source.
type Options struct {
	Lang     string         // of albums that name none
	Encoding string         // of a file that names none
	Zone     *time.Location // of times that name none
	Currency string         // of prices
}

// Read reads a file or what a URL gave. Its name's extension says which format it has, or else its first character.
func Read(name string, file io.Reader, o Options) (Contents, error) {
	switch buffered, format, err := sniff(name, file); {
	case err != nil:
		return Contents{}, err
	case format == nil:
		return readRSS(name, buffered, o)
	default:
		return readTable(format, buffered, "", ".", o)
	}
}

// sniff returns a file from its start, and its format: none if it is XML.
func sniff(name string, file io.Reader) (*bufio.Reader, tableFormat, error) {
	buffered := bufio.NewReader(file)
	start, _ := buffered.Peek(512) // reading meets the same error
	start = bytes.TrimLeft(start, "\x00\xfe\xff\ufeff \t\r\n")
	switch extension := Extension(name); {
	case bytes.HasPrefix(start, []byte("PK\x03\x04")):
		return nil, nil, problem.ErrInvalid.Withf("That is a ZIP file or a workbook. Unpack it and import its folder, or save the sheet as CSV.")
	case extension == ".csv" || extension == ".tsv":
	case extension == ".xml" || extension == ".rss" || bytes.HasPrefix(start, []byte("<")):
		return buffered, nil, nil
	case extension == ".jsonl" || extension == ".ndjson" || extension == ".json" || bytes.HasPrefix(start, []byte("{")):
		return buffered, table.JSONLines, nil
	}
	return buffered, table.CSV, nil
}

// Key returns what tells the album from its owner's others.
func (a Album) Key() string { return cmp.Or(a.ID, a.Name()) }

// Name returns the album's title and author, as one key.
func (a Album) Name() string { return a.Title + "\n" + a.Author }

// Clip returns the first characters of a text.
func Clip(text string, most int) string {
	for i := range text {
		if most--; most < 0 {
			return strings.TrimSpace(text[:i])
		}
	}
	return text
}

// ReadURL is Read for what an address gives.
func ReadURL(ctx context.Context, from fetch.Client, address string, o Options) (Contents, error) {
	file, err := from.Get(ctx, address)
	if err != nil {
		return Contents{}, err
	}
	defer file.Close()
	return Read(address, file, o)
}
