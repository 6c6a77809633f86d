package calendar

import (
	"strings"
	"testing"
	"time"
	"unicode/utf8"

	"github.com/stretchr/testify/assert"
)

func TestTextStaysTextOnFoldedLines(t *testing.T) {
	long := strings.Repeat("三国演义", 20)
	file := string(Event{Summary: "a;b,c\\d\r\nEND:VEVENT", Location: long}.File(time.Time{}))
	for line := range strings.SplitSeq(file, "\r\n") {
		assert.True(t, len(line) <= lineBytes && utf8.ValidString(line), line)
	}
	assert.Contains(t, file, "\r\n"+`SUMMARY:a\;b\,c\\d \nEND:VEVENT`+"\r\n")
	assert.Contains(t, strings.ReplaceAll(file, "\r\n ", ""), "LOCATION:"+long+"\r\n")
}
