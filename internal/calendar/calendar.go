// Package calendar writes an event as an iCalendar file (RFC 5545).
package calendar

import (
	"strconv"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"
)

const lineBytes = 75

// Event is one entry of a calendar. A file with the same UID and a greater Sequence replaces it.
type Event struct {
	UID                        string
	Sequence                   int
	Start, End                 time.Time
	Summary, Location, Details string
	Cancelled                  bool
}

var escapes = strings.NewReplacer(`\`, `\\`, ";", `\;`, ",", `\,`, "\n", `\n`)

func text(s string) string {
	return strings.Join(strings.FieldsFunc(escapes.Replace(s), unicode.IsControl), " ")
}

func instant(t time.Time) string { return t.UTC().Format("20060102T150405Z") }

// File returns a calendar that holds just the event.
func (e Event) File(now time.Time) []byte {
	status := "CONFIRMED"
	if e.Cancelled {
		status = "CANCELLED"
	}
	var file []byte
	for _, line := range []string{
		"BEGIN:VCALENDAR", "VERSION:2.0", "PRODID:-//Storyhall//Shows//EN", "BEGIN:VEVENT",
		"UID:" + text(e.UID), "SEQUENCE:" + strconv.Itoa(e.Sequence), "STATUS:" + status,
		"DTSTAMP:" + instant(now), "DTSTART:" + instant(e.Start), "DTEND:" + instant(e.End),
		"SUMMARY:" + text(e.Summary), "LOCATION:" + text(e.Location), "DESCRIPTION:" + text(e.Details),
		"END:VEVENT", "END:VCALENDAR",
	} {
		for len(line) > lineBytes {
			cut := lineBytes
			for !utf8.RuneStart(line[cut]) {
				cut--
			}
			file, line = append(append(file, line[:cut]...), "\r\n"...), " "+line[cut:]
		}
		file = append(append(file, line...), "\r\n"...)
	}
	return file
}
