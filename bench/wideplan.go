package main

import (
	"cmp"
	"encoding/json"
	"fmt"
	"net/http"
	"regexp"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"storyhall/test/sample"
)

// plan is how to time one route or page: by its recipe, and by the document for all that the recipe leaves out.
type plan struct {
	document   sample.Document
	operations map[string]gjson.Result
	what       string
	recipe
}

// routeOf returns the route in the name of a recipe, which a query or a remark in brackets may follow.
func routeOf(what string) string {
	route, _, _ := strings.Cut(strings.Replace(what, " (", "?", 1), "?")
	return route
}

func reads(what string) bool {
	return strings.HasPrefix(what, "GET ") || strings.HasPrefix(what, "page ")
}

var pathParameter = regexp.MustCompile(`[\w-]+/\{\w+\}`)

// withThings puts a thing for each parameter of a path that names one: "/albums/{id}" and "/queue/{album_id}" take
// $album, and "/doors/{token}" takes $door_token.
func withThings(path string) string {
	return pathParameter.ReplaceAllStringFunc(path, func(match string) string {
		before, name, _ := strings.Cut(strings.TrimSuffix(match, "}"), "/{")
		kind := strings.NewReplacer("-", "_", "ies/", "y", "s/", "", "/", "").Replace(before + "/")
		for _, thing := range []string{kind + "_" + name, strings.TrimSuffix(name, "_id"), strings.Replace(name, "id", kind, 1)} {
			if things[thing] != nil {
				return before + "/$" + thing
			}
		}
		return match
	})
}

// step returns the call to time, as a step. The fan makes it, unless it is for staff, creators or owners.
func (p plan) step() string {
	route := routeOf(p.what)
	op := p.operations[route]
	method, path, _ := strings.Cut(p.what, " ")
	path, _, _ = strings.Cut(path, " (")
	by, rule := "admin", op.Get("x-access").Str
	if (rule == "" || rule == "anyone" || rule == "listener" || strings.HasPrefix(rule, "buyer")) && !ownersView.MatchString(path) {
		by = "fan"
	}
	least := p.document.Request(method+" "+cmp.Or(p.at, withThings(path)), op)
	body := cmp.Or(p.body, bodiesByType[least.MediaType])
	if body == "" && least.Body != nil {
		body = string(must(json.Marshal(least.Body)))
	}
	return cmp.Or(p.by, by) + " " + least.Route + " " + body
}

// opposite returns what must come before a call that has no steps of its own, for it to change anything: a PUT before
// a DELETE, and a DELETE before the PUT of a mark that the fan may have given already.
func (p plan) opposite() (_ plan, found bool) {
	method, path, _ := strings.Cut(p.what, " ")
	what := map[string]string{"DELETE": "PUT ", "PUT": "DELETE "}[method] + path
	found = p.before == nil && p.operations[what].Exists() && (method == "DELETE" || fansMark.MatchString(path))
	return plan{p.document, p.operations, what, recipes[what]}, found
}

// try makes what the call needs, and times it.
func (p plan) try(s *timedSite) timing {
	if p.skip != "" {
		return timing{note: p.skip}
	}
	t := newTrial(s, !reads(p.what))
	t.run(p.before...)
	if opposite, found := p.opposite(); found {
		t.run(opposite.before...)
		t.run(opposite.step())
	}
	request := t.request(p.step())
	s.settle()
	position := s.position()
	a := exchange(request)
	answered := time.Now()
	s.settle()
	measured := timing{took: a.took, lag: time.Since(answered), bytes: a.bytes}
	switch {
	case (a.status == http.StatusNotFound || a.status == http.StatusForbidden) && p.by == "" && !t.changes: // it may be for the owner alone
		p.by = "admin"
		return p.try(s)
	case a.status >= 400:
		measured.failed, measured.note = true, fmt.Sprint("REFUSED: ", a.refusal())
	case a.status >= 300:
		measured.note = "redirects"
	case t.changes && s.position() == position:
		measured.note = "no event"
	}
	return measured
}
