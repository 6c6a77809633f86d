// Package sample makes the least valid request for each route of the OpenAPI document.
package sample

import (
	"cmp"
	"fmt"
	"iter"
	"maps"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"storyhall/internal/httpapi"
)

// Document is a site's OpenAPI document.
type Document struct {
	gjson.Result
	Now func() time.Time
}

// Routes yields each route, such as "GET /albums/{id}", with its operation.
func (d Document) Routes() iter.Seq2[string, gjson.Result] {
	return func(yield func(string, gjson.Result) bool) {
		paths := d.Get("paths").Map()
		for _, path := range slices.Sorted(maps.Keys(paths)) {
			for method, op := range paths[path].ForEach {
				if !yield(strings.ToUpper(method.Str)+" "+strings.TrimPrefix(path, httpapi.Prefix), op) {
					return
				}
			}
		}
	}
}

// Request is a request that passes its route's validation.
type Request struct {
	Route     string
	Headers   []string // pairs of a name and a value
	MediaType string   // empty if there is no body
	Body      any      // nil unless it is JSON
}

// Request returns the least request that an operation takes. Those of the route's parameters that the caller has
// filled in already stay as they are.
func (d Document) Request(route string, op gjson.Result) Request {
	r, query := Request{Headers: []string{"Tus-Resumable", "1.0.0"}}, url.Values{}
	for _, p := range op.Get("parameters").Array() {
		switch param, value := p.Get("name").Str, fmt.Sprint(d.least(p.Get("schema"))); {
		case p.Get("in").Str == "path":
			route = strings.Replace(route, "{"+param+"}", value, 1)
		case !p.Get("required").Bool():
		case p.Get("in").Str == "header":
			r.Headers = append(r.Headers, param, value)
		default:
			query.Set(param, value)
		}
	}
	if r.Route = route; len(query) > 0 && !strings.Contains(route, "?") {
		r.Route += "?" + query.Encode()
	}
	for mediaType, content := range op.Get("requestBody.content").ForEach {
		if r.MediaType = mediaType.Str; r.MediaType == httpapi.JSON {
			r.Body = d.least(content.Get("schema"))
			break
		}
	}
	return r
}

// least returns the least value that a schema takes.
func (d Document) least(schema gjson.Result) any {
	if ref := schema.Get("$ref").Str; ref != "" {
		return d.least(d.Get(strings.ReplaceAll(ref[2:], "/", ".")))
	}
	if choices := append(schema.Get("enum").Array(), schema.Get("examples").Array()...); len(choices) > 0 {
		return choices[len(choices)-1].Value()
	}
	switch kind := cmp.Or(schema.Get("type.0").Str, schema.Get("type").Str); {
	case kind == "object":
		fields := map[string]any{}
		for _, name := range schema.Get("required").Array() {
			fields[name.Str] = d.least(schema.Get("properties." + name.Str))
		}
		return fields
	case kind == "array":
		items := []any{}
		for range schema.Get("minItems").Int() {
			items = append(items, d.least(schema.Get("items")))
		}
		return items
	case kind == "integer" || kind == "number":
		return schema.Get("minimum").Int()
	case kind == "boolean":
		return false
	case schema.Get("format").Str == "date-time":
		return d.Now()
	}
	pattern := regexp.MustCompile(schema.Get("pattern").Str)
	for _, candidate := range []string{strings.Repeat("x", max(1, int(schema.Get("minLength").Int()))), "1", "2027-01-31", strings.Repeat("A", 32)} {
		if pattern.MatchString(candidate) {
			return candidate
		}
	}
	panic(fmt.Sprintf("no sample fits %s: give the field an example", schema.Raw))
}
