package sitetest

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"slices"
	"strings"

	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"storyhall/internal/access"
)

// M is a JSON object.
type M = map[string]any

// User is somebody who calls the site.
type User struct {
	Site      *Site
	ID, Token string
}

// SignUp creates an account with roles, and logs it in. A creator is trusted, and so skips the moderators.
func (s *Site) SignUp(username string, roles ...access.Role) *User {
	s.T.Helper()
	id := s.Stranger.OK("POST /accounts", M{"username": username, "password": Password}).ID()
	if len(roles) > 0 {
		s.Admin.OK("PUT /admin/users/"+id+"/roles", M{"roles": roles})
	}
	if slices.Contains(roles, access.Creator) {
		s.Admin.OK("PUT /admin/trusted/"+id, nil)
	}
	return s.LogIn(username)
}

// LogIn starts a session.
func (s *Site) LogIn(username string) *User {
	s.T.Helper()
	login := s.Stranger.OK("POST /sessions", M{"username": username, "password": Password})
	return &User{s, login.Str("user_id"), login.Str("token")}
}

// Call sends a request to a route of the API, such as "POST /albums". The headers are pairs of a name and a value.
func (u *User) Call(route string, body any, headers ...string) *Answer {
	u.Site.T.Helper()
	request, err := u.Site.client(u.Token).Request(context.Background(), route, body)
	require.NoError(u.Site.T, err)
	return u.send(request, headers)
}

// OK is Call for a request that must succeed.
func (u *User) OK(route string, body any, headers ...string) *Answer {
	u.Site.T.Helper()
	a := u.Call(route, body, headers...)
	require.Less(u.Site.T, a.Status, 300, "%v", a)
	return a
}

// Fetch sends a request such as "GET /albums" for a page, a file, or any address that the site has given out.
func (u *User) Fetch(route string, headers ...string) *Answer {
	u.Site.T.Helper()
	method, address, _ := strings.Cut(route, " ")
	if strings.HasPrefix(address, "/") {
		if address = u.Site.URL + address; u.Token != "" {
			headers = append(headers, "Authorization", "Bearer "+u.Token)
		}
	}
	request, err := http.NewRequestWithContext(context.Background(), method, address, nil)
	require.NoError(u.Site.T, err)
	return u.send(request, headers)
}

func (u *User) send(request *http.Request, headers []string) *Answer {
	t := u.Site.T
	t.Helper()
	for i := 0; i < len(headers); i += 2 {
		request.Header.Set(headers[i], headers[i+1])
	}
	response, err := u.Site.http.Do(request)
	require.NoError(t, err)
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	require.NoError(t, err)
	return &Answer{response.StatusCode, response.Header, body, u.Site, request.Method + " " + request.URL.Path}
}

// Answer is what the site answered.
type Answer struct {
	Status int
	Header http.Header
	Body   []byte

	site  *Site
	route string
}

func (a *Answer) String() string {
	return fmt.Sprintf("%s answered %d: %.2000s", a.route, a.Status, a.Body)
}

// Get returns a part of the JSON by its gjson path, such as "items.0.title" or "items.#.id".
func (a *Answer) Get(path string) gjson.Result { return gjson.GetBytes(a.Body, path) }

// Str returns a part of the JSON as a string.
func (a *Answer) Str(path string) string { return a.Get(path).String() }

// Int returns a part of the JSON as a number.
func (a *Answer) Int(path string) int { return int(a.Get(path).Int()) }

// Strings returns a list in the JSON.
func (a *Answer) Strings(path string) (list []string) {
	for _, item := range a.Get(path).Array() {
		list = append(list, item.String())
	}
	return list
}

// ID returns the id of what was created.
func (a *Answer) ID() string { return a.Str("id") }

// Is checks the status.
func (a *Answer) Is(status int) *Answer {
	a.site.T.Helper()
	require.Equal(a.site.T, status, a.Status, "%v", a)
	return a
}

// Refused checks that the answer is a problem with that status and code.
func (a *Answer) Refused(status int, code string) *Answer {
	a.site.T.Helper()
	require.Equal(a.site.T, code, a.Is(status).Str("code"), "%v", a)
	require.Equal(a.site.T, "application/problem+json", a.Header.Get("Content-Type"))
	return a
}

// Has checks parts of the JSON, given by their paths.
func (a *Answer) Has(parts M) *Answer {
	a.site.T.Helper()
	for path, want := range parts {
		require.Equal(a.site.T, fmt.Sprint(want), a.Str(path), "%s, where %v", path, a)
	}
	return a
}
