package main

import (
	"bufio"
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"net"
	"net/http/httputil"
	"slices"
	"strconv"
	"sync"
	"sync/atomic"
	"time"
)

const connections = 256

// load is one round's requests. The generator shares the machine with the server, so it does next to nothing:
// requests are built beforehand, and answers are barely parsed.
type load struct {
	address     string
	count       int
	request     func(i int) []byte
	connections int // 256 by default
	// answered, if set, sees each answer; the body is good only during the call. Without it, all must be 2xx.
	answered func(i, status int, body []byte)
	// settle, if set, waits for work that the answers left behind, and counts towards the time.
	settle func()
}

type result struct {
	perSecond float64
	p99       time.Duration
	cpu       time.Duration // that the product took for each request
}

// request builds a request such as "POST /api/v1/orders". The headers are whole lines.
func request(route, token string, body any, headers ...string) []byte {
	text := []byte(route + " HTTP/1.1\r\nHost: bench\r\n")
	if token != "" {
		headers = append(headers, "Authorization: Bearer "+token)
	}
	var content []byte
	if body != nil {
		content = must(json.Marshal(body))
		headers = append(headers, "Content-Type: application/json", "Content-Length: "+strconv.Itoa(len(content)))
	}
	for _, header := range headers {
		text = append(append(text, header...), "\r\n"...)
	}
	return append(append(text, "\r\n"...), content...)
}

// cycle repeats requests without end.
func cycle(requests [][]byte) func(int) []byte {
	return func(i int) []byte { return requests[i%len(requests)] }
}

func (l load) run() result {
	if l.connections == 0 {
		l.connections = connections
	}
	conns := make([]net.Conn, l.connections)
	for i := range conns {
		conns[i] = must(net.Dial("tcp", l.address))
	}
	var next atomic.Int64
	var failure atomic.Pointer[error]
	var clients sync.WaitGroup
	latencies, began := make([]time.Duration, l.count), time.Now()
	for _, conn := range conns {
		clients.Go(func() {
			defer conn.Close()
			if err := l.drive(conn, &next, latencies); err != nil {
				failure.Store(&err)
				next.Store(int64(l.count))
			}
		})
	}
	clients.Wait()
	if err := failure.Load(); err != nil {
		panic(*err)
	}
	if l.settle != nil {
		l.settle()
	}
	elapsed := time.Since(began)
	slices.Sort(latencies)
	return result{perSecond: float64(l.count) / elapsed.Seconds(), p99: latencies[l.count*99/100]}
}

func (l load) drive(conn net.Conn, next *atomic.Int64, latencies []time.Duration) (err error) {
	defer func() { // a panic here would end the program, and leave its servers running
		if cause := recover(); cause != nil {
			err = fmt.Errorf("%v", cause)
		}
	}()
	answers := bufio.NewReaderSize(conn, 16<<10)
	var body bytes.Buffer
	for i := int(next.Add(1) - 1); i < l.count; i = int(next.Add(1) - 1) {
		sent := time.Now()
		if err := conn.SetDeadline(sent.Add(2 * time.Minute)); err != nil {
			return err
		}
		if _, err := conn.Write(l.request(i)); err != nil {
			return err
		}
		status, err := readAnswer(answers, &body)
		if err != nil {
			return err
		}
		if latencies[i] = time.Since(sent); l.answered != nil {
			l.answered(i, status, body.Bytes())
		} else if status/100 != 2 {
			return fmt.Errorf("%.80q answered %d: %.300s", l.request(i), status, body.Bytes())
		}
	}
	return nil
}

func readAnswer(from *bufio.Reader, body *bytes.Buffer) (status int, err error) {
	line, err := from.ReadSlice('\n')
	if err != nil {
		return 0, err
	}
	status, _ = strconv.Atoi(string(line[9:12]))
	length, chunked := 0, false
	for err == nil && len(line) > 2 {
		line, err = from.ReadSlice('\n')
		if name, value, _ := bytes.Cut(line, []byte(":")); bytes.EqualFold(name, []byte("Content-Length")) {
			length, _ = strconv.Atoi(string(bytes.TrimSpace(value)))
		} else if bytes.EqualFold(name, []byte("Transfer-Encoding")) {
			chunked = true
		}
	}
	body.Reset()
	switch {
	case err != nil:
	case chunked:
		if _, err = body.ReadFrom(httputil.NewChunkedReader(from)); err == nil {
			_, err = from.ReadSlice('\n')
		}
	default:
		body.Grow(length)
		content := body.AvailableBuffer()[:length]
		_, err = io.ReadFull(from, content)
		body.Write(content)
	}
	return status, err
}
