//go:build unix

package local

import (
	"bytes"
	"io"
	"log"
	"net"
	"net/http"
	"net/http/httputil"
	"net/url"
	"regexp"
)

var newerFields = regexp.MustCompile(`,"hybrid":null|,"rename":false|,"disableOnNumbers":(true|false)`)

// Meilisearch is a server and the address at which to use it.
type Meilisearch struct {
	*Process
	// URL is what to give to --meilisearch. While the server is stopped, it answers 502.
	URL string
}

// Meilisearch starts a server, which asks for the key unless that is empty. The one that conda-forge has is 1.5.1, which
// refuses three fields that today's client always sends, so a proxy in front of it drops them. The product has none.
func (r *Rack) Meilisearch(key string) (*Meilisearch, error) {
	address := FreeAddress()
	var env []string
	if key != "" {
		env = []string{"MEILI_MASTER_KEY=" + key}
	}
	server, err := r.run("meilisearch", address, answers("http://"+address+"/health"), nil, env,
		"meilisearch", "--no-analytics", "--http-addr", address, "--log-level", "ERROR")
	if err != nil {
		return nil, err
	}
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return nil, err
	}
	forward := httputil.NewSingleHostReverseProxy(&url.URL{Scheme: "http", Host: address})
	forward.ErrorLog = log.New(io.Discard, "", 0)
	proxy := &http.Server{Handler: http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body) // the server refuses a body that was cut short
		body = newerFields.ReplaceAll(body, nil)
		r.Body, r.ContentLength = io.NopCloser(bytes.NewReader(body)), int64(len(body))
		forward.ServeHTTP(w, r)
	})}
	go proxy.Serve(listener) //nolint:errcheck // it ends with the rack
	r.atClose(func() { _ = proxy.Close() })
	return &Meilisearch{server, "http://" + listener.Addr().String()}, nil
}
