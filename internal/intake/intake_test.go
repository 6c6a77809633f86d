package intake

import (
	"bufio"
	"bytes"
	"context"
	"fmt"
	"io"
	"log/slog"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
)

const long = time.Minute

type rig struct {
	*Server
	t       *testing.T
	address string
	stop    func() error
	entered chan struct{} // a request has reached /wait
	release func()
}

func serve(t *testing.T, change func(*Server)) *rig {
	t.Parallel()
	released, file := make(chan struct{}), filepath.Join(t.TempDir(), "sound")
	require.NoError(t, os.WriteFile(file, nil, 0o600))
	require.NoError(t, os.Truncate(file, 1<<30))
	r := &rig{t: t, entered: make(chan struct{}, 100), release: sync.OnceFunc(func() { close(released) })}
	routes := http.NewServeMux()
	routes.HandleFunc("/", func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, strings.Repeat("ok", 4000)) })
	routes.HandleFunc("/wait", func(http.ResponseWriter, *http.Request) { r.entered <- struct{}{}; <-released })
	routes.HandleFunc("/file", func(w http.ResponseWriter, r *http.Request) { http.ServeFile(w, r, file) })
	routes.HandleFunc("/bytes", func(w http.ResponseWriter, _ *http.Request) { _, _ = w.Write(make([]byte, 64<<20)) })
	routes.HandleFunc("/upload", func(w http.ResponseWriter, r *http.Request) {
		if _, err := io.Copy(io.Discard, r.Body); err != nil {
			w.WriteHeader(http.StatusBadRequest)
		}
	})
	r.Server = &Server{
		Handler: routes, Busy: http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusServiceUnavailable) }),
		Logger: slog.New(slog.DiscardHandler), MostReads: 100, MostConnections: 100, Patience: long, StreamGrace: time.Millisecond, Grace: long,
	}
	change(r.Server)
	tcp, err := net.ListenTCP("tcp", &net.TCPAddr{IP: net.IPv4(127, 0, 0, 1)})
	require.NoError(t, err)
	ctx, cancel := context.WithCancel(context.Background())
	done := make(chan error, 1)
	go func() { done <- r.Run(ctx, tcp) }()
	r.address, r.stop = tcp.Addr().String(), sync.OnceValue(func() error { cancel(); return <-done })
	t.Cleanup(func() { r.release(); require.NoError(t, r.stop()) })
	return r
}

func (r *rig) dial(text string) net.Conn {
	c, err := net.Dial("tcp", r.address)
	require.NoError(r.t, err)
	r.t.Cleanup(func() { c.Close() })
	require.NoError(r.t, c.SetDeadline(time.Now().Add(long)))
	_, _ = io.WriteString(c, text)
	return c
}

func request(line string, headers ...string) string {
	return strings.Join(append([]string{line + " HTTP/1.1", "Host: site"}, headers...), "\r\n") + "\r\n\r\n"
}

// status reads the head of an answer. It is 0 if there is none.
func status(c net.Conn) int {
	answer, err := http.ReadResponse(bufio.NewReader(c), nil) //nolint:bodyclose // that would read it all
	if err != nil {
		return 0
	}
	return answer.StatusCode
}

func (r *rig) eventually(holds func() bool) {
	require.Eventually(r.t, holds, long, 10*time.Millisecond)
}

func TestSlowAndIdleClientsAreLetGo(t *testing.T) {
	r := serve(t, func(s *Server) { s.Patience = 200 * time.Millisecond })
	for _, text := range []string{
		"", "GET / HT", request("GET /"), request("GET /file"), request("GET /bytes"),
		request("POST /upload", "Content-Length: 10"), request("POST /upload", "Content-Length: 100000"), request("POST /upload", "Transfer-Encoding: chunked"),
		request("GET /", "Content-Length: 10"), request("GET /", "Content-Length: 100000"), request("GET /wait/none", "Transfer-Encoding: chunked"),
	} {
		r.dial(text)
	}
	trickle := r.dial(request("POST /upload", "Content-Length: 100000"))
	r.eventually(func() bool {
		_, err := trickle.Write([]byte{0})
		return err != nil
	})
	r.eventually(func() bool { return r.Connections() == 0 })
	require.Zero(t, r.reads.Load())
}

func TestASteadyClientMayTakeLong(t *testing.T) {
	r := serve(t, func(s *Server) { s.Patience = 2 * time.Second })
	const rounds, part = 30, 1 << 20
	upload := r.dial(request("POST /upload", fmt.Sprint("Content-Length: ", rounds*leastBytes)))
	downloads := []net.Conn{r.dial(request("GET /file")), r.dial(request("GET /bytes"))}
	tick := time.Tick(100 * time.Millisecond)
	for range rounds {
		<-tick
		_, err := upload.Write(bytes.Repeat([]byte{0}, leastBytes))
		require.NoError(t, err)
		for _, c := range downloads {
			_, err := io.CopyN(io.Discard, c, part)
			require.NoError(t, err)
		}
	}
	require.Equal(t, 200, status(upload))
	for _, c := range downloads {
		_, err := io.CopyN(io.Discard, c, 30*part) // more than the sockets hold
		require.NoError(t, err)
	}
}

func TestOverloadIsShedAndPasses(t *testing.T) {
	r := serve(t, func(s *Server) { s.MostReads = 2 })
	for range 5 {
		require.Equal(t, 200, status(r.dial(request("GET /file"))), "a stalled download takes no place")
		r.dial(request("POST /upload", "Content-Length: 100000"))
	}
	waiting := []net.Conn{r.dial(request("GET /wait")), r.dial(request("GET /wait"))}
	<-r.entered
	<-r.entered
	require.Equal(t, 503, status(r.dial(request("GET /"))))
	require.Equal(t, 200, status(r.dial(request("GET /healthz"))))
	require.EqualValues(t, 1, r.Shed.Load())
	r.release()
	for _, c := range waiting {
		require.Equal(t, 200, status(c))
	}
	require.Equal(t, 200, status(r.dial(request("GET /"))))
}

func TestIdleConnectionsMakeWayForNewOnes(t *testing.T) {
	r := serve(t, func(s *Server) { s.MostConnections = 2 })
	first := r.dial(request("GET /wait"))
	r.dial("")
	<-r.entered
	r.eventually(func() bool { return status(r.dial(request("GET /"))) == 200 })
	r.dial("")
	r.eventually(func() bool { r.dial(""); return r.Shed.Load() > 0 })
	r.release()
	require.Equal(t, 200, status(first))
}

func TestAStopFinishesRequestsAndCutsStreams(t *testing.T) {
	r := serve(t, func(*Server) {})
	accepted := r.dial(request("GET /wait"))
	upload := r.dial(request("POST /upload", "Content-Length: 2", "Expect: 100-continue"))
	require.Equal(t, 100, status(upload))
	require.Equal(t, 200, status(r.dial(request("GET /file"))))
	<-r.entered
	stopped := make(chan error, 1)
	go func() { stopped <- r.stop() }()
	r.eventually(func() bool { return r.Connections() == 2 })
	_, err := io.WriteString(upload, "ab")
	require.NoError(t, err)
	r.release()
	require.Equal(t, 200, status(upload))
	require.Equal(t, 200, status(accepted))
	require.NoError(t, <-stopped)
}
