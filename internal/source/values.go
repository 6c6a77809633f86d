package source

import (
	"net/url"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"golang.org/x/text/language"
	"golang.org/x/text/unicode/norm"

	"storyhall/internal/audio"
	"storyhall/internal/problem"
)

// Language returns a language's tag as BCP 47 spells it.
func Language(text string) (string, error) {
	if text = strings.TrimSpace(text); text == "" {
		return "", nil
	}
	tag, err := language.Raw.Parse(text)
	if err != nil || len(tag.String()) > 35 {
		return "", problem.ErrInvalid.Withf("A language is a tag such as zh or en-GB, not %.40q.", text)
	}
	return tag.String(), nil
}

func yes(text string) (value, understood bool) {
	switch strings.ToLower(strings.TrimSpace(text)) {
	case "true", "yes", "y", "1", "x", "explicit", "是":
		return true, true
	case "", "false", "no", "n", "0", "clean", "否":
		return false, true
	}
	return false, false
}

var clock = regexp.MustCompile(`^(?:(?:(\d+):)?(\d+):)?(\d+(?:\.\d+)?)$`)

// milliseconds reads a length of time: seconds, M:SS or H:MM:SS.
func milliseconds(text string) (int64, error) {
	parts, seconds := clock.FindStringSubmatch(strings.TrimSpace(text)), 0.0
	for i := 1; i < len(parts); i++ {
		n, _ := strconv.ParseFloat(parts[i], 64) // an absent part is 0
		seconds = seconds*60 + n
	}
	if parts == nil && text != "" || seconds*1000 > maxDurationMS {
		return 0, problem.ErrInvalid.Withf("A duration is seconds, M:SS or H:MM:SS, not %.40q.", text)
	}
	return int64(seconds*1000 + 0.5), nil
}

var (
	dayOrMonthFirst = regexp.MustCompile(`^\s*\d{1,2}[/-]\d{1,2}[/-]\d{2,4}\b`)
	days            = []string{
		"2006-1-2", "2006/1/2", "2006.1.2", "20060102", "2006年1月2日", "2.1.2006",
		"2 Jan 2006", "2-Jan-2006", "2 January 2006", "Jan 2, 2006", "January 2, 2006", "Mon, 2 Jan 2006",
	}
	hours = []string{"", " 15:04:05", " 15:04", "T15:04:05", "T15:04", " 3:04:05 PM", " 3:04 PM"}
	zones = []string{"", "Z07:00", "Z0700", " Z07:00", " Z0700", " GMT", " UTC"}
)

// instant reads a date, with or without a time. It refuses 1/2/2027, which reads two ways.
func instant(column, text string, local *time.Location) (time.Time, error) {
	if text = strings.Join(strings.Fields(norm.NFKC.String(text)), " "); text == "" {
		return time.Time{}, nil
	}
	if strings.HasSuffix(text, " GMT") || strings.HasSuffix(text, " UTC") {
		local = time.UTC
	}
	for _, day := range days {
		for _, hour := range hours {
			for _, zone := range zones {
				if t, err := time.ParseInLocation(day+hour+zone, text, local); err == nil && t.Year() > 1000 && t.Year() < 9999 {
					return t.UTC(), nil
				}
			}
		}
	}
	if dayOrMonthFirst.MatchString(text) {
		return time.Time{}, problem.ErrInvalid.Withf("%s %.40q may start with the day or the month: write it as 2027-01-31.", column, text)
	}
	return time.Time{}, problem.ErrInvalid.Withf("%s must be a date such as 2027-01-31 or 2027-01-31 18:30, not %.40q.", column, text)
}

// IsAudio reports whether a path or URL has the extension of an audio file.
func IsAudio(name string) bool { return slices.Contains(audio.Extensions, Extension(name)) }

// Extension returns that of a path or URL, in lower case.
func Extension(name string) string { return strings.ToLower(path.Ext(Base(name))) }

// Base returns the name of the file at a path or URL.
func Base(name string) string {
	if u, err := url.Parse(strings.TrimSpace(name)); err == nil && u.Host != "" {
		name = u.Path
	}
	return path.Base(name)
}
