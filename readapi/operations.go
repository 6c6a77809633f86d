package readapi

import (
	"bytes"
	"net/http"

	"storyhall/events"
	"storyhall/events/log"
	"storyhall/internal/access"
	"storyhall/projections"
	"storyhall/projections/audit"
)

// OperationRoutes serves what an operator asks about the log itself, and so are the only queries that read it.
func OperationRoutes(api *API) {
	Get(api, "GET /admin/projections", "How each projection is doing", access.Administrator,
		func(q *Query, _ None) (List[projections.Status], error) {
			return List[projections.Status]{Items: api.Views.Report(q.Context())}, nil
		})
	Get(api, "POST /admin/replays", "Rebuild projections, and answer once they serve", access.Administrator, api.replay)
	Get(api, "GET /admin/audit", "Audit the whole log", access.Administrator,
		func(q *Query, _ None) (audit.Report, error) { return audit.Run(q.Context(), api.Views.Feed.Log, q.Now) })
	Stream(api, "GET /admin/events", "The events, as JSON Lines", access.Administrator, "application/jsonl", api.events)
	Stream(api, "GET /admin/profiles/{name}", "A profile of this node, for go tool pprof", access.Administrator, "application/octet-stream", profile)
}

// Replay chooses projections to rebuild.
type Replay struct {
	Projections []string `query:"projections" maxItems:"50" doc:"All of them by default"`
}

func (api *API) replay(q *Query, in Replay) (List[projections.Status], error) {
	err := api.Views.Replay(q.Context(), in.Projections...)
	return List[projections.Status]{Items: api.Views.Report(q.Context())}, err
}

// EventFilter chooses events.
type EventFilter struct {
	Entity string `query:"entity" maxLength:"64" doc:"Only the events that name this id"`
	Follow bool   `query:"follow" doc:"Go on with new events as they happen"`
}

func (api *API) events(w http.ResponseWriter, q *Query, in EventFilter) error {
	entity, at := []byte(in.Entity), log.Checkpoint{}
	send := func(c log.Commit) error {
		at = c.Checkpoint
		for line := range bytes.Lines(c.Body) {
			if bytes.Contains(line, entity) {
				if _, err := w.Write(line); err != nil {
					return err
				}
			}
		}
		return nil
	}
	feed, flush := api.Views.Feed, http.NewResponseController(w).Flush
	for c, err := range log.After(q.Context(), feed.Log, at) {
		if err == nil {
			err = send(c)
		}
		if err != nil {
			api.abort(q, err)
		}
	}
	if in.Follow && flush() == nil {
		api.abort(q, feed.Follow(q.Context(), at, func(commits []events.Commit) error {
			for _, c := range commits {
				if err := send(c.Commit); err != nil {
					return err
				}
			}
			return flush()
		}))
	}
	return nil
}

// abort breaks off an answer that has begun, so that the client can't take it for whole.
func (api *API) abort(q *Query, err error) {
	_ = api.Problem(q.HTTP, err) // logs it; the client can no longer be told
	panic(http.ErrAbortHandler)
}
