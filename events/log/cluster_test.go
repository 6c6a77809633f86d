package log_test

import (
	"context"
	"log/slog"
	"testing"

	"github.com/stretchr/testify/require"

	"storyhall/events/log"
	"storyhall/events/log/logtest"
	"storyhall/internal/broker"
	"storyhall/test/racktest"
)

func TestJetStreamCluster(t *testing.T) {
	servers := racktest.Started(racktest.New(t).NATS(0))(t)
	b, err := broker.Connect(servers.URLs("storyhall"), slog.New(slog.DiscardHandler))
	require.NoError(t, err)
	t.Cleanup(b.Close)
	require.NoError(t, b.CheckSync(t.Context()))
	logtest.Run(t, func(t *testing.T) log.Log {
		l, err := log.OpenJetStream(t.Context(), b)
		require.NoError(t, err)
		t.Cleanup(func() { require.NoError(t, b.JetStream.DeleteStream(context.Background(), "STORYHALL_LOG")) })
		stream, err := b.JetStream.Stream(t.Context(), "STORYHALL_LOG")
		require.NoError(t, err)
		require.Equal(t, 3, stream.CachedInfo().Config.Replicas)
		return l
	})
}
