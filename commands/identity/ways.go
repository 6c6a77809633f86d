package identity

import (
	"cmp"
	"net/http"

	"storyhall/commands"
	"storyhall/events"
	"storyhall/internal/person"
	"storyhall/internal/problem"
	"storyhall/internal/vault"
)

// The refusals about ways in.
var (
	ErrWayClosed = problem.New(http.StatusUnprocessableEntity, "way_closed", "This site does not offer that way in.")
	ErrWayTaken  = problem.New(http.StatusConflict, "way_taken", "That already leads to another account.")
	ErrLastWay   = problem.New(http.StatusConflict, "last_way_in", "That is your last way in. Add another first.")
)

// ByCode is the way of a code, whether that came by e-mail or by SMS.
const ByCode = "code"

// Way is one way of proving who one is.
type Way interface {
	// Prove does the slow checks, outside the writer. A proof that works once is given back if the command is refused.
	Prove(r *commands.Request, c Credentials, purpose Purpose) (Proof, error)
}

// Purpose is what a proof is wanted for.
type Purpose string

// The purposes.
const (
	ToLogIn Purpose = "login"
	ToLink  Purpose = "link"
	ToPay   Purpose = "openid"
)

// Credentials are what somebody shows. Each way reads its own.
type Credentials struct {
	Way      string              `json:"way,omitempty" enum:"password,code,wechat,wechat_web,wechat_mini,qq,weibo,oidc" doc:"password by default"`
	Username string              `json:"username,omitempty" maxLength:"254" doc:"Or a verified e-mail address or phone number"`
	Password commands.Credential `json:"password,omitempty" maxLength:"256"`
	CodeID   string              `json:"code_id,omitempty" maxLength:"32" doc:"From POST /codes"`
	Code     commands.Credential `json:"code,omitempty" maxLength:"4096" doc:"The code that was sent, or the one that a provider gave"`
	State    commands.Credential `json:"state,omitempty" maxLength:"128" doc:"What came back with a provider's code"`
}

// Proof says that the caller has a handle.
type Proof struct {
	Way    string
	Handle events.Handle

	passwordHash vault.Sealed[string] // the one that was matched
}

func (a Accounts) prove(r *commands.Request, c Credentials, purpose Purpose) (Proof, error) {
	way := a.Ways[cmp.Or(c.Way, person.Password)]
	if way == nil {
		return Proof{}, ErrWayClosed
	}
	return way.Prove(r, c, purpose)
}

// owner returns the user whom the proof lets in, if there is one.
func (p Proof) owner(tx *commands.Tx) string {
	if p.Way != person.Password {
		return tables.Owner(tx, p.Way, p.Handle)
	}
	if user := tables.Named(tx, p.Handle.ID); Users.Get(tx, user).PasswordHash == p.passwordHash {
		return user
	}
	return ""
}

// link adds a way in. Its password is not a way to prove, but the account's own, which confirms the change.
func (a Accounts) link(r *commands.Request, c Credentials) (commands.Decision[commands.Done], error) {
	if cmp.Or(c.Way, person.Password) == person.Password {
		return nil, problem.ErrInvalid.Withf("Name a way other than password. A password is set with PUT /me/password.")
	}
	confirmed, err := a.confirm(r, c.Password, passwordOrFreshLogin)
	if err != nil {
		return nil, err
	}
	proof, err := a.prove(r, c, ToLink)
	return confirmed(func(tx *commands.Tx) error { return Link(tx, proof) }), err
}

// Link makes what the actor has proved a way into their account, in place of any of its kind. It never joins two accounts.
func Link(tx *commands.Tx, p Proof) error {
	user := tx.Actor.ID
	for _, handle := range []events.Handle{p.Handle, {ID: p.Handle.Union, Union: p.Handle.Union}} {
		if owner := tables.Owner(tx, p.Way, handle); owner != "" && owner != user {
			return ErrWayTaken
		}
	}
	if Users.Get(tx, user).Ways[p.Way].Open(tx) != p.Handle {
		tx.Emit(user, events.WayLinked{Way: p.Way, Handle: vault.Seal(tx, user, p.Handle)})
	}
	return nil
}

// Confirmation is the password with which somebody confirms a grave change.
type Confirmation struct {
	Password commands.Credential `json:"password,omitempty" maxLength:"256" doc:"The account's password, if it has one"`
}

// UnlinkWay removes a way in.
type UnlinkWay struct {
	Way string `path:"way" json:"-"`
	Confirmation
}

func (a Accounts) unlink(r *commands.Request, c UnlinkWay) (commands.Decision[commands.Done], error) {
	confirmed, err := a.confirm(r, c.Password, passwordOrFreshLogin)
	return confirmed(func(tx *commands.Tx) error { return Unlink(tx, c.Way) }), err
}

// Unlink removes one of the actor's ways in, but not their last.
func Unlink(tx *commands.Tx, way string) error {
	p := Users.Get(tx, tx.Actor.ID)
	switch {
	case p.Ways[way] == "" && (way != person.Password || p.PasswordHash == ""):
	case len(p.WaysIn()) == 1:
		return ErrLastWay
	case way == person.Password:
		tx.Emit(tx.Actor.ID, events.PasswordChanged{})
	default:
		tx.Emit(tx.Actor.ID, events.WayUnlinked{Way: way})
	}
	return nil
}

// noteOpenID keeps who the caller is in WeChat, whether or not that leads to their account or to another.
func (a Accounts) noteOpenID(r *commands.Request, c Credentials) (commands.Decision[commands.Done], error) {
	if c.Way != person.WeChat && c.Way != person.WeChatMini {
		return nil, problem.ErrInvalid.Withf("The way must be %s or %s.", person.WeChat, person.WeChatMini)
	}
	if err := r.Read(func(*commands.Tx) error { return nil }); err != nil {
		return nil, err
	}
	proof, err := a.prove(r, c, ToPay)
	return perform(func(tx *commands.Tx) error {
		if user := tx.Actor.ID; OpenID(tx, user, proof.Handle.Realm) != proof.Handle.ID {
			tx.Emit(user, events.OpenIDNoted{Way: proof.Way, Handle: vault.Seal(tx, user, proof.Handle)})
		}
		return nil
	}), err
}
