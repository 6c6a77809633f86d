package log

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"fmt"

	"github.com/goccy/go-json"
)

const (
	// Format is the version of a commit's layout.
	Format = 1
	// MaxBodyBytes leaves room for the header within a commit's 512 KiB.
	MaxBodyBytes = 511 << 10
)

// Checkpoint names the end of one commit of one log. The zero value is the start of any log.
type Checkpoint struct {
	Log      string `json:"log"`
	Commit   uint64 `json:"commit"`   // commits count from 1
	Position uint64 `json:"position"` // events count from 1
	Hash     string `json:"hash"`     // covers this commit and all before it
}

// Commit is the unit of appending: all of its events are in the log, or none.
type Commit struct {
	Format int `json:"format"`
	Checkpoint
	Events   uint64 `json:"events"`
	Previous string `json:"previous"` // the hash of the commit before
	Body     []byte `json:"-"`        // one line of JSON for each event
}

// Next returns the commit that continues the chain from c with the events in body.
func (c Checkpoint) Next(body []byte) Commit {
	events := uint64(bytes.Count(body, []byte{'\n'}))
	hash := sha256.New()
	hash.Write([]byte(c.Hash))
	hash.Write(body)
	return Commit{
		Format:     Format,
		Checkpoint: Checkpoint{c.Log, c.Commit + 1, c.Position + events, hex.EncodeToString(hash.Sum(nil))},
		Events:     events,
		Previous:   c.Hash,
		Body:       body,
	}
}

// Start returns the checkpoint that c claims to continue.
func (c Commit) Start() Checkpoint {
	if c.Commit == 1 {
		return Checkpoint{}
	}
	return Checkpoint{c.Log, c.Commit - 1, c.Position - c.Events, c.Previous}
}

// Marshal returns the commit as one message: a header line, then the body.
func (c Commit) Marshal() ([]byte, error) {
	header, err := json.Marshal(c)
	return bytes.Join([][]byte{header, c.Body}, []byte{'\n'}), err
}

// Unmarshal reads what Marshal wrote.
func Unmarshal(message []byte) (Commit, error) {
	header, body, _ := bytes.Cut(message, []byte{'\n'})
	var c Commit
	if err := json.Unmarshal(header, &c); err != nil {
		return c, fmt.Errorf("%w: a commit's header is unreadable: %w", ErrDamaged, err)
	}
	if c.Format != Format {
		return c, fmt.Errorf("commit %d has format %d and this release reads format %d: upgrade Storyhall", c.Commit, c.Format, Format)
	}
	c.Body = body
	return c, nil
}

// Verify checks that c is intact and is the commit after previous.
func (c Commit) Verify(previous Checkpoint) error {
	if c.Start() != previous {
		return fmt.Errorf("%w: commit %d does not continue commit %d", ErrDamaged, c.Commit, previous.Commit)
	}
	previous.Log = c.Log
	if next := previous.Next(c.Body); next.Checkpoint != c.Checkpoint || next.Events != c.Events {
		return fmt.Errorf("%w: commit %d does not match its hash", ErrDamaged, c.Commit)
	}
	return nil
}
