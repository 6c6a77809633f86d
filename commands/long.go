package commands

import (
	"net/http"
	"time"
)

// Step commits one step of a request that takes several, under the route's rule. A request may be cut short between
// steps, so sending it again must be safe.
func (r *Request) Step(decide func(*Tx) error) error { return r.Read(decide) }

// Interrupt makes a read of the request's body fail now. Another goroutine may call it while the request lasts.
func (r *Request) Interrupt() {
	_ = http.NewResponseController(r.response).SetReadDeadline(time.Now()) // without deadlines, the read ends by itself
}
