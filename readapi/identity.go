package readapi

import (
	"time"

	"storyhall/internal/access"
	"storyhall/internal/httpapi"
	"storyhall/internal/media"
	"storyhall/internal/person"
	"storyhall/projections"
	"storyhall/projections/identity"
)

var logins = projections.NewCache(func(r *projections.Reader, session string) (person.Login, error) {
	login, found := identity.Tables.Login(r, session)
	if !found {
		return login, access.ErrUnauthenticated
	}
	return login, nil
})

func (q *Query) authenticate(caller access.Caller) error {
	login, err := logins.Get(q.Reader, caller.Session)
	if err == nil {
		q.Actor, err = login.Actor(caller, q.Now)
	}
	return err
}

// Person is what the public may know of a user.
type Person struct {
	ID        string `json:"id"`
	Name      string `json:"name"`
	AvatarURL string `json:"avatar_url,omitempty"`
}

// PersonOf returns what the public may know of a user.
func PersonOf(r *projections.Reader, id string) Person {
	p := identity.Users.Get(r, id)
	return Person{id, p.Name(r, id), media.PublicURL(p.Profile.Avatar)}
}

// Account is the caller's own account.
type Account struct {
	ID       string        `json:"id"`
	Username string        `json:"username"`
	Roles    []access.Role `json:"roles"`
	VIPUntil *time.Time    `json:"vip_until"`
}

// Me returns the caller's account.
func Me(q *Query, _ None) (Account, error) {
	user := identity.Users.Get(q, q.Actor.ID)
	return Account{
		ID: q.Actor.ID, Username: user.Username.Open(q), Roles: append([]access.Role{access.Listener}, user.Roles...),
		VIPUntil: vipUntil(q),
	}, nil
}

// IdentityRoutes serves the area's queries.
func IdentityRoutes(api *API) {
	Get(api, "GET /me", "My account", access.Listener, Me)
	Stream(api, "GET /me/data", "Download all my data", access.Listener, httpapi.JSON, downloadMyData)
}
