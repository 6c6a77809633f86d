package readapi

import (
	"cmp"
	"time"

	"storyhall/events"
	"storyhall/internal/access"
	"storyhall/internal/httpapi"
	"storyhall/internal/media"
	"storyhall/internal/person"
	"storyhall/internal/vault"
	"storyhall/projections"
	"storyhall/projections/identity"
)

// IdentityRoutes serves the area's queries.
func IdentityRoutes(api *API) {
	Get(api, "GET /me", "My account", access.Listener, Me)
	Get(api, "GET /me/sessions", "My sessions, the last used first", access.Listener, MySessions)
	Stream(api, "GET /me/data", "Download all my data", access.Listener, httpapi.JSON, downloadMyData)
	Get(api, "GET /users/{id}", "Somebody's public profile", access.Anyone, PublicProfileOf)
	Get(api, "GET /admin/users", "List or find people, newest first", access.Moderator, Members)
	Get(api, "GET /admin/users/{id}", "An account", access.Moderator, MemberByID)
	Get(api, "GET /admin/account-policy", "What is asked of accounts", access.Administrator, AccountPolicy)
	Get(api, "GET /admin/rate-limits", "The rate limits", access.Administrator, RateLimits)
}

func init() {
	Download("account", func(q *Query) (any, error) { return Me(q, None{}) })
	DownloadList("sessions", MySessions)
	Download("linked_accounts", func(q *Query) (any, error) {
		p, handles := identity.Users.Get(q, q.Actor.ID), map[string]events.Handle{}
		for way, handle := range p.Ways {
			handles[way] = handle.Open(q)
		}
		for way, handle := range p.OpenIDs {
			handles[way+"_payments"] = handle.Open(q)
		}
		return handles, nil
	})
}

var logins = projections.NewCache(func(r *projections.Reader, session string) (*person.Login, error) {
	login, found := identity.Tables.Login(r, session)
	if !found {
		return nil, access.ErrUnauthenticated
	}
	return &login, nil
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
	return personOf(r, id, identity.Users.Get(r, id))
}

func personOf(k vault.Holder, id string, p person.Person) Person {
	return Person{id, p.Name(k, id), media.PublicURL(p.Profile.Avatar)}
}

// PublicProfile is a user's own page.
type PublicProfile struct {
	Person
	Intro string `json:"intro"`
}

// PublicProfileOf returns a user's public profile.
func PublicProfileOf(q *Query, in ByID) (PublicProfile, error) {
	p, found := identity.Users.Find(q, in.ID)
	if !found {
		return PublicProfile{}, person.ErrNoSuchUser
	}
	return PublicProfile{personOf(q, in.ID, p), p.Profile.Text.Open(q).Intro}, nil
}

// Account is the caller's own account. Its profile is as they last wrote it, reviewed or not.
type Account struct {
	ID       string        `json:"id"`
	Username string        `json:"username"`
	Name     string        `json:"name" doc:"What the public calls me"`
	Roles    []access.Role `json:"roles"`
	VIPUntil *time.Time    `json:"vip_until"`
	events.PublicText
	events.PrivateDetails
	AvatarURL string    `json:"avatar_url,omitempty"`
	InReview  bool      `json:"profile_in_review"`
	Rejection string    `json:"profile_rejection,omitempty" doc:"Why the last change was not made public"`
	Language  string    `json:"language"`
	Joined    time.Time `json:"joined"`
	Security
}

// Security is how somebody gets in.
type Security struct {
	Ways          []string `json:"ways,omitempty"`
	Email         string   `json:"email,omitempty"`
	Phone         string   `json:"phone,omitempty"`
	TOTP          bool     `json:"totp"`
	RecoveryCodes int      `json:"recovery_codes_left,omitempty"`
}

func securityOf(k vault.Holder, p person.Person) Security {
	return Security{
		p.WaysIn(), p.Ways[person.Email].Open(k).ID, p.Ways[person.Phone].Open(k).ID,
		p.Factor != "", len(p.Factor.Open(k).RecoveryHashes) - len(p.UsedRecovery),
	}
}

// Me returns the caller's account.
func Me(q *Query, _ None) (Account, error) {
	p := identity.Users.Get(q, q.Actor.ID)
	return Account{
		ID: q.Actor.ID, Username: p.Username.Open(q), Name: p.Name(q, q.Actor.ID), Roles: append([]access.Role{access.Listener}, p.Roles...),
		VIPUntil: vipUntil(q), PublicText: p.Latest().Text.Open(q), PrivateDetails: p.Details.Open(q), AvatarURL: media.PublicURL(p.Latest().Avatar),
		InReview: p.Proposed != nil, Rejection: p.Rejection.Open(q), Language: cmp.Or(p.Language, "en"), Joined: p.Joined, Security: securityOf(q, p),
	}, nil
}

// Session is one of the caller's logins.
type Session struct {
	ID      string    `json:"id"`
	Current bool      `json:"current"`
	Way     string    `json:"way"`
	Started time.Time `json:"started"`
	Expires time.Time `json:"expires"`
	events.Client
}

// MySessions lists the caller's sessions.
func MySessions(q *Query, p Paging) (List[Session], error) {
	return list(q, identity.Tables.SessionsOf, q.Actor.ID, Descending, p, func(id string) (Session, bool) {
		s := identity.Tables.Sessions.Get(q, id)
		return Session{id, id == q.Actor.Session, s.Way, s.Started, s.Expires, s.Client.Open(q)}, !s.Moved && q.Now.Before(s.Expires)
	}), nil
}

// Fresh reports whether the caller logged in recently enough to make a grave change without their password.
func (q *Query) Fresh() bool { return identity.Tables.Sessions.Get(q, q.Actor.Session).Fresh(q.Now) }
