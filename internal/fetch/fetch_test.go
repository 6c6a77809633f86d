package fetch_test

import (
	"io"
	"net/http"
	"net/http/httptest"
	"net/netip"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"storyhall/internal/fetch"
)

func TestWhichAddressesArePublic(t *testing.T) {
	for want, addresses := range map[bool]string{
		true: "1.1.1.1 172.32.0.1 ::ffff:1.1.1.1 2606:4700::1",
		false: "127.0.0.1 127.9.9.9 0.0.0.0 0.1.2.3 10.0.0.1 172.16.0.1 192.168.1.1 169.254.0.1 100.100.0.1 224.0.0.1 255.255.255.255 " +
			":: ::1 ::ffff:127.0.0.1 ::127.0.0.1 fe80::1%eth0 fd00::1 fec0::1 64:ff9b::a00:1 2002:a00:1:: 2001::1",
	} {
		for address := range strings.FieldsSeq(addresses) {
			assert.Equal(t, want, fetch.Public(netip.AddrPortFrom(netip.MustParseAddr(address), 80)), address)
		}
	}
}

func TestEveryConnectionIsChecked(t *testing.T) {
	var reached atomic.Int32
	inner := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { reached.Add(1); _, _ = w.Write([]byte("inside")) }))
	defer inner.Close()
	outer := httptest.NewServer(http.RedirectHandler(inner.URL, http.StatusFound))
	defer outer.Close()

	for _, address := range []string{inner.URL, strings.Replace(inner.URL, "127.0.0.1", "localhost", 1)} {
		_, err := fetch.New(fetch.Public).Get(t.Context(), address)
		assert.ErrorIs(t, err, fetch.ErrPrivate, address)
	}
	onlyOuter := fetch.New(func(to netip.AddrPort) bool { return to.String() == outer.Listener.Addr().String() })
	_, err := onlyOuter.Get(t.Context(), outer.URL)
	assert.ErrorIs(t, err, fetch.ErrPrivate, "after a redirect")
	assert.Zero(t, reached.Load())

	file, err := fetch.New(fetch.Anywhere).Get(t.Context(), outer.URL)
	require.NoError(t, err)
	defer file.Close()
	text, err := io.ReadAll(file)
	require.NoError(t, err)
	assert.Equal(t, "inside", string(text))
}

func TestFailuresNameTheirCause(t *testing.T) {
	host := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch r.URL.Path {
		case "/loop":
			http.Redirect(w, r, "/loop", http.StatusFound)
		case "/short":
			w.Header().Set("Content-Length", "100")
		default:
			http.NotFound(w, r)
		}
	}))
	defer host.Close()
	for address, cause := range map[string]string{
		host.URL: "404 Not Found", host.URL + "/loop": "redirects too often", host.URL + "/short": "stopped before the end", "file:///a.mp3": "must start with http",
	} {
		file, err := fetch.New(fetch.Anywhere).Get(t.Context(), address)
		if err == nil {
			_, err = io.ReadAll(file)
			file.Close()
		}
		assert.ErrorContains(t, err, cause)
	}
}
