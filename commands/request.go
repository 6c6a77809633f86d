package commands

import (
	"context"
	"errors"
	"net/http"
	"strconv"

	"github.com/goccy/go-json"

	"storyhall/internal/access"
	"storyhall/internal/httpapi"
	"storyhall/internal/problem"
	"storyhall/internal/vault"
)

// Request is a command on its way to the writer, as its preparation sees it.
type Request struct {
	vault.Keyring
	HTTP   *http.Request
	Writer *Writer
	// Content, if set, stands for a body that the preparation read for itself, in the request's fingerprint.
	Content string
	// Accepted, if set, runs once the decision is durable, and may add to the answer's headers.
	Accepted func(http.ResponseWriter)
	// Abandoned, if set, runs when it is certain that the decision had no effect.
	Abandoned func()

	api      *API
	route    *Route
	response http.ResponseWriter
	caller   access.Caller
	actor    access.Actor
	denial   error // why the caller has no actor
	failure  error
}

func (api *API) request(route *Route, w http.ResponseWriter, r *http.Request) *Request {
	request := &Request{HTTP: r, Writer: api.Writer, api: api, route: route, response: w, caller: httpapi.Caller(r)}
	request.Keyring = api.Writer.Vault.Keyring(r.Context(), func(err error) { request.failure = err })
	return request
}

// Context ends when the client leaves.
func (r *Request) Context() context.Context { return r.HTTP.Context() }

// Read checks the route's rule, then lets read look at the state, so that no slow work is done for a request
// that would be refused. The decision must not rely on what it saw: other commands may come between.
func (r *Request) Read(read func(*Tx) error) error {
	_, err := r.Writer.Do(func(tx *Tx) error {
		if err := r.admit(tx); err != nil {
			return err
		}
		return read(tx)
	})
	return err
}

// Submit queues one part of a job that is too large for a commit, under the route's rule, and returns what waits for it.
func (r *Request) Submit(decide func(*Tx) error) (wait func() error) {
	done := r.Writer.Submit(func(tx *Tx) error {
		if err := r.admit(tx); err != nil {
			return err
		}
		return decide(tx)
	})
	return func() error {
		_, err := done()
		return err
	}
}

// admit sets the command's actor, or refuses. Where anyone may act, a session that has ended counts as none.
func (r *Request) admit(tx *Tx) error {
	if r.caller.Session != "" {
		r.actor, r.denial = r.Writer.Authenticate(tx, r.caller)
		if tx.Actor = r.actor; r.denial != nil && r.route.rule.Least != access.Anyone {
			return r.denial
		}
	}
	return r.route.rule.admit(tx, r.HTTP.PathValue("id"))
}

// Key returns the request's Idempotency-Key with the route that it is good for, or nothing.
func (r *Request) Key() string {
	if key := r.HTTP.Header.Get(idempotencyHeader); key != "" {
		return r.HTTP.Method + " " + r.HTTP.URL.EscapedPath() + " " + key
	}
	return ""
}

func (r *Request) serve(command any, prepare func() (Decision[any], error)) error {
	key := r.HTTP.Header.Get(idempotencyHeader)
	if len(key) > maxKeyBytes {
		return problem.ErrInvalid.Withf("An Idempotency-Key has at most %d bytes.", maxKeyBytes)
	}
	decide, err := prepare()
	if r.failure != nil {
		err = r.failure
	}
	var out outcome
	if err == nil {
		out, err = r.submit(command, key, decide)
	}
	r.api.Authenticated(r.HTTP, r.caller, r.actor, r.denial)
	if r.Abandoned != nil && (out.repeated || err != nil && !errors.Is(err, ErrOutcomeUnknown)) {
		r.Abandoned()
	}
	if err != nil {
		return err
	}
	r.response.Header().Set(httpapi.PositionHeader, strconv.FormatUint(out.position, 10))
	if r.Accepted != nil && !out.repeated {
		r.Accepted(r.response)
	}
	httpapi.Write(r.response, r.route.DefaultStatus, out.answer)
	return nil
}

type outcome struct {
	position uint64
	answer   []byte
	repeated bool // the answer is that of an earlier request
}

func (r *Request) submit(command any, key string, decide Decision[any]) (out outcome, err error) {
	var fingerprint string
	if key != "" {
		body, err := json.Marshal(command)
		if err != nil {
			return out, err
		}
		fingerprint = r.Signer("fingerprint").Digest(string(body) + r.Content)
	}
	out.position, err = r.Writer.DoFor(r.Context(), func(tx *Tx) (err error) {
		if err := r.admit(tx); err != nil {
			return err
		}
		// The answer is encoded in the writer because it may share memory with the state.
		run := func() ([]byte, error) {
			out.repeated = false
			answer, err := decide(tx)
			if err != nil {
				return nil, err
			}
			return json.Marshal(answer)
		}
		if out.repeated = key != ""; key == "" {
			out.answer, err = run()
		} else {
			out.answer, err = once(tx, r.Key(), fingerprint, r.route.secret, run)
		}
		return err
	})
	out.repeated = out.repeated && err == nil
	return out, err
}
