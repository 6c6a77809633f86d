package access_test

import (
	"cmp"
	"fmt"
	"net/url"
	"regexp"
	"strings"

	"github.com/tidwall/gjson"

	"storyhall/internal/client"
	"storyhall/test/sitetest"
)

// call sends a request that is well formed, so that it is the route's rule that answers and not its validation.
func (w walk) call(name, route string, op gjson.Result, id string) *sitetest.Answer {
	query, headers := url.Values{}, []string{"Tus-Resumable", "1.0.0"}
	route = strings.Replace(route, "{id}", cmp.Or(id, "{id}"), 1)
	for _, p := range op.Get("parameters").Array() {
		switch param, value := p.Get("name").Str, fmt.Sprint(w.sample(p.Get("schema"))); {
		case p.Get("in").Str == "path":
			route = strings.Replace(route, "{"+param+"}", value, 1)
		case !p.Get("required").Bool():
		case p.Get("in").Str == "header":
			headers = append(headers, param, value)
		default:
			query.Set(param, value)
		}
	}
	var body any
	for mediaType, content := range op.Get("requestBody.content").Map() {
		if body = (client.Body{Reader: strings.NewReader("x"), Type: mediaType}); mediaType == "application/json" {
			body = w.sample(content.Get("schema"))
		}
	}
	return w.people[name].Call(strings.TrimSuffix(route+"?"+query.Encode(), "?"), body, headers...)
}

// sample returns the least value that a schema takes.
func (w walk) sample(schema gjson.Result) any {
	if ref := schema.Get("$ref").Str; ref != "" {
		return w.sample(w.document.Get(strings.ReplaceAll(ref[2:], "/", ".")))
	}
	if choices := append(schema.Get("enum").Array(), schema.Get("examples").Array()...); len(choices) > 0 {
		return choices[len(choices)-1].Value()
	}
	switch kind := cmp.Or(schema.Get("type.0").Str, schema.Get("type").Str); {
	case kind == "object":
		fields := M{}
		for _, name := range schema.Get("required").Array() {
			fields[name.Str] = w.sample(schema.Get("properties." + name.Str))
		}
		return fields
	case kind == "array":
		items := []any{}
		for range schema.Get("minItems").Int() {
			items = append(items, w.sample(schema.Get("items")))
		}
		return items
	case kind == "integer" || kind == "number":
		return schema.Get("minimum").Int()
	case kind == "boolean":
		return false
	case schema.Get("format").Str == "date-time":
		return w.Now()
	}
	pattern := regexp.MustCompile(schema.Get("pattern").Str)
	for _, candidate := range []string{strings.Repeat("x", max(1, int(schema.Get("minLength").Int()))), "1", "2027-01-31", strings.Repeat("A", 32)} {
		if pattern.MatchString(candidate) {
			return candidate
		}
	}
	w.T.Fatalf("no sample fits %s: give the field an example", schema.Raw)
	return nil
}
