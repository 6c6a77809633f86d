package broker_test

import (
	"log/slog"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/nats-io/nats-server/v2/server"
	"github.com/stretchr/testify/require"

	"storyhall/internal/broker"
)

const tellsSettings = `
system_account: SYS
no_auth_user: site
accounts {
  SYS { exports: [{service: "$SYS.REQ.SERVER.PING.VARZ", response_type: stream}] }
  SITE { jetstream: enabled, users: [{user: site}], imports: [{service: {account: SYS, subject: "$SYS.REQ.SERVER.PING.VARZ"}}] }
}`

func checkSync(t *testing.T, config string) error {
	file := filepath.Join(t.TempDir(), "nats.conf")
	require.NoError(t, os.WriteFile(file, []byte(config), 0o600))
	options, err := server.ProcessConfigFile(file)
	require.NoError(t, err)
	options.Host, options.Port, options.NoSigs, options.StoreDir, options.ServerName = "127.0.0.1", server.RANDOM_PORT, true, t.TempDir(), "n1"
	s, err := server.NewServer(options)
	require.NoError(t, err)
	s.Start()
	t.Cleanup(func() { s.Shutdown(); s.WaitForShutdown() })
	require.True(t, s.ReadyForConnections(time.Minute))
	b, err := broker.Connect(s.ClientURL(), slog.New(slog.DiscardHandler))
	require.NoError(t, err)
	t.Cleanup(b.Close)
	return b.CheckSync(t.Context())
}

func TestOnlyAServerThatSaysItSyncsPasses(t *testing.T) {
	require.NoError(t, checkSync(t, "jetstream {sync_interval: always}"+tellsSettings))
	require.ErrorContains(t, checkSync(t, "jetstream {}"+tellsSettings), "n1 acknowledges writes before they are on disk: put `sync_interval: always`")
	require.ErrorIs(t, checkSync(t, "jetstream {sync_interval: always}"), broker.ErrUnchecked)
}

func TestAMalformedAddressIsNotShown(t *testing.T) {
	_, err := broker.Connect("nats://user:top/secret@127.0.0.1:1", slog.New(slog.DiscardHandler))
	require.ErrorContains(t, err, "percent-encoded")
	require.NotContains(t, err.Error(), "secret")
}
