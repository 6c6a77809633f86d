package cluster

import (
	"context"
	"errors"
	"fmt"

	"github.com/goccy/go-json"
	"github.com/nats-io/nats.go"

	"storyhall/internal/problem"
)

const messageSubject, nameHeader = "storyhall.messages", "Message"

// receipt is what became of a message.
type receipt struct {
	Position uint64           `json:"position"`
	Problem  *problem.Problem `json:"problem"`
}

// Relay is the writer's Relay. It waits out a change of writer, as a message is safe to repeat.
func (n *Node) Relay(ctx context.Context, name string, data []byte) (uint64, error) {
	ctx, cancel := context.WithTimeout(ctx, n.Writer.Patience)
	defer cancel()
	for {
		position, err := n.relay(ctx, name, data)
		if !errors.Is(err, problem.ErrUnavailable) || !pause(ctx, retryEvery) {
			return position, err
		}
	}
}

func (n *Node) relay(ctx context.Context, name string, data []byte) (uint64, error) {
	answer, err := n.Conn.RequestMsgWithContext(ctx, &nats.Msg{Subject: messageSubject, Header: nats.Header{nameHeader: {name}}, Data: data})
	if err != nil {
		return 0, fmt.Errorf("reach the writer: %w (%w)", err, problem.ErrUnavailable)
	}
	var r receipt
	if err := json.Unmarshal(answer.Data, &r); err != nil {
		return 0, err
	} else if r.Problem != nil {
		return 0, r.Problem
	}
	n.Writer.Feed.Promise(r.Position)
	return r.Position, nil
}

// receive decides another node's message. It does not wait, so that messages share commits.
func (n *Node) receive(m *nats.Msg) {
	go func() {
		name := m.Header.Get(nameHeader)
		position, err := n.Writer.Receive(name, m.Data)
		r := receipt{position, problem.From(err)}
		if err != nil && r.Problem == nil {
			n.Writer.Logger.Error("another node's message failed", "message", name, "error", err)
			r.Problem = problem.ErrInternal
		}
		data, _ := json.Marshal(r) // only strings and numbers
		_ = m.Respond(data)        // a sender that hears nothing sends again
	}()
}
