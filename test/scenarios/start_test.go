package scenarios_test

import (
	"net"
	"testing"

	"github.com/stretchr/testify/require"

	"storyhall/internal/settings"
	"storyhall/test/sitetest"
)

// launch starts a new site as a script would: it returns once the port is open, without reading the site's output.
func launch(t *testing.T, flags ...string) *sitetest.Site {
	sitetest.EmbeddedOnly(t)
	spare, err := new(net.ListenConfig).Listen(t.Context(), "tcp", "127.0.0.1:0")
	require.NoError(t, err)
	address := spare.Addr().String()
	require.NoError(t, spare.Close())

	server, served := sitetest.New(t, flags...), make(chan error, 1)
	go func() { served <- server.Serve("--listen", address, "--admin-password", sitetest.Password) }()
	t.Cleanup(func() { require.NoError(t, <-served) })
	s := sitetest.At(t, "http://"+address)
	s.Eventually("the port is open", func() bool {
		conn, err := new(net.Dialer).DialContext(t.Context(), "tcp", address)
		return err == nil && conn.Close() == nil
	})
	return s
}

func TestANewSiteHasItsAdministratorByItsFirstAnswer(t *testing.T) {
	s := launch(t)
	s.Stranger.Fetch("GET /healthz").Is(200)
	s.LogIn("admin")
}

func TestANewDemoIsReadyOnlyWithItsSamples(t *testing.T) {
	s := launch(t, "--demo")
	s.LogIn("admin")
	s.Eventually("the demo is ready", func() bool { return s.Stranger.Fetch("GET /readyz").Status == 200 })
	s.Stranger.OK("POST /sessions", M{"username": "listener", "password": settings.DemoPassword})
	s.Eventually("search shows the samples", func() bool { return s.Stranger.OK("GET /search?q=sherlock", nil).Int("total") > 0 })
}
