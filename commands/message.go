package commands

import (
	"context"
	"errors"
	"fmt"

	"github.com/goccy/go-json"

	"storyhall/internal/problem"
)

// Message is a command that the site sends itself from any node, as when it flushes signals. It has no actor,
// and its decision must be safe to repeat.
type Message[C any] struct{ name string }

var messages = map[string]func(*Tx, []byte) error{}

// NewMessage declares a message.
func NewMessage[C any](name string, decide func(*Tx, C) error) Message[C] {
	if messages[name] != nil {
		panic("commands: two messages are named " + name)
	}
	messages[name] = func(tx *Tx, data []byte) error {
		var c C
		if err := json.Unmarshal(data, &c); err != nil {
			return err
		}
		return decide(tx, c)
	}
	return Message[C]{name}
}

// Send has the writer decide c, on this node or the one that leads, and returns the log's position after it.
func (m Message[C]) Send(ctx context.Context, w *Writer, c C) (position uint64, err error) {
	data, err := json.Marshal(c)
	if err != nil {
		return 0, err
	}
	position, err = w.Receive(m.name, data)
	if errors.Is(err, problem.ErrUnavailable) && w.Relay != nil {
		return w.Relay(ctx, m.name, data)
	}
	return position, err
}

// Receive decides a message on this node.
func (w *Writer) Receive(name string, data []byte) (position uint64, err error) {
	decide := messages[name]
	if decide == nil {
		return 0, fmt.Errorf("no message is named %q", name)
	}
	return w.Do(func(tx *Tx) error { return decide(tx, data) })
}
