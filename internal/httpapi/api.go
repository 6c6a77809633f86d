// Package httpapi is what the command and query endpoints share: huma on chi, answers, errors and credentials.
package httpapi

import (
	"context"
	"io"
	"log/slog"
	"net/http"
	"net/netip"
	"path"
	"reflect"
	"strconv"
	"strings"

	"github.com/danielgtaylor/huma/v2"
	"github.com/danielgtaylor/huma/v2/adapters/humachi"
	"github.com/danielgtaylor/huma/v2/casing"
	"github.com/go-chi/chi/v5"
	"github.com/goccy/go-json"

	"storyhall/internal/access"
	"storyhall/internal/problem"
)

// Prefix is where the API lives.
const Prefix = "/api/v1"

// maxBodyBytes bounds a JSON body, unless its route says otherwise.
const maxBodyBytes = 256 << 10

// API is the set of routes, and their OpenAPI document.
type API struct {
	Huma    huma.API
	Logger  *slog.Logger
	Proxies Proxies

	// The rest may be nil.
	Sessions Sessions
	Locate   func(netip.Addr) access.Region
	// Gate may refuse a request before it is routed.
	Gate func(*http.Request) error
}

// New guards a router that has no routes yet, and serves an API on it, at first with nothing but its document.
func New(router chi.Router, logger *slog.Logger) *API {
	jsonFormat := huma.Format{
		Marshal:   func(w io.Writer, v any) error { return json.NewEncoder(w).Encode(v) },
		Unmarshal: json.Unmarshal,
	}
	api := &API{Logger: logger}
	router.Use(api.guard)
	router.MethodNotAllowed(func(w http.ResponseWriter, r *http.Request) { api.Refuse(w, r, errMethod) })
	api.Huma = humachi.New(router, huma.Config{
		OpenAPIPath:   Prefix + "/openapi",
		Formats:       map[string]huma.Format{"application/json": jsonFormat, "json": jsonFormat},
		DefaultFormat: "application/json",
		OpenAPI: &huma.OpenAPI{
			OpenAPI: "3.1.0",
			Info:    &huma.Info{Title: "Storyhall", Version: "1"},
			Components: &huma.Components{
				Schemas:         huma.NewMapRegistry("#/components/schemas/", schemaName),
				SecuritySchemes: map[string]*huma.SecurityScheme{"token": {Type: "http", Scheme: "bearer"}},
			},
		},
	})
	return api
}

// schemaName keeps apart types of one name in different packages.
func schemaName(t reflect.Type, hint string) string {
	for t.Kind() == reflect.Pointer {
		t = t.Elem()
	}
	name := huma.DefaultSchemaNamer(t, hint)
	if from := path.Base(t.PkgPath()); t.PkgPath() != "" && from != "readapi" && from != "problem" {
		return casing.Camel(from) + name
	}
	return name
}

// Operation describes a route such as "POST /albums". Its rule shows in the document as x-access.
func (a *API) Operation(route, summary string, least access.Role, rule string) huma.Operation {
	method, at, _ := strings.Cut(route, " ")
	tag, _, _ := strings.Cut(at[1:], "/")
	op := huma.Operation{
		Method: method, Path: Prefix + at, Summary: summary, Tags: []string{tag},
		OperationID:   casing.Kebab(method + " " + strings.NewReplacer("{", "by-", "}", "").Replace(at)),
		DefaultStatus: http.StatusOK,
		MaxBodyBytes:  maxBodyBytes,
		Extensions:    map[string]any{"x-access": rule},
		Responses: map[string]*huma.Response{"default": {
			Description: "A problem",
			Content:     map[string]*huma.MediaType{problemType: {Schema: a.Schema(reflect.TypeFor[problem.Problem]())}},
		}},
	}
	if least != access.Anyone {
		op.Security = []map[string][]string{{"token": {}}}
		op.Middlewares = huma.Middlewares{Middleware(func(w http.ResponseWriter, r *http.Request) bool {
			stranger := Token(r) == ""
			if stranger {
				a.Refuse(w, r, access.ErrUnauthenticated)
			}
			return stranger
		})}
	}
	return op
}

// Middleware runs before a request's body is read. If answered returns true, the request goes no further.
func Middleware(answered func(http.ResponseWriter, *http.Request) bool) func(huma.Context, func(huma.Context)) {
	return func(ctx huma.Context, next func(huma.Context)) {
		if r, w := humachi.Unwrap(ctx); !answered(w, r) {
			next(ctx)
		}
	}
}

// Schema returns the schema of a type.
func (a *API) Schema(t reflect.Type) *huma.Schema {
	return a.Huma.OpenAPI().Components.Schemas.Schema(t, true, "")
}

// Answers documents a route's answer: JSON of type t or, if t is nil, a file of the media type.
func (a *API) Answers(op *huma.Operation, mediaType string, t reflect.Type) {
	response := &huma.Response{Description: http.StatusText(op.DefaultStatus)}
	if op.DefaultStatus != http.StatusNoContent {
		response.Content = map[string]*huma.MediaType{mediaType: {}}
		if t != nil {
			response.Content[mediaType].Schema = a.Schema(t)
		}
	}
	op.Responses[strconv.Itoa(op.DefaultStatus)] = response
}

// Register serves op. Once huma has read and validated the input I, serve writes the answer or returns a refusal.
// The result is the operation as the document has it.
func Register[I any](a *API, op huma.Operation, serve func(http.ResponseWriter, *http.Request, *I) error) *huma.Operation {
	huma.Register(a.Huma, op, func(_ context.Context, input *I) (*huma.StreamResponse, error) {
		return &huma.StreamResponse{Body: func(ctx huma.Context) {
			r, w := humachi.Unwrap(ctx)
			if err := serve(w, r, input); err != nil {
				a.Refuse(w, r, err)
			}
		}}, nil
	})
	return a.Documented(op.Method, op.Path)
}

// Documented returns an operation at a path that the document has, or nil.
func (a *API) Documented(method, path string) *huma.Operation {
	item := a.Huma.OpenAPI().Paths[path]
	return map[string]*huma.Operation{
		http.MethodGet: item.Get, http.MethodPost: item.Post, http.MethodPut: item.Put, http.MethodPatch: item.Patch, http.MethodDelete: item.Delete,
	}[method]
}
