package readapi

import (
	"cmp"
	"strings"
	"time"

	"storyhall/events"
	"storyhall/internal/access"
	"storyhall/internal/person"
	"storyhall/projections/identity"
)

// Member is an account as staff see it. Only administrators see its username and how it gets in.
type Member struct {
	PublicProfile
	Roles      []access.Role `json:"roles"`
	Joined     time.Time     `json:"joined"`
	Locked     bool          `json:"locked"`
	LockReason string        `json:"lock_reason,omitempty"`
	Username   string        `json:"username,omitempty"`
	Security   *Security     `json:"security,omitempty"`
}

// MemberByID returns an account.
func MemberByID(q *Query, in ByID) (Member, error) {
	profile, err := PublicProfileOf(q, in)
	p := identity.Users.Get(q, in.ID)
	m := Member{PublicProfile: profile, Roles: append([]access.Role{access.Listener}, p.Roles...), Joined: p.Joined, Locked: p.Locked, LockReason: p.LockReason.Open(q)}
	if q.Actor.Is(access.Administrator) {
		m.Username, m.Security = p.Username.Open(q), new(securityOf(q, p))
	}
	return m, err
}

// MemberFilter chooses people to list.
type MemberFilter struct {
	Paging
	Only string `query:"only" enum:"locked,creator,moderator,administrator"`
	Q    string `query:"q" maxLength:"254" doc:"A whole id or username; for an administrator, an e-mail address or phone number too"`
}

// Members lists people, or finds one.
func Members(q *Query, in MemberFilter) (List[Member], error) {
	member := func(id string) (Member, bool) {
		m, err := MemberByID(q, ByID{id})
		return m, err == nil
	}
	typed := strings.TrimSpace(in.Q)
	if typed == "" {
		return list(q, identity.People, in.Only, Descending, in.Paging, member), nil
	}
	user := identity.Tables.Owner(q, person.Password, events.Handle{ID: typed})
	if q.Actor.Is(access.Administrator) {
		user = identity.Tables.Named(q, typed)
	}
	found := List[Member]{Items: []Member{}}
	if m, ok := member(cmp.Or(user, typed)); ok {
		found.Items = append(found.Items, m)
	}
	return found, nil
}

// AccountPolicy returns what the operator asks of accounts.
func AccountPolicy(q *Query, _ None) (events.AccountPolicySet, error) {
	return identity.Tables.Policy.Get(q, events.Site), nil
}

// RateLimits returns the site's rate limits.
func RateLimits(q *Query, _ None) (events.RateLimitsSet, error) {
	return events.RateLimitsSet{Limits: identity.Limits(q.Reader)}, nil
}
