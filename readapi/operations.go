package readapi

import (
	"context"
	"errors"
	"net/http"

	"storyhall/events"
	"storyhall/internal/access"
	"storyhall/internal/problem"
	"storyhall/projections"
	"storyhall/projections/audit"
	"storyhall/projections/history"
)

// operationRoutes serves what an operator asks about the log itself. With histories, they are the only queries that read it.
func (c Console) operationRoutes() {
	api := c.API
	Get(api, "GET /admin/projections", "How each projection is doing", access.Administrator,
		func(q *Query, _ None) (List[projections.Status], error) {
			return List[projections.Status]{Items: api.Views.Report(q.Context())}, nil
		})
	Get(api, "POST /admin/replays", "Rebuild projections, and answer once they serve", access.Administrator, c.replay)
	Get(api, "GET /admin/audit", "Audit the whole log", access.Administrator,
		func(q *Query, _ None) (audit.Report, error) { return audit.Run(q.Context(), api.Views.Feed.Log, q.Now) })
	Stream(api, "GET /admin/events", "The events, as JSON Lines", access.Administrator, "application/jsonl", c.events)
	Stream(api, "GET /admin/ledger.csv", "The ledger, a row for each leg", access.Administrator, "text/csv; charset=utf-8", c.exportLedger)
	Stream(api, "GET /admin/profiles/{name}", "A profile of this node, for go tool pprof", access.Administrator, "application/octet-stream", profile)
}

// Replay chooses projections to rebuild.
type Replay struct {
	Projections []string `query:"projections" maxItems:"50" doc:"All of them by default"`
}

func (c Console) replay(q *Query, in Replay) (List[projections.Status], error) {
	err := c.Views.Replay(q.Context(), in.Projections...)
	if !errors.Is(err, problem.ErrInvalid) {
		c.NoteRebuild(context.WithoutCancel(q.Context()), q.Actor.ID, in.Projections)
	}
	return List[projections.Status]{Items: c.Views.Report(q.Context())}, err
}

// EventFilter chooses events.
type EventFilter struct {
	Entity string `query:"entity" maxLength:"64" doc:"Only the events that name this id"`
	Follow bool   `query:"follow" doc:"Go on with new events as they happen"`
}

func (c Console) events(w http.ResponseWriter, q *Query, in EventFilter) error {
	filter, flush := history.Filter{ID: in.Entity}, http.NewResponseController(w).Flush
	send := func(line []byte) error {
		_, err := w.Write(line)
		return err
	}
	end, err := c.Index.All(q.Context(), filter, send)
	if err != nil {
		c.abort(q, err)
	}
	if in.Follow && flush() == nil {
		c.abort(q, c.Views.Feed.Follow(q.Context(), end, func(commits []events.Commit) error {
			for _, commit := range commits {
				for _, line := range filter.Lines(commit.Commit) {
					if err := send(line); err != nil {
						return err
					}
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
