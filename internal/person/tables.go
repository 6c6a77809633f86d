package person

import (
	"slices"
	"strings"
	"time"

	"golang.org/x/text/cases"
	"golang.org/x/text/unicode/norm"

	"storyhall/events"
	"storyhall/internal/access"
	"storyhall/internal/store"
	"storyhall/internal/vault"
)

// Tables are the accounts and sessions in one schema.
type Tables struct {
	Users    store.Docs[Person] // an erased person is not among them
	Sessions store.Docs[Session]
	// SessionsOf holds each user's sessions, by when they expire.
	SessionsOf store.Sets
	Policy     store.Docs[events.AccountPolicySet] // under events.Site

	owners  store.Docs[string]   // by digest
	digests store.Docs[[]string] // by user, so that they can be removed once the key is gone
}

// NewTables declares the tables.
func NewTables(schema *store.Schema) Tables {
	return Tables{
		store.NewDocs[Person](schema, "user"), store.NewDocs[Session](schema, "session"), store.NewSets(schema, "sessions-of"),
		store.NewDocs[events.AccountPolicySet](schema, "account-policy"),
		store.NewDocs[string](schema, "handle-owner"), store.NewDocs[[]string](schema, "handle-digests"),
	}
}

// Folding is the state or a view, while an event changes it.
type Folding interface {
	store.Writer
	store.Reader
	Keys
}

// Keys opens sealed data and makes digests.
type Keys interface {
	vault.Holder
	Signer(purpose string) *vault.Signer
}

// Reading is a transaction or a query.
type Reading interface {
	store.Reader
	Keys
}

// Apply folds an events.PersonChange.
func (t Tables) Apply(w Folding, e *events.Event) {
	if _, erased := e.Data.(events.PersonErased); erased {
		t.Users.Delete(w, e.Subject)
	} else {
		t.Users.Edit(w, e.Subject).apply(e)
	}
	switch e.Data.(type) {
	case events.UserSignedUp, events.PasswordChanged, events.WayLinked, events.WayUnlinked, events.PersonErased:
		t.index(w, e.Subject)
	}
}

// index makes the user findable by just the username and handles that they have now.
func (t Tables) index(w Folding, user string) {
	for _, digest := range t.digests.Get(w, user) {
		t.owners.Delete(w, digest)
	}
	p := t.Users.Get(w, user)
	digests := digestsOf(w, Password, events.Handle{ID: p.Username.Open(w)})
	for way, handle := range p.Ways {
		digests = append(digests, digestsOf(w, way, handle.Open(w))...)
	}
	slices.Sort(digests)
	for _, digest := range digests {
		t.owners.Put(w, digest, user)
	}
	if t.digests.Delete(w, user); digests != nil {
		t.digests.Put(w, user, digests)
	}
}

func digestsOf(k Keys, way string, h events.Handle) []string {
	if h.ID == "" {
		return nil
	}
	if way == Password {
		h.ID = FoldUsername(h.ID)
	}
	digests := []string{k.Signer("handle").Digest(way + "\n" + h.Realm + "\n" + h.ID)}
	if h.Union != "" {
		digests = append(digests, k.Signer("union").Digest(h.Union))
	}
	return digests
}

// FoldUsername is the same for names that differ only in case or width.
func FoldUsername(username string) string {
	return cases.Fold().String(norm.NFKC.String(strings.TrimSpace(username)))
}

// Owner returns the user who has a handle, or nothing. The handle of the way Password is the username.
func (t Tables) Owner(r Reading, way string, h events.Handle) string {
	for _, digest := range digestsOf(r, way, h) {
		if user := t.owners.Get(r, digest); user != "" {
			return user
		}
	}
	return ""
}

// Named returns the user who has a username or, failing that, a verified address or number as it was typed.
func (t Tables) Named(r Reading, typed string) string {
	user := t.Owner(r, Password, events.Handle{ID: typed})
	if way, to, err := Recipient(typed); user == "" && err == nil {
		return t.Owner(r, way, events.Handle{ID: to})
	}
	return user
}

// Session is one login, and what its owner sees of it.
type Session struct {
	access.Session
	Started time.Time
	Way     string                      `json:",omitempty"`
	Client  vault.Sealed[events.Client] `json:",omitempty"`
}

// Fresh reports whether the login is recent enough to stand in for the password.
func (s Session) Fresh(now time.Time) bool { return now.Sub(s.Started) < 15*time.Minute }

// ApplySession folds an events.SessionChange.
func (t Tables) ApplySession(w Folding, e *events.Event) {
	switch d := e.Data.(type) {
	case events.SessionStarted:
		// Each login clears away two that have expired, so they never pile up.
		for _, member := range t.SessionsOf.Range(w, d.User, store.Range{Limit: 2}) {
			if member < store.RankTime(e.Time, "") {
				t.end(w, store.ID(member))
			}
		}
		t.put(w, e.Subject, Session{access.Session{User: d.User, Expires: d.Expires, Binding: d.Binding}, e.Time, d.Way, d.Client})
	case events.SessionRenewed:
		s := t.end(w, e.Subject)
		s.Expires = d.Expires
		t.put(w, e.Subject, s)
	case events.SessionMoved:
		t.Sessions.Edit(w, e.Subject).Moved = true
	case events.SessionEnded:
		t.end(w, e.Subject)
	case events.SessionsEnded:
		t.endAll(w, e.Subject, d.Except)
	default:
		t.endAll(w, e.Subject, "")
	}
}

func (t Tables) put(w Folding, id string, s Session) {
	t.Sessions.Put(w, id, s)
	t.SessionsOf.Add(w, s.User, store.RankTime(s.Expires, id))
}

func (t Tables) end(w Folding, id string) Session {
	s := t.Sessions.Get(w, id)
	t.Sessions.Delete(w, id)
	t.SessionsOf.Remove(w, s.User, store.RankTime(s.Expires, id))
	return s
}

func (t Tables) endAll(w Folding, user, except string) {
	for member := range t.SessionsOf.All(w, user) {
		if id := store.ID(member); id != except {
			t.end(w, id)
		}
	}
}

// Login is all that it takes to tell who a caller is.
type Login struct {
	session         access.Session
	roles, withheld []access.Role
}

// Login returns the login of a session. For an unknown one, it admits nobody.
func (t Tables) Login(r store.Reader, id string) (l Login, found bool) {
	session, found := t.Sessions.Find(r, id)
	if !found {
		return l, false
	}
	p := t.Users.Get(r, session.User)
	l = Login{session: session.Session, roles: p.Roles}
	if p.Factor == "" && p.IsStaff() && t.Policy.Get(r, events.Site).StaffNeedTOTP {
		l.withheld = p.Roles
		l.roles = slices.DeleteFunc(slices.Clone(p.Roles), func(role access.Role) bool { return role != access.Creator })
	}
	return l, true
}

// Actor returns who the caller is, or why the login does not vouch for them.
func (l Login) Actor(caller access.Caller, now time.Time) (access.Actor, error) {
	if err := l.session.Admit(caller, now); err != nil {
		return access.Actor{}, err
	}
	return access.Actor{ID: l.session.User, Session: caller.Session, Roles: l.roles, Withheld: l.withheld, RenewalDue: l.session.Due(now)}, nil
}
