// Package access_test walks every route in the OpenAPI document as a stranger, as another user and in each role.
// What to expect follows from the route's x-access. An area whose rules name an owner adds, in a file of its own,
// how to make such an entity.
package access_test

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"storyhall/internal/access"
	"storyhall/internal/client"
	"storyhall/test/sample"
	"storyhall/test/sitetest"
)

type M = sitetest.M

// openChanges are all the routes that are open to anyone and are not reads. Each has a guard of its own.
var openChanges = []string{
	"POST /accounts", "POST /sessions", "POST /codes", "POST /login-trips",
	"POST /setup", "POST /password-resets", "POST /recoveries", // a token, a code or the operator's key
	"POST /payments/{provider}/notifications", // the provider's signature
}

var (
	// entities makes one of a kind, such as "album", that belongs to a creator, and returns its id.
	entities = map[string]func(owner *sitetest.User) string{}
	// sharedReads lets any user read about somebody else's entity. Any other read that needs a login must refuse them.
	sharedReads []string
)

var (
	roles      = []access.Role{access.Listener, access.Creator, access.Moderator, access.Administrator}
	ownersRule = regexp.MustCompile(`^[a-z ,]+ of the (\w+)`)
	entityPath = regexp.MustCompile(`(\w+)s/\{id\}`)
)

type walk struct {
	*sitetest.Site
	document sample.Document
	people   map[string]*sitetest.User // by username: each role, and "owner"
	made     map[string]string         // an entity of each kind that nothing has changed yet
}

func TestEveryRouteKeepsItsRule(t *testing.T) {
	w := walk{Site: sitetest.Start(t), people: map[string]*sitetest.User{}, made: map[string]string{}}
	w.document = sample.Document{Result: gjson.ParseBytes(w.Stranger.OK("GET /openapi.json", nil).Body), Now: w.Now}
	w.people["owner"], w.people["stranger"] = w.SignUp("owner", access.Creator), w.Stranger
	for _, role := range roles {
		w.people[string(role)] = w.SignUp(string(role), role)
	}
	require.Greater(t, len(w.document.Get("paths").Map()), 50)
	for route, op := range w.document.Routes() {
		w.route(t, route, op)
	}
}

// call sends a request that is well formed, so that it is the route's rule that answers and not its validation.
func (w walk) call(name, route string, op gjson.Result, id string) *sitetest.Answer {
	r := w.document.Request(strings.Replace(route, "{id}", cmp.Or(id, "{id}"), 1), op)
	if r.MediaType != "" && r.MediaType != "application/json" {
		r.Body = client.Body{Reader: strings.NewReader("x"), Type: r.MediaType}
	}
	return w.people[name].Call(r.Route, r.Body, r.Headers...)
}

func (w walk) route(t *testing.T, route string, op gjson.Result) {
	rule := access.Role(op.Get("x-access").Str)
	reads := slices.Contains([]string{"GET", "HEAD", "OPTIONS"}, strings.Fields(route)[0])
	var kind string
	if named := entityPath.FindStringSubmatch(route); named != nil && entities[named[1]] != nil {
		kind = named[1]
	}
	owned := reads && rule == access.Listener && kind != "" && !slices.Contains(sharedReads, route)
	if owner := ownersRule.FindStringSubmatch(string(rule)); owner != nil && entities[owner[1]] != nil {
		rule, kind, owned = access.Listener, owner[1], true
	}
	if !assert.Contains(t, append(roles, access.Anyone), rule, "%s has a rule that this test does not know: add its entity to entities", route) {
		return
	}
	if rule == access.Anyone && !reads {
		assert.Contains(t, openChanges, route, "it is open to anyone")
	}

	for _, name := range []string{"stranger", "listener", "creator", "moderator", "owner", "administrator"} {
		actor := access.Actor{ID: w.people[name].ID, Roles: []access.Role{access.Role(strings.Replace(name, "owner", "creator", 1))}}
		if kind != "" && w.made[kind] == "" {
			w.made[kind] = entities[kind](w.people["owner"])
		}
		a := w.call(name, route, op, w.made[kind])
		w.judge(t, a, name, actor, expectation{rule, kind, reads, owned})
		if !reads && a.Status < 300 {
			delete(w.made, kind)
			if route == "DELETE /sessions/current" {
				w.people[name] = w.LogIn(name)
			}
		}
	}
}

// expectation is what the document and the entities say of a route.
type expectation struct {
	rule         access.Role
	kind         string
	reads, owned bool
}

func (w walk) judge(t *testing.T, a *sitetest.Answer, name string, actor access.Actor, e expectation) {
	denied := a.Status == 401 && (a.Str("code") == "unauthenticated" || len(a.Body) == 0) || a.Status == 403 && a.Str("code") == "forbidden"
	assert.Less(t, a.Status, 500, "as %s, %v", name, a)
	switch {
	case e.rule == access.Anyone: // the guard of its own may refuse
	case name == "stranger":
		assert.Equal(t, 401, a.Status, "as %s, %v", name, a)
	case !actor.Is(e.rule):
		assert.Equal(t, 403, a.Status, "as %s, %v", name, a)
	case !e.owned:
		assert.True(t, !denied || e.kind != "" && a.Status == 403, "as %s, %v", name, a) // the entity may be somebody else's
	case actor.Owns(w.people["owner"].ID):
		assert.False(t, denied || name == "owner" && a.Str("code") == "no_such_"+e.kind, "as %s, %v", name, a)
	case !e.reads || name != "moderator": // a moderator may look
		assert.Contains(t, []int{403, 404}, a.Status, "as %s, %v", name, a)
	}
}
