package intake

import (
	"errors"
	"io"
	"net"
	"os"
	"sync/atomic"
	"syscall"
	"time"
)

// leastBytes is what a client must send or take within the server's patience: at a minute, about 2 kbit/s.
const leastBytes = 16 << 10

// phase is what a connection is doing.
type phase = int32

const (
	idle      phase = iota // it has no request, or not all of its headers
	taking                 // its request has a body
	reading                // its request has none, and no answer yet
	answering              // the answer to such a request has begun
)

var started = time.Now()

// conn gives up on a client that does not take its answer. Its deadline is renewed seldom, which costs less than a
// deadline for each write.
type conn struct {
	*net.TCPConn
	server  *Server
	phase   atomic.Int32
	since   atomic.Int64 // when it became idle or began to answer, from started
	renewAt atomic.Int64
}

func (c *conn) enter(next phase) (was phase) {
	if next == idle {
		c.since.Store(int64(time.Since(started)))
	}
	return c.phase.Swap(next)
}

// SetWriteDeadline keeps the server from clearing the deadline after each request.
func (c *conn) SetWriteDeadline(t time.Time) error {
	if t.IsZero() {
		return nil
	}
	c.renewAt.Store(0)
	return c.TCPConn.SetWriteDeadline(t)
}

// send repeats a write that runs out of time for as long as the client takes enough of it.
func (c *conn) send(write func() (int64, error)) (sent int64, _ error) {
	for {
		now := time.Since(started)
		if c.phase.CompareAndSwap(reading, answering) {
			c.since.Store(int64(now))
			c.server.reads.Add(-1)
		}
		if patience := c.server.Patience; int64(now) >= c.renewAt.Load() {
			c.renewAt.Store(int64(now + patience/8))
			if err := c.TCPConn.SetWriteDeadline(started.Add(now + patience + patience/8)); err != nil {
				return sent, err
			}
		}
		n, err := write()
		if sent += n; n < leastBytes || !errors.Is(err, os.ErrDeadlineExceeded) {
			return sent, err
		}
	}
}

func (c *conn) Write(p []byte) (int, error) {
	sent, err := c.send(func() (int64, error) {
		n, err := c.TCPConn.Write(p)
		p = p[n:]
		return int64(n), err
	})
	return int(sent), err
}

// ReadFrom keeps sendfile for files. Only that can go on after a time-out with no byte lost.
func (c *conn) ReadFrom(from io.Reader) (int64, error) {
	if part, ok := from.(*io.LimitedReader); ok {
		if _, isFile := part.R.(syscall.Conn); isFile {
			return c.send(func() (int64, error) {
				left := part.N
				n, err := c.TCPConn.ReadFrom(part)
				if n != left-part.N { // the file system has no sendfile, and more was read than sent
					err = io.ErrShortWrite
				}
				return n, err
			})
		}
	}
	return io.Copy(struct{ io.Writer }{c}, from)
}

func (c *conn) Close() error {
	c.server.open.remove(c)
	return c.TCPConn.Close()
}

// watched is a large body. Only the time spent waiting for it counts against its client. It sets no deadline until
// that time is up, so it undoes none of the handler's.
type watched struct {
	io.ReadCloser
	conn  *conn
	timer *time.Timer
	left  time.Duration
	read  int
	ended atomic.Bool
}

func watch(body io.ReadCloser, c *conn) *watched {
	patience := c.server.Patience
	return &watched{ReadCloser: body, conn: c, left: patience, timer: time.AfterFunc(patience, func() { _ = c.SetReadDeadline(time.Now()) })}
}

func (b *watched) Read(p []byte) (int, error) {
	if b.ended.Load() {
		return b.ReadCloser.Read(p)
	}
	began := time.Now()
	b.timer.Reset(b.left)
	n, err := b.ReadCloser.Read(p)
	b.timer.Stop()
	b.ended.Store(err != nil)
	if b.left, b.read = b.left-time.Since(began), b.read+n; b.read >= leastBytes {
		b.left, b.read = b.conn.server.Patience, 0
	}
	return n, err
}

// leave bounds the server's own wait for what the handler has left unread.
func (b *watched) leave() {
	if b.timer.Stop(); !b.ended.Swap(true) {
		_ = b.conn.SetReadDeadline(time.Now().Add(b.conn.server.Patience))
	}
}
