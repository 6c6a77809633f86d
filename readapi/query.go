package readapi

import (
	"context"
	"net/http"
	"strconv"
	"time"

	"storyhall/internal/access"
	"storyhall/internal/httpapi"
	"storyhall/internal/problem"
	"storyhall/projections"
)

// API answers queries over HTTP.
type API struct {
	*httpapi.API
	Views *projections.Views
	Now   func() time.Time
	// NoteTaking records that one of the staff has asked for a backup, an export or an audit.
	NoteTaking func(ctx context.Context, by, path string)
}

// Query is one request's access to the views.
type Query struct {
	*projections.Reader
	HTTP  *http.Request
	Actor access.Actor
	Now   time.Time
}

// Begin starts a query for a caller who must have a role. Where anyone may ask, a session that has ended counts as none.
func (api *API) Begin(r *http.Request, least access.Role) (*Query, error) {
	var position uint64
	if sent := r.Header[httpapi.PositionHeader]; sent != nil {
		var err error
		if position, err = strconv.ParseUint(sent[0], 10, 64); err != nil {
			return nil, problem.ErrInvalid.Withf("%s must be the number that a command answered with.", httpapi.PositionHeader)
		}
	}
	q := &Query{Reader: api.Views.Reader(r.Context(), position), HTTP: r, Now: api.Now()}
	if caller := httpapi.Caller(r); caller.Session != "" {
		if api.Views.Feed.Adrift.Load() { // the session may have ended
			q.Fail(projections.ErrBehind)
		}
		err := q.Outcome(q.authenticate(caller))
		api.Authenticated(r, caller, q.Actor, err)
		if err != nil && (least != access.Anyone || q.Err() != nil) {
			return q, err
		}
	}
	return q, least.Admit(q.Actor)
}

// Outcome returns what to make of a query's error: if the views failed, that is the cause, whatever the query concluded.
func (q *Query) Outcome(err error) error {
	if q.Err() != nil {
		return q.Err()
	}
	return err
}
