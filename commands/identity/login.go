package identity

import (
	"cmp"
	"crypto/rand"
	"net/http"
	"strings"

	"storyhall/commands"
	"storyhall/events"
	"storyhall/internal/access"
	"storyhall/internal/httpapi"
	"storyhall/internal/ids"
	"storyhall/internal/person"
	"storyhall/internal/problem"
	"storyhall/internal/vault"
)

const maxAgentBytes = 300

// LogIn asks for a session.
type LogIn struct {
	Credentials
	OTP      commands.Credential `json:"otp,omitempty" maxLength:"64" doc:"From the authenticator app, or a recovery code. After otp_required, send the same request with this"`
	DeviceID string              `json:"device_id,omitempty" maxLength:"128" pattern:"^[!-~]+$" patternDescription:"ASCII with no spaces" doc:"Binds the token to a device: every request must then carry it as Storyhall-Device"`
}

// Login is a new session. Its token is shown this once.
type Login struct {
	ID      string `json:"id"`
	Token   string `json:"token"`
	UserID  string `json:"user_id"`
	Created bool   `json:"created" doc:"Whether this login made the account"`
}

// Arrival is a login whose slow work is done.
type Arrival struct {
	Proof  Proof
	OTP    commands.Credential
	Caller access.Caller // with the new token
	Client events.Client
	// NewID, if set, has a key, and is the id to give the account if the proof leads to none.
	NewID    string
	Language string
}

func (a Accounts) logIn(r *commands.Request, c LogIn) (commands.Decision[Login], error) {
	proof, err := a.prove(r, c.Credentials, ToLogIn)
	if err != nil {
		return nil, err
	}
	var user string
	if err := r.Read(func(tx *commands.Tx) error { user = proof.owner(tx); return nil }); err != nil {
		return nil, err
	}
	caller, agent := httpapi.CallerWith(r.HTTP, rand.Text()), r.HTTP.UserAgent()
	caller.Device = cmp.Or(c.DeviceID, caller.Device)
	arrival := Arrival{Proof: proof, OTP: c.OTP, Caller: caller, Language: httpapi.Language(r.HTTP), Client: events.Client{
		Address: httpapi.Address(r.HTTP).String(), Region: cmp.Or(caller.Region.Province, caller.Region.Country),
		Agent: strings.ToValidUTF8(agent[:min(len(agent), maxAgentBytes)], ""),
	}}
	if user == "" && proof.Way != person.Password {
		arrival.NewID = ids.New(a.Writer.Now())
		if err := a.Writer.Vault.Enrol(r.Context(), arrival.NewID); err != nil {
			return nil, err
		}
	}
	wasRight, err := a.tryOTP(r, user, c.OTP)
	r.Accepted = func(w http.ResponseWriter) {
		wasRight()
		httpapi.SetToken(w, r.HTTP, caller.Token)
	}
	return func(tx *commands.Tx) (Login, error) { return Arrive(tx, arrival) }, err
}

// Arrive starts a session, and first the account if there is none. As logins take turns, only the first makes it.
func Arrive(tx *commands.Tx, a Arrival) (Login, error) {
	owner := a.Proof.owner(tx)
	user := cmp.Or(owner, a.NewID)
	tx.Actor = access.Actor{ID: user, Session: a.Caller.Session}
	switch {
	case user == "" && a.Proof.Way == person.Password:
		return Login{}, ErrWrongCredentials
	case user == "":
		return Login{}, problem.ErrBusy // the handle was unlinked a moment ago, and the next try makes an account
	case owner == "":
		tx.Emit(user, events.UserSignedUp{Language: a.Language})
	}
	if err := secondFactor(tx, a.OTP); err != nil {
		return Login{}, err
	}
	p := Users.Get(tx, user)
	if p.Locked {
		return Login{}, ErrLocked.Withf("%s %s", ErrLocked.Detail, p.LockReason.Open(tx))
	}
	// Beside a new account, this links one who is known from another of our WeChat apps, or has gained a union id.
	if had := p.Ways[a.Proof.Way].Open(tx); a.Proof.Way != person.Password && (had.ID == "" || had.Union == "" && a.Proof.Handle.Union != "") {
		_ = Link(tx, a.Proof) // if the union id leads to another account, the two stay apart
	}
	tx.Emit(a.Caller.Session, events.SessionStarted{
		User: user, Expires: tx.Now.Add(access.SessionLife), Way: a.Proof.Way, Binding: a.Caller.Binding(), Client: vault.Seal(tx, user, a.Client),
	})
	return Login{ID: a.Caller.Session, Token: a.Caller.Token, UserID: user, Created: owner == ""}, nil
}
