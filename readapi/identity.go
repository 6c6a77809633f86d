package readapi

import (
	"time"

	"storyhall/internal/access"
	"storyhall/projections"
	"storyhall/projections/identity"
)

type login struct {
	session access.Session
	roles   []access.Role
}

var logins = projections.NewCache(func(r *projections.Reader, id string) (login, error) {
	session, found := identity.Sessions.Find(r, id)
	if !found {
		return login{}, access.ErrUnauthenticated
	}
	return login{session, identity.Users.Get(r, session.User).Roles}, nil
})

func (q *Query) authenticate(caller access.Caller) error {
	l, err := logins.Get(q.Reader, caller.Session)
	if err == nil {
		err = l.session.Admit(caller, q.Now)
	}
	if err == nil {
		q.Actor = access.Actor{ID: l.session.User, Session: caller.Session, Roles: l.roles}
	}
	return err
}

// Person is what the public may know of a user.
type Person struct {
	ID   string `json:"id"`
	Name string `json:"name"`
}

// PersonOf returns what the public may know of a user.
func PersonOf(r *projections.Reader, id string) Person { return Person{id, identity.Name(r, id)} }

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
}
