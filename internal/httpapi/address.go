package httpapi

import (
	"net/http"
	"net/netip"
	"slices"
	"strings"

	"storyhall/internal/vault"
)

const (
	forwardedFor = "X-Forwarded-For"
	// clientHeader carries the client's address, signed, from one node to another.
	clientHeader = "Storyhall-Client"
)

// Address returns the client's address.
func Address(r *http.Request) netip.Addr { return parseAddress(r.RemoteAddr) }

func parseAddress(text string) netip.Addr {
	withPort, err := netip.ParseAddrPort(text)
	address := withPort.Addr()
	if err != nil {
		address, _ = netip.ParseAddr(text) // what is neither gives the invalid address
	}
	return address.Unmap().WithZone("")
}

// Proxies says whose word counts about a client's address.
type Proxies struct {
	Trusted []netip.Prefix
	// Nodes signs for the site's own nodes.
	Nodes *vault.Signer
}

// Vouch puts the client of r in the headers of the request that passes r on to another node.
func (p Proxies) Vouch(onward http.Header, r *http.Request) {
	address := Address(r).String()
	onward.Set(clientHeader, address+" "+p.Nodes.Digest(address))
}

// FromNode reports whether another node has passed the request on, and so has counted it against the limits.
func FromNode(r *http.Request) bool { return r.Header[clientHeader] != nil }

// resolve makes r.RemoteAddr the client's.
func (p Proxies) resolve(r *http.Request) {
	if vouched := r.Header[clientHeader]; vouched != nil {
		if address, digest, _ := strings.Cut(vouched[0], " "); p.Nodes != nil && p.Nodes.Check(address, digest) {
			r.RemoteAddr = netip.AddrPortFrom(parseAddress(address), 0).String()
			return
		}
		delete(r.Header, clientHeader)
	}
	if len(p.Trusted) == 0 {
		return
	}
	// Each proxy appends whom it heard from, so the client is the last that is not a proxy. The rest is its own claim.
	client := Address(r)
	for _, hop := range slices.Backward(strings.Split(strings.Join(r.Header[forwardedFor], ","), ",")) {
		from := parseAddress(strings.TrimSpace(hop))
		if !from.IsValid() || !slices.ContainsFunc(p.Trusted, func(proxy netip.Prefix) bool { return proxy.Contains(client) }) {
			break
		}
		client = from
	}
	r.RemoteAddr = netip.AddrPortFrom(client, 0).String()
}
