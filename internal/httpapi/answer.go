package httpapi

import (
	"net/http"
	"strconv"
	"strings"

	"github.com/danielgtaylor/huma/v2"
	"github.com/goccy/go-json"

	"storyhall/internal/problem"
)

// PositionHeader carries the log's position after a command. A read that sends it back sees that command.
const PositionHeader = "Storyhall-Position"

// JSON is the media type of answers.
const JSON = "application/json"

const problemType = "application/problem+json"

// Most answers share these header values, and nothing appends to them.
var jsonType, noStore = []string{JSON}, []string{"no-store"}

// Write answers with JSON that is already encoded. Unless the caller has said otherwise, it is not to be cached.
func Write(w http.ResponseWriter, status int, body []byte) {
	h := w.Header()
	if h["Cache-Control"] == nil {
		h["Cache-Control"] = noStore
	}
	if status == http.StatusNoContent {
		w.WriteHeader(status)
		return
	}
	if h["Content-Type"] == nil {
		h["Content-Type"] = jsonType
	}
	w.WriteHeader(status)
	_, _ = w.Write(body) // a client that has left needs no answer
}

// Problem returns what to tell the caller about err. A fault of ours goes to the server's log instead.
func (a *API) Problem(r *http.Request, err error) *problem.Problem {
	if p := problem.From(err); p != nil {
		return p
	}
	if r.Context().Err() == nil {
		a.Logger.ErrorContext(r.Context(), "a request failed", "method", r.Method, "route", r.Pattern, "error", err)
	}
	return problem.ErrInternal
}

// Refuse answers with the problem that err stands for.
func (a *API) Refuse(w http.ResponseWriter, r *http.Request, err error) {
	p := a.Problem(r, err)
	h := w.Header()
	h.Set("Content-Type", problemType)
	h["Cache-Control"] = noStore
	switch p.Status {
	case http.StatusServiceUnavailable:
		h.Set("Retry-After", "1")
	case http.StatusUnauthorized:
		h.Set("WWW-Authenticate", "Bearer")
	}
	if p.RetryAfter > 0 {
		h.Set("Retry-After", strconv.Itoa(p.RetryAfter))
	}
	body, _ := json.Marshal(p) // a problem is only strings and numbers
	Write(w, p.Status, body)
}

func init() {
	huma.DefaultArrayNullable = false
	huma.NewError = humaProblem
}

// humaProblem words huma's own refusals as problems. It leaves out the values, which may be passwords.
func humaProblem(status int, message string, causes ...error) huma.StatusError {
	const mostFields = 20
	p := problem.New(status, problem.ErrInvalid.Code, message)
	if status == http.StatusRequestEntityTooLarge {
		p.Code = problem.ErrTooLarge.Code
	}
	var details []string
	for _, cause := range causes[:min(len(causes), mostFields)] {
		if detailer, ok := cause.(huma.ErrorDetailer); ok {
			d := detailer.ErrorDetail()
			p.Errors = append(p.Errors, problem.Field{Location: d.Location, Message: d.Message})
			details = append(details, d.Location+": "+d.Message)
		}
	}
	if details != nil {
		p.Detail = strings.Join(details, "; ")
	}
	return p
}
