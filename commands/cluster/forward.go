package cluster

import (
	"bytes"
	"context"
	"errors"
	"io"
	"maps"
	"net"
	"net/http"
	"strconv"
	"time"

	"storyhall/commands"
	"storyhall/internal/httpapi"
	"storyhall/internal/lease"
	"storyhall/internal/problem"
)

// heldBytes is the largest body that is held so that it can be sent again. A larger one is streamed.
const heldBytes = 256 << 10

// errNotTaken says that the writer certainly did not get a command.
var errNotTaken = errors.New("no writer took the command")

// Forwarder passes commands to the node that writes.
type Forwarder struct {
	node      *Node
	api       *httpapi.API
	transport *http.Transport
}

// NewForwarder returns a node's forwarder.
func NewForwarder(n *Node, api *httpapi.API) *Forwarder {
	return &Forwarder{n, api, &http.Transport{
		DialContext:         (&net.Dialer{Timeout: time.Second}).DialContext,
		MaxIdleConnsPerHost: 1024,
		IdleConnTimeout:     time.Minute,
		DisableCompression:  true,
	}}
}

// Close ends the idle connections to the writer.
func (f *Forwarder) Close() { f.transport.CloseIdleConnections() }

// Forward is the API's Forward. While no node writes, it holds the request for up to the writer's patience.
func (f *Forwarder) Forward(w http.ResponseWriter, r *http.Request) bool {
	if f.node.Leading() {
		return false
	}
	if httpapi.FromNode(r) { // it goes back to the first node, so that none can go round in circles
		w.WriteHeader(http.StatusMisdirectedRequest)
		return true
	}
	body, err := hold(r)
	if err != nil {
		f.api.Refuse(w, r, problem.ErrInvalid.Withf("The request did not arrive whole."))
		return true
	}
	for began := time.Now(); !f.node.Leading(); {
		err = errNotTaken
		if holder, tenure := f.node.Lease.Holder(); holder != (lease.Holder{}) && holder != f.node.Lease.Me {
			err = f.pass(w, r, body, holder, tenure)
		}
		if errors.Is(err, errNotTaken) {
			if !body.spent && time.Since(began) < f.node.Writer.Patience && pause(r.Context(), retryEvery) {
				continue
			}
			err = problem.ErrUnavailable
		}
		if err != nil {
			f.api.Refuse(w, r, err)
		}
		return true
	}
	r.Body = body.open()
	return false
}

// pass sends a request to the holder, and its answer back. It stops waiting when the holder loses the lease.
func (f *Forwarder) pass(w http.ResponseWriter, r *http.Request, body *heldBody, to lease.Holder, tenure context.Context) error { //nolint:revive // tenure is not the call's context
	ctx, cancel := within(r.Context(), tenure)
	defer cancel()
	out, err := http.NewRequestWithContext(ctx, r.Method, to.URL+r.URL.RequestURI(), body.open())
	if err != nil {
		return err
	}
	out.Host, out.Header, out.ContentLength = r.Host, r.Header.Clone(), r.ContentLength
	f.api.Proxies.Vouch(out.Header, r)
	dropHopHeaders(out.Header)
	answer, err := f.transport.RoundTrip(out)
	if failure, ok := errors.AsType[*net.OpError](err); ok && failure.Op == "dial" {
		return errNotTaken
	} else if err != nil {
		return commands.ErrOutcomeUnknown
	}
	defer answer.Body.Close()
	if answer.StatusCode == http.StatusMisdirectedRequest {
		body.spent = body.stream != nil
		return errNotTaken
	}
	if position, err := strconv.ParseUint(answer.Header.Get(httpapi.PositionHeader), 10, 64); err == nil {
		f.node.Writer.Feed.Promise(position)
	}
	dropHopHeaders(answer.Header)
	maps.Copy(w.Header(), answer.Header)
	w.WriteHeader(answer.StatusCode)
	// Without its ReadFrom, the server sends a small answer's head and body in one write.
	if _, err := io.CopyBuffer(struct{ io.Writer }{w}, answer.Body, make([]byte, 2048)); err != nil {
		panic(http.ErrAbortHandler)
	}
	return nil
}

func dropHopHeaders(h http.Header) {
	for _, name := range []string{"Connection", "Expect", "Keep-Alive", "Te", "Upgrade"} {
		delete(h, name)
	}
}

// heldBody is a request's body: in memory if it is small, or else still on its way.
type heldBody struct {
	data   []byte
	stream io.Reader
	spent  bool // it can't be sent again
}

func hold(r *http.Request) (*heldBody, error) {
	if r.ContentLength < 0 || r.ContentLength > heldBytes {
		return &heldBody{stream: r.Body}, nil
	}
	data := make([]byte, r.ContentLength)
	_, err := io.ReadFull(r.Body, data)
	return &heldBody{data: data}, err
}

func (b *heldBody) open() io.ReadCloser {
	switch {
	case b.stream != nil:
		return io.NopCloser(b.stream)
	case len(b.data) == 0:
		return http.NoBody
	}
	return io.NopCloser(bytes.NewReader(b.data))
}
