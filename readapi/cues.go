package readapi

import (
	"io"

	"storyhall/internal/transcript"
)

// Cue is one line of a transcript.
type Cue struct {
	StartMS int64  `json:"start_ms"`
	EndMS   int64  `json:"end_ms"`
	Speaker string `json:"speaker,omitempty"`
	Text    string `json:"text"`
}

// Cues lists the lines of a track's transcript, in one page. A page's script can't fetch the file itself from a
// media store on another host.
func (l Listening) Cues(q *Query, in ByID) (List[Cue], error) {
	lines := List[Cue]{Items: []Cue{}}
	t, err := wholeTrack(q, in.ID)
	if err != nil || t.Transcript == "" {
		return lines, err
	}
	file, _, err := l.Catalog.Media.Open(q.Context(), t.Transcript)
	if err != nil {
		return lines, err
	}
	defer file.Close()
	vtt, err := io.ReadAll(file)
	if err != nil {
		return lines, err
	}
	cues, err := transcript.Parse(vtt)
	for _, c := range cues {
		lines.Items = append(lines.Items, Cue{c.Start.Milliseconds(), c.End.Milliseconds(), c.Speaker, c.Text})
	}
	return lines, err
}
