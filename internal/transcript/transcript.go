// Package transcript turns SRT and WebVTT files into plain WebVTT: times, speakers and text, with no other markup.
package transcript

import (
	"bytes"
	"cmp"
	"fmt"
	"html"
	"net/http"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode"

	xunicode "golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"storyhall/internal/problem"
)

// ErrUnreadable refuses a file that is not a transcript.
var ErrUnreadable = problem.New(http.StatusUnprocessableEntity, "unreadable_transcript", "That file has no timed text. Send SRT or WebVTT.")

// MaxBytes is the size of the largest file that we take, which is some sixty hours of speech.
// MaxStoredBytes is the most that escaping can make of that.
const (
	MaxBytes       = 5 << 20
	MaxStoredBytes = 5 * MaxBytes
)

// Cue is what is said over a stretch of time.
type Cue struct {
	Start, End    time.Duration
	Speaker, Text string
}

const clock = `(?:(\d{1,4}):)?([0-5]?\d):([0-5]?\d)(?:[.,](\d{1,9}))?`

var (
	timing = regexp.MustCompile(`^` + clock + `\s*-->\s*` + clock + `(?:\s|$)`)
	voice  = regexp.MustCompile(`<v(?:\.\S*)?\s+([^>]*)>`)
	// The tags of WebVTT and SRT, and the overrides that come from SubStation. Any other "<" is text.
	markup = regexp.MustCompile(`(?i)</?(?:[bciuv]|ruby|rt|lang|font|span)(?:[.\s][^>]*)?>|<[\d:.]+>|\{\\[^}]*\}`)

	lineEnds = strings.NewReplacer("\r\n", "\n", "\r", "\n")
	escapes  = strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;")
)

// Parse reads a file in UTF-8 or, with a byte-order mark, UTF-16. The cues come in time order.
func Parse(file []byte) ([]Cue, error) {
	decoded, _, _ := transform.Bytes(xunicode.BOMOverride(xunicode.UTF8.NewDecoder()), file) // what it can't decode, it replaces
	lines := strings.Split(lineEnds.Replace(string(decoded)), "\n")
	for i := range lines {
		lines[i] = strings.TrimSpace(lines[i])
	}
	var cues []Cue
	for i, line := range lines {
		if strings.ContainsAny(line, "\ufffd\x00") {
			return nil, ErrUnreadable.Withf("Line %d is not UTF-8 text. Save the file as UTF-8.", i+1)
		}
		if !isTiming(line) {
			continue
		}
		times := timing.FindStringSubmatch(line)
		if times == nil {
			return nil, ErrUnreadable.Withf("Line %d should be two times, like 00:01:02,500 --> 00:01:04,000.", i+1)
		}
		cue := Cue{Start: instant(times[1:5]), End: instant(times[5:9])}
		if cue.End < cue.Start {
			return nil, ErrUnreadable.Withf("The text at line %d ends before it starts.", i+1)
		}
		if cue.Speaker, cue.Text = said(lines[i+1:]); cue.Text != "" {
			cues = append(cues, cue)
		}
	}
	if len(cues) == 0 {
		return nil, ErrUnreadable
	}
	slices.SortStableFunc(cues, func(a, b Cue) int { return cmp.Compare(a.Start, b.Start) })
	return cues, nil
}

func isTiming(line string) bool {
	return strings.Contains(line, "-->") && line[0] >= '0' && line[0] <= '9'
}

func instant(parts []string) (t time.Duration) {
	parts[3] = (parts[3] + "000")[:3]
	for i, unit := range []time.Duration{time.Hour, time.Minute, time.Second, time.Millisecond} {
		n, _ := strconv.Atoi(parts[i]) // digits, or nothing
		t += time.Duration(n) * unit
	}
	return t
}

// said returns what the lines after a timing say. An empty line ends that only where a note, a style or a cue's name
// follows, since editors leave empty lines within cues, and leave them out between cues.
func said(lines []string) (speaker, text string) {
	if next := slices.IndexFunc(lines, isTiming); next >= 0 {
		lines = trimEnd(lines[:next])
		if n := len(lines); n > 0 && (strings.Trim(lines[n-1], "0123456789") == "" || n > 1 && n == next && lines[n-2] == "") {
			lines = lines[:n-1]
		}
	}
	var kept []string
	for i, line := range lines {
		if word, _, _ := strings.Cut(line, " "); i > 0 && lines[i-1] == "" && (word == "NOTE" || word == "STYLE" || word == "REGION") {
			break
		}
		if name := voice.FindStringSubmatch(line); name != nil && speaker == "" {
			speaker = plain(name[1])
		}
		if line = plain(markup.ReplaceAllString(line, "")); line != "" {
			kept = append(kept, line)
		}
	}
	return speaker, strings.Join(kept, "\n")
}

func trimEnd(lines []string) []string {
	for len(lines) > 0 && lines[len(lines)-1] == "" {
		lines = lines[:len(lines)-1]
	}
	return lines
}

func plain(text string) string {
	return strings.Join(strings.FieldsFunc(html.UnescapeString(text), func(r rune) bool {
		return r == ' ' || r == unicode.ReplacementChar || unicode.IsControl(r)
	}), " ")
}

// VTT writes cues as a WebVTT file.
func VTT(cues []Cue) []byte {
	spell := func(t time.Duration) string {
		return fmt.Sprintf("%02d:%02d:%02d.%03d", t/time.Hour, t/time.Minute%60, t/time.Second%60, t/time.Millisecond%1000)
	}
	file := bytes.NewBufferString("WEBVTT\n")
	for _, cue := range cues {
		fmt.Fprintf(file, "\n%s --> %s\n", spell(cue.Start), spell(cue.End))
		if cue.Speaker != "" {
			fmt.Fprintf(file, "<v %s>", escapes.Replace(cue.Speaker))
		}
		fmt.Fprintln(file, escapes.Replace(cue.Text))
	}
	return file.Bytes()
}

// Words returns all that is said in a file which VTT wrote, and by whom.
func Words(vtt []byte) string {
	var words strings.Builder
	for line := range strings.Lines(strings.TrimPrefix(string(vtt), "WEBVTT")) {
		if line != "\n" && !strings.Contains(line, "-->") {
			words.WriteString(html.UnescapeString(voice.ReplaceAllString(line, "$1: ")))
		}
	}
	return words.String()
}
