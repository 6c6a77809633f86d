package intake

import (
	"io"
	"math"
	"net"
	"slices"
	"sync"
	"syscall"
	"time"
)

const (
	// settling is how long a connection is safe from being cut, so that a small request and its answer get through.
	settling = time.Second
	full     = "HTTP/1.1 503 Service Unavailable\r\nRetry-After: 1\r\nConnection: close\r\nContent-Length: 0\r\n\r\n"
)

// RoomForConnections returns how many connections this process can hold if each also has a file open.
func RoomForConnections() int {
	const forStores = 2048
	var files syscall.Rlimit
	if syscall.Getrlimit(syscall.RLIMIT_NOFILE, &files) != nil {
		return math.MaxInt
	}
	most := int(min(files.Cur, math.MaxInt32))
	return max((most-forStores)/2, most/4)
}

// listener makes room for a new client at the cost of idle ones, and otherwise turns it away.
type listener struct {
	*net.TCPListener
	server *Server
}

func (l listener) Accept() (net.Conn, error) {
	for open := &l.server.open; ; {
		tcp, err := l.AcceptTCP()
		if err != nil {
			return nil, err
		}
		if open.count() >= l.server.MostConnections && time.Since(open.swept) >= settling/4 {
			open.swept = time.Now()
			open.cut(idle)
		}
		if open.count() < l.server.MostConnections {
			c := &conn{TCPConn: tcp, server: l.server}
			c.since.Store(int64(time.Since(started)))
			open.add(c)
			return c, nil
		}
		l.server.Shed.Add(1)
		_, _ = io.WriteString(tcp, full) // it fits in the empty buffer
		_ = tcp.Close()
	}
}

type connections struct {
	mu    sync.Mutex
	all   map[*conn]struct{}
	swept time.Time // belongs to Accept
}

func (o *connections) add(c *conn) {
	o.mu.Lock()
	defer o.mu.Unlock()
	if o.all == nil {
		o.all = map[*conn]struct{}{}
	}
	o.all[c] = struct{}{}
}

func (o *connections) remove(c *conn) {
	o.mu.Lock()
	defer o.mu.Unlock()
	delete(o.all, c)
}

func (o *connections) count() int {
	o.mu.Lock()
	defer o.mu.Unlock()
	return len(o.all)
}

// cut closes the connections that have settled in one of the phases.
func (o *connections) cut(phases ...phase) {
	o.mu.Lock()
	defer o.mu.Unlock()
	before := int64(time.Since(started) - settling)
	for c := range o.all {
		if slices.Contains(phases, c.phase.Load()) && c.since.Load() < before {
			delete(o.all, c)
			_ = c.TCPConn.Close() // its goroutine finds out
		}
	}
}
