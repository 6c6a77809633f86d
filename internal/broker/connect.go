package broker

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net/url"
	"time"

	"github.com/goccy/go-json"
	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"
)

// settingsSubject is where every server tells its settings, to an account that imports this service.
const settingsSubject = "$SYS.REQ.SERVER.PING.VARZ"

// ErrUnchecked says that the servers don't tell this account whether they sync.
var ErrUnchecked = errors.New("NATS does not say whether it syncs before it acknowledges: put `sync_interval: always` " +
	"in each server's jetstream block, and let the account import the service " + settingsSubject + " (see docs/cluster.md)")

// Connect connects to the servers at a list of URLs, separated by commas. In a cluster, streams get three replicas.
func Connect(urls string, logger *slog.Logger) (*Broker, error) {
	logger = logger.With("part", "nats")
	conn, err := nats.Connect(urls, nats.Name("storyhall"), nats.MaxReconnects(-1), nats.ReconnectWait(250*time.Millisecond),
		nats.PingInterval(2*time.Second), nats.MaxPingsOutstanding(3),
		nats.ReconnectBufSize(-1), // what can't be sent now must not arrive long after
		nats.DisconnectErrHandler(func(_ *nats.Conn, err error) {
			if err != nil {
				logger.Warn("disconnected; trying again", "error", err)
			}
		}),
		nats.ErrorHandler(func(_ *nats.Conn, _ *nats.Subscription, err error) { logger.Warn(err.Error()) }))
	if _, malformed := errors.AsType[*url.Error](err); malformed { // it would show the password
		return nil, errors.New("the address of NATS is not a URL such as nats://USER:PASSWORD@HOST:4222, with the password percent-encoded")
	} else if err != nil {
		return nil, fmt.Errorf("connect to NATS: %w", err)
	}
	b := &Broker{Conn: conn, Replicas: 1}
	if conn.ConnectedClusterName() != "" {
		b.Replicas = 3
	}
	b.JetStream, err = jetstream.New(conn)
	return b, err
}

type serverSettings struct {
	Server struct{ Name string }
	Data   struct {
		JetStream struct {
			Config *struct {
				SyncAlways bool `json:"sync_always"`
			}
			Meta struct {
				Size int `json:"cluster_size"`
			}
		}
	}
}

// CheckSync returns an error if any server that is up would acknowledge a write before it is on disk.
func (b *Broker) CheckSync(ctx context.Context) error {
	answers, err := b.Conn.SubscribeSync(b.Conn.NewInbox())
	if err != nil {
		return err
	}
	defer answers.Unsubscribe() //nolint:errcheck // it fails only once the connection has closed
	if err := b.Conn.PublishRequest(settingsSubject, answers.Subject, nil); err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(ctx, 3*time.Second)
	defer cancel()
	for heard, size := 0, 1; heard < size; {
		answer, err := answers.NextMsgWithContext(ctx)
		if err != nil && heard == 0 {
			return ErrUnchecked
		} else if err != nil {
			break // the rest are down
		}
		var s serverSettings
		if err := json.Unmarshal(answer.Data, &s); err != nil {
			return fmt.Errorf("read a NATS server's settings: %w", err)
		}
		if js := s.Data.JetStream; js.Config != nil && !js.Config.SyncAlways {
			return fmt.Errorf("the NATS server %s acknowledges writes before they are on disk: put `sync_interval: always` in its jetstream block", s.Server.Name)
		} else if js.Config != nil {
			heard, size = heard+1, max(size, js.Meta.Size)
		}
	}
	return nil
}

// Passing reports whether an error is of the kind that an election or a lost connection causes.
func Passing(err error) bool {
	if refusal, ok := errors.AsType[*jetstream.APIError](err); ok {
		const noPeers = 10005 // fewer servers are up than there are to be replicas
		return refusal.Code == 503 && refusal.ErrorCode != jetstream.JSErrCodeJetStreamNotEnabledForAccount || refusal.ErrorCode == noPeers
	}
	for _, passing := range []error{context.DeadlineExceeded, nats.ErrTimeout, nats.ErrNoResponders, nats.ErrReconnectBufExceeded, jetstream.ErrNoStreamResponse} {
		if errors.Is(err, passing) {
			return true
		}
	}
	return false
}
