// Package readapi is the queries, and their endpoints. A query reads views, never the log. Pages use the same queries.
package readapi

import (
	"net/http"
	"reflect"
	"slices"
	"strings"

	"github.com/danielgtaylor/huma/v2"
	"github.com/goccy/go-json"

	"storyhall/internal/access"
	"storyhall/internal/httpapi"
)

// Get serves a query at a route such as "GET /albums/{id}". I is huma's input: path and query parameters and, for a
// signal, a Body. least is the role that the caller must have; a finer rule is the query's own to apply.
func Get[I, A any](api *API, route, summary string, least access.Role, query func(*Query, I) (A, error)) {
	op := api.Operation(route, summary, least, string(least))
	answer := reflect.TypeFor[A]()
	if e, ok := reflect.TypeAssert[encoded](reflect.Zero(answer)); ok {
		answer = e.valueType()
	}
	api.Answers(&op, httpapi.JSON, answer)
	register(api, op, least, func(w http.ResponseWriter, q *Query, in I) error {
		answer, err := query(q, in)
		if err = q.Outcome(err); err != nil {
			return err
		}
		if e, ok := any(answer).(encoded); ok {
			e.write(w, q.HTTP)
			return nil
		}
		body, err := json.Marshal(answer)
		if err == nil {
			httpapi.Write(w, http.StatusOK, body)
		}
		return err
	})
}

// Stream is Get for an answer that is not JSON, or that the query writes as it goes. It must check q.Outcome before
// its first byte, as an error after that can only cut the answer short.
func Stream[I any](api *API, route, summary string, least access.Role, mediaType string, serve func(http.ResponseWriter, *Query, I) error) {
	op := api.Operation(route, summary, least, string(least))
	api.Answers(&op, mediaType, nil)
	register(api, op, least, func(w http.ResponseWriter, q *Query, in I) error {
		w.Header().Set("Content-Type", mediaType)
		w.Header().Set("Cache-Control", "no-store")
		return q.Outcome(serve(w, q, in))
	})
}

// takings are the queries that leave an event when an administrator asks them.
var takings = []string{
	"/admin/backup", "/admin/audit", "/admin/audit/payments", "/admin/orders.csv", "/admin/ledger.csv", "/albums/{id}/export.zip", "/shows/{id}/attendees.csv",
}

func register[I any](api *API, op huma.Operation, least access.Role, serve func(http.ResponseWriter, *Query, I) error) {
	taking := slices.Contains(takings, strings.TrimPrefix(op.Path, httpapi.Prefix))
	httpapi.Register(api.API, op, func(w http.ResponseWriter, r *http.Request, in *I) error {
		q, err := api.Begin(r, least)
		if err != nil {
			return err
		} else if taking && q.Actor.Is(access.Administrator) {
			api.NoteTaking(r.Context(), q.Actor.ID, strings.TrimPrefix(r.URL.Path, httpapi.Prefix))
		}
		return serve(w, q, *in)
	})
}

// None is the input of a query that takes none.
type None struct{}

// ByID is the input of a query about one entity.
type ByID struct {
	ID string `path:"id" maxLength:"64"`
}
