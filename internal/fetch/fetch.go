// Package fetch gets files from addresses that users name, without letting them reach what only the server can.
package fetch

import (
	"context"
	"errors"
	"io"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"slices"
	"strings"
	"syscall"
	"time"

	"storyhall/internal/problem"
)

// The refusals.
var (
	ErrPrivate = problem.New(http.StatusUnprocessableEntity, "private_address", "That address is on a private network, which this site does not fetch from.")
	ErrFailed  = problem.New(http.StatusUnprocessableEntity, "fetch_failed", "That address could not be fetched.")
)

const (
	patience     = 30 * time.Second // for any one step, such as the next bytes
	longest      = 2 * time.Hour    // for a whole file
	maxRedirects = 20               // podcasts chain several counters before their audio
)

// reserved are the blocks, beyond those that netip knows, that lead to no public host or may wrap a private one.
var reserved = prefixes("0.0.0.0/8 100.64.0.0/10 168.63.129.16/32 192.0.0.0/24 192.0.2.0/24 192.88.99.0/24 198.18.0.0/15 " +
	"198.51.100.0/24 203.0.113.0/24 240.0.0.0/4 2001::/23 2001:db8::/32 2002::/16 3fff::/20")

var globalIPv6 = netip.MustParsePrefix("2000::/3")

func prefixes(list string) (parsed []netip.Prefix) {
	for prefix := range strings.FieldsSeq(list) {
		parsed = append(parsed, netip.MustParsePrefix(prefix))
	}
	return parsed
}

// Public reports whether an address is on the public internet.
func Public(to netip.AddrPort) bool {
	a := to.Addr().Unmap().WithZone("")
	return a.IsGlobalUnicast() && !a.IsPrivate() && (a.Is4() || globalIPv6.Contains(a)) &&
		!slices.ContainsFunc(reserved, func(p netip.Prefix) bool { return p.Contains(a) })
}

// Anywhere allows every address.
func Anywhere(netip.AddrPort) bool { return true }

// IsURL reports whether text is an address that Get takes.
func IsURL(text string) bool {
	u, err := url.Parse(text)
	return err == nil && (u.Scheme == "http" || u.Scheme == "https") && u.Hostname() != ""
}

// Client fetches from the addresses that it allows.
type Client struct{ http *http.Client }

// New returns a client. It asks allow just before each connection, so neither a redirect nor a name that changes its
// address gets past. It uses no proxy, which would connect unchecked.
func New(allow func(netip.AddrPort) bool) Client {
	dialer := &net.Dialer{Timeout: patience, Control: func(_, address string, _ syscall.RawConn) error {
		if to, err := netip.ParseAddrPort(address); err != nil || !allow(to) {
			return ErrPrivate
		}
		return nil
	}}
	return Client{&http.Client{
		Timeout: longest,
		Transport: &http.Transport{
			DialContext: dialer.DialContext, ForceAttemptHTTP2: true,
			TLSHandshakeTimeout: patience, ResponseHeaderTimeout: patience, IdleConnTimeout: patience, MaxIdleConns: 32,
		},
		CheckRedirect: func(_ *http.Request, before []*http.Request) error {
			if len(before) >= maxRedirects {
				return errors.New("it redirects too often")
			}
			return nil
		},
	}}
}

// Get returns the file at an address, which the caller closes.
func (c Client) Get(ctx context.Context, address string) (io.ReadCloser, error) {
	ctx, cancel := context.WithCancel(ctx)
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, address, nil)
	if err != nil || !IsURL(address) {
		cancel()
		return nil, ErrFailed.Withf("An address must start with http:// or https://.")
	}
	request.Header.Set("User-Agent", "Storyhall importer")
	response, err := c.http.Do(request) //nolint:bodyclose // the caller closes it
	if err != nil {
		cancel()
		return nil, explain(request.URL.Host, err)
	}
	b := &body{response.Body, request.URL.Host, cancel}
	if response.StatusCode != http.StatusOK {
		b.Close()
		return nil, ErrFailed.Withf("%s answered %d %s.", b.host, response.StatusCode, http.StatusText(response.StatusCode))
	}
	return b, nil
}

// body gives up on a host that stops sending.
type body struct {
	io.ReadCloser
	host   string
	cancel context.CancelFunc
}

func (b *body) Read(p []byte) (int, error) {
	defer time.AfterFunc(patience, b.cancel).Stop()
	n, err := b.ReadCloser.Read(p)
	if err != nil && !errors.Is(err, io.EOF) {
		err = ErrFailed.Withf("%s stopped before the end of the file.", b.host)
	}
	return n, err
}

func (b *body) Close() error {
	defer b.cancel()
	return b.ReadCloser.Close()
}

// explain leaves out the addresses of our own that a network error may hold.
func explain(host string, err error) error {
	if errors.Is(err, ErrPrivate) {
		return ErrPrivate
	}
	if _, ok := errors.AsType[*net.DNSError](err); ok {
		return ErrFailed.Withf("%s was not found.", host)
	}
	if _, ok := errors.AsType[*net.OpError](err); ok {
		return ErrFailed.Withf("%s could not be reached.", host)
	}
	return ErrFailed.Withf("%s could not be fetched: %.200v.", host, errors.Unwrap(err))
}
