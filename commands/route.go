package commands

import (
	"net/http"
	"reflect"
	"strings"

	"github.com/danielgtaylor/huma/v2"

	"storyhall/internal/httpapi"
)

// API takes commands over HTTP.
type API struct {
	*httpapi.API
	Writer *Writer
	// Forward, if set, may pass a request on to the node that writes. It reports whether it did.
	Forward func(http.ResponseWriter, *http.Request) bool
}

// Done is the answer of a command that has nothing to say: 204.
type Done struct{}

// Created is the least that a command which creates something answers.
type Created struct {
	ID string `json:"id"`
}

// Decision is what runs in the writer.
type Decision[A any] func(*Tx) (A, error)

// Route is an endpoint while it is being declared.
type Route struct {
	huma.Operation
	rule   Rule
	secret bool
	takes  *huma.RequestBody
}

// Creates makes a route answer 201.
func Creates(r *Route) { r.DefaultStatus = http.StatusCreated }

// Secret marks an answer that must not be stored. A repeated request runs again instead.
func Secret(r *Route) { r.secret = true }

// Takes documents a body that the route's preparation reads for itself. The command must have no JSON fields.
func Takes(mediaType string, schema *huma.Schema) func(*Route) {
	return func(r *Route) {
		r.takes = &huma.RequestBody{Required: true, Content: map[string]*huma.MediaType{mediaType: {Schema: schema}}}
	}
}

// Handle serves a command that has an answer, at a route such as "POST /albums/{id}/publish". The fields of C are
// the JSON body, validated by huma's tags; those tagged `path:"name" json:"-"` are strings from the path.
func Handle[C, A any](api *API, route, summary string, rule Rule, decide func(*Tx, C) (A, error), options ...func(*Route)) {
	Prepare(api, route, summary, rule, func(_ *Request, c C) (Decision[A], error) {
		return func(tx *Tx) (A, error) { return decide(tx, c) }, nil
	}, options...)
}

// Perform is Handle for a command with no answer.
func Perform[C any](api *API, route, summary string, rule Rule, decide func(*Tx, C) error, options ...func(*Route)) {
	Handle(api, route, summary, rule, func(tx *Tx, c C) (Done, error) { return Done{}, decide(tx, c) }, options...)
}

// Prepare is Handle for a command with slow work, such as a hash, an upload or a call to a provider.
// prepare does that work outside the writer, and returns the decision.
func Prepare[C, A any](api *API, route, summary string, rule Rule, prepare func(*Request, C) (Decision[A], error), options ...func(*Route)) {
	at := api.route(route, summary, rule, reflect.TypeFor[A](), options)
	shape := shapeOf(reflect.TypeFor[C](), &at.Operation)
	serve := func(w http.ResponseWriter, r *http.Request, c *C) error {
		for name, index := range shape.path {
			reflect.ValueOf(c).Elem().FieldByIndex(index).SetString(r.PathValue(name))
		}
		request := api.request(at, w, r)
		return request.serve(c, func() (Decision[any], error) {
			decide, err := prepare(request, *c)
			return func(tx *Tx) (any, error) { return decide(tx) }, err
		})
	}
	if !shape.hasBody {
		httpapi.Register(api.API, at.Operation, func(w http.ResponseWriter, r *http.Request, _ *struct{}) error {
			return serve(w, r, new(C))
		}).RequestBody = at.takes // only now, or huma would read the body
		return
	}
	at.RequestBody = &huma.RequestBody{}
	httpapi.Register(api.API, at.Operation, func(w http.ResponseWriter, r *http.Request, in *struct{ Body C }) error {
		return serve(w, r, &in.Body)
	})
	schema := api.Huma.OpenAPI().Components.Schemas.Schema(reflect.TypeFor[C](), false, "")
	at.RequestBody.Required = len(schema.Required) > 0
}

func (api *API) route(route, summary string, rule Rule, answer reflect.Type, options []func(*Route)) *Route {
	r := &Route{Operation: api.Operation(route, summary, rule.Least, rule.Name), rule: rule}
	if answer == reflect.TypeFor[Done]() {
		r.DefaultStatus = http.StatusNoContent
	}
	longest := maxKeyBytes
	r.Parameters = append(r.Parameters, &huma.Param{
		Name: idempotencyHeader, In: "header", Schema: &huma.Schema{Type: huma.TypeString, MaxLength: &longest},
		Description: "Makes the request safe to repeat for 24 hours",
	})
	r.Middlewares = append(r.Middlewares, httpapi.Middleware(func(w http.ResponseWriter, r *http.Request) bool {
		return api.Forward != nil && api.Forward(w, r)
	}))
	for _, option := range options {
		option(r)
	}
	api.Answers(&r.Operation, httpapi.JSON, answer)
	return r
}

// shape says where the fields of a command come from.
type shape struct {
	path    map[string][]int
	hasBody bool
}

func shapeOf(command reflect.Type, op *huma.Operation) shape {
	s := shape{path: map[string][]int{}}
	for _, field := range reflect.VisibleFields(command) {
		if name := field.Tag.Get("path"); name != "" {
			s.path[name] = field.Index
		} else if !field.Anonymous && field.Tag.Get("json") != "-" {
			s.hasBody = true
		}
	}
	for part := range strings.SplitSeq(op.Path, "/") {
		if name, ok := strings.CutPrefix(part, "{"); ok {
			op.Parameters = append(op.Parameters, &huma.Param{
				Name: strings.TrimSuffix(name, "}"), In: "path", Required: true, Schema: &huma.Schema{Type: huma.TypeString},
			})
		}
	}
	return s
}
