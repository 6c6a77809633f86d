package vault_test

import (
	"log/slog"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"storyhall/internal/broker"
	"storyhall/internal/vault"
)

func TestAnErasureReachesAnotherNodesCache(t *testing.T) {
	b, err := broker.Embed(t.TempDir(), slog.New(slog.DiscardHandler))
	require.NoError(t, err)
	t.Cleanup(b.Close)
	keys, err := vault.OpenJetStream(t.Context(), b)
	require.NoError(t, err)
	writer, err := vault.Open(t.Context(), keys, true)
	require.NoError(t, err)
	follower, err := vault.Open(t.Context(), keys, false)
	require.NoError(t, err)
	watch, err := keys.WatchErasures(t.Context(), follower.Forget)
	require.NoError(t, err)
	go watch(t.Context()) //nolint:errcheck // it ends with the test

	require.NoError(t, writer.Enrol(t.Context(), "ann"))
	ring := follower.Keyring(t.Context(), func(err error) { t.Error(err) })
	sealed := vault.Seal(ring, "ann", "secret")
	require.Equal(t, "secret", sealed.Open(ring))
	require.NoError(t, writer.Erase(t.Context(), "ann"))
	require.Eventually(t, func() bool { return sealed.Open(ring) == "" }, time.Minute, 10*time.Millisecond)
}
