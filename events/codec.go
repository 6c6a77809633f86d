package events

import (
	"bytes"
	"fmt"
	"io"

	"github.com/goccy/go-json"

	"storyhall/events/log"
)

// Commit is a commit of the log with its events decoded. Readers share it, and must change nothing in it.
type Commit struct {
	log.Commit
	Events []*Event
}

// NewEncoder returns what writes events to w, one line each.
func NewEncoder(w io.Writer) *json.Encoder {
	encoder := json.NewEncoder(w)
	encoder.SetEscapeHTML(false)
	return encoder
}

// DecodeCommit decodes the events of c.
func DecodeCommit(c log.Commit) (Commit, error) {
	decoded := Commit{c, make([]*Event, 0, c.Events)}
	for line := range bytes.Lines(c.Body) {
		e, err := Decode(line)
		if err != nil {
			return decoded, fmt.Errorf("commit %d: %w", c.Commit, err)
		}
		decoded.Events = append(decoded.Events, e)
	}
	return decoded, nil
}

// Decode reads one event and brings it up to the current version.
func Decode(line []byte) (*Event, error) {
	var raw envelope[json.RawMessage]
	if err := json.Unmarshal(line, &raw); err != nil {
		return nil, err
	}
	k := kindsByName[raw.Type]
	if k == nil || raw.Version < 1 || raw.Version > k.version() {
		return nil, fmt.Errorf("event %d is %s version %d, which this release does not know: upgrade Storyhall", raw.Position, raw.Type, raw.Version)
	}
	data, err := k.upcast(raw.Data, raw.Version)
	if err != nil {
		return nil, fmt.Errorf("upcast event %d: %w", raw.Position, err)
	}
	e := &Event{raw.Position, k.name, k.version(), raw.Time, raw.Subject, raw.Actor, raw.Correlation, raw.Causation, nil}
	if e.Data, err = k.decode(data); err != nil {
		return nil, fmt.Errorf("decode event %d: %w", raw.Position, err)
	}
	return e, nil
}

func (k *kind) upcast(data []byte, version int) ([]byte, error) {
	if version == k.version() {
		return data, nil
	}
	var fields map[string]json.RawMessage
	if err := json.Unmarshal(data, &fields); err != nil {
		return nil, err
	}
	for _, up := range k.upcasters[version-1:] {
		if err := up(fields); err != nil {
			return nil, err
		}
	}
	return json.Marshal(fields)
}
