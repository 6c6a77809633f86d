package identity

import (
	"crypto/rand"
	"net/http"

	"storyhall/commands"
	"storyhall/events"
	"storyhall/internal/access"
	"storyhall/internal/httpapi"
	"storyhall/internal/problem"
	"storyhall/internal/vault"
)

// ErrWrongCredentials does not say which of the two was wrong.
var ErrWrongCredentials = problem.New(http.StatusUnauthorized, "wrong_credentials", "The username or the password is wrong.")

func init() {
	commands.Fold(func(s *commands.State, e *events.Event, _ events.SessionChange) { tables.ApplySession(s, e) })
}

// Authenticate finds who a caller is, from the writer's own state.
func Authenticate(tx *commands.Tx, caller access.Caller) (access.Actor, error) {
	login, _ := tables.Login(tx, caller.Session)
	return login.Actor(caller, tx.Now)
}

// LogIn asks for a session.
type LogIn struct {
	Username string              `json:"username" maxLength:"64"`
	Password commands.Credential `json:"password" maxLength:"256"`
}

// Login is a new session. Its token is shown this once.
type Login struct {
	ID     string `json:"id"`
	Token  string `json:"token"`
	UserID string `json:"user_id"`
}

// LogIn checks the password, and returns the decision that starts the session.
func (a Accounts) LogIn(r *commands.Request, c LogIn) (commands.Decision[Login], error) {
	var user string
	var hash vault.Sealed[string]
	err := r.Read(func(tx *commands.Tx) error {
		user = tables.Named(tx, c.Username)
		hash = Users.Get(tx, user).PasswordHash
		return nil
	})
	if err != nil {
		return nil, err
	}
	matches, err := a.Hasher.Matches(r.Context(), string(c.Password), hash.Open(r))
	token := rand.Text()
	r.Accepted = func(w http.ResponseWriter) { httpapi.SetToken(w, r.HTTP, token) }
	return func(tx *commands.Tx) (Login, error) {
		if !matches || Users.Get(tx, user).PasswordHash != hash {
			return Login{}, ErrWrongCredentials
		}
		tx.Actor = access.Actor{ID: user, Session: access.SessionID(token)}
		tx.Emit(tx.Actor.Session, events.SessionStarted{User: user, Expires: tx.Now.Add(access.SessionLife)})
		return Login{ID: tx.Actor.Session, Token: token, UserID: user}, nil
	}, err
}

func logOut(r *commands.Request, _ struct{}) (commands.Decision[commands.Done], error) {
	r.Accepted = func(w http.ResponseWriter) { httpapi.SetToken(w, r.HTTP, "") }
	return func(tx *commands.Tx) (commands.Done, error) {
		tx.Emit(tx.Actor.Session, events.SessionEnded{User: tx.Actor.ID})
		return commands.Done{}, nil
	}, nil
}
