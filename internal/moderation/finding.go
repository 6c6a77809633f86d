// Package moderation asks Tencent Cloud what it makes of a text, an image or a recording.
package moderation

import (
	"path"
	"slices"
	"strings"
	"time"

	"storyhall/events"
)

// Outcome is what came of a check. The zero value is no judgement at all.
type Outcome int

// The outcomes. From Pass to Block, each is worse than the one before.
const (
	Pass Outcome = iota - 1
	Unjudged
	Doubt
	Block
	Running // a task has not ended
)

// Finding is an outcome, with the provider's label or the cause. It quotes nothing of the content.
type Finding struct {
	Outcome Outcome
	Detail  string
}

// Or returns the worse of two findings.
func (f Finding) Or(other Finding) Finding {
	if other.Outcome > f.Outcome {
		return other
	}
	return f
}

// Unfit says why the provider does not take an audio file, or nothing if it does.
func Unfit(audio events.Audio) string {
	address, _, _ := strings.Cut(audio.Key+audio.URL, "?")
	switch {
	case audio.DurationMS >= time.Hour.Milliseconds():
		return "The provider takes only audio that is shorter than an hour."
	case audio.Bytes >= 500_000_000:
		return "The provider takes only audio that is smaller than 500 MB."
	case !slices.Contains([]string{".mp3", ".m4a", ".aac", ".flac", ".ogg", ".wav"}, strings.ToLower(path.Ext(address))):
		return "The provider does not take audio in this format."
	}
	return ""
}
