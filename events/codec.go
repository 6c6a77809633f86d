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
	// The encoder writes the type and the version ahead of any text, so nearly every event is parsed just once.
	_, rest, _ := bytes.Cut(line, []byte(`,"type":"`))
	name, _, _ := bytes.Cut(rest, []byte(`"`))
	if k := kindsByName[string(name)]; k != nil {
		if e, err := k.decode(line); err == nil && e.Version == k.version() {
			return e, nil
		}
	}

	var raw envelope[json.RawMessage]
	if err := json.Unmarshal(line, &raw); err != nil {
		return nil, err
	}
	k := kindsByName[raw.Type]
	if k == nil || raw.Version < 1 || raw.Version > k.version() {
		return nil, fmt.Errorf("event %d is %s version %d, which this release does not know: upgrade Storyhall", raw.Position, raw.Type, raw.Version)
	}
	line, err := k.upcast(raw)
	if err != nil {
		return nil, fmt.Errorf("upcast event %d: %w", raw.Position, err)
	}
	e, err := k.decode(line)
	if err != nil {
		return nil, fmt.Errorf("decode event %d: %w", raw.Position, err)
	}
	return e, nil
}

// upcast returns the line that an event would have in the current version.
func (k *kind) upcast(e envelope[json.RawMessage]) (line []byte, err error) {
	var fields map[string]json.RawMessage
	if err := json.Unmarshal(e.Data, &fields); err != nil {
		return nil, err
	}
	for ; e.Version < k.version(); e.Version++ {
		if err := k.upcasters[e.Version-1](fields); err != nil {
			return nil, err
		}
	}
	if e.Data, err = json.Marshal(fields); err != nil {
		return nil, err
	}
	return json.Marshal(e)
}
