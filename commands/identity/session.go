package identity

import (
	"context"
	"net/http"
	"sync"

	"storyhall/commands"
	"storyhall/events"
	"storyhall/internal/access"
	"storyhall/internal/httpapi"
	"storyhall/internal/problem"
)

// ErrNoSuchSession is also the answer about somebody else's.
var ErrNoSuchSession = problem.New(http.StatusNotFound, "no_such_session", "You have no such session.")

func init() {
	commands.Fold(func(s *commands.State, e *events.Event, _ events.SessionChange) { tables.ApplySession(s, e) })
}

// Authenticate finds who a caller is, from the writer's own state.
func Authenticate(tx *commands.Tx, caller access.Caller) (access.Actor, error) {
	login, _ := tables.Login(tx, caller.Session)
	return login.Actor(caller, tx.Now)
}

func logOut(r *commands.Request, _ struct{}) (commands.Decision[commands.Done], error) {
	r.Accepted = func(w http.ResponseWriter) { httpapi.SetToken(w, r.HTTP, "") }
	return perform(func(tx *commands.Tx) error { return EndSession(tx, OneSession{tx.Actor.Session}) }), nil
}

// OneSession names a session in the path.
type OneSession struct {
	ID string `path:"id" json:"-"`
}

// EndSession ends one of the actor's sessions.
func EndSession(tx *commands.Tx, c OneSession) error {
	if tables.Sessions.Get(tx, c.ID).User != tx.Actor.ID {
		return ErrNoSuchSession
	}
	tx.Emit(c.ID, events.SessionEnded{User: tx.Actor.ID})
	return nil
}

// EndOtherSessions ends all the actor's sessions but the one in use.
func EndOtherSessions(tx *commands.Tx, _ struct{}) error {
	tx.Emit(tx.Actor.ID, events.SessionsEnded{Except: tx.Actor.Session})
	return nil
}

// Renew gives sessions their whole life again, each at most once a day.
func Renew(tx *commands.Tx, sessions []string) error {
	for _, id := range sessions {
		if s := tables.Sessions.Get(tx, id); !s.Moved && tx.Now.Before(s.Expires) && s.Due(tx.Now) {
			tx.Emit(id, events.SessionRenewed{Expires: tx.Now.Add(access.SessionLife)})
		}
	}
	return nil
}

func endMoved(tx *commands.Tx, id string) error {
	if s, found := tables.Sessions.Find(tx, id); found && !s.Moved {
		tx.Emit(id, events.SessionMoved{User: s.User})
	}
	return nil
}

var (
	renewals = commands.NewMessage("renew sessions", Renew)
	moves    = commands.NewMessage("end a moved session", endMoved)
)

const renewalsAtOnce, renewalsWaiting = 256, 16_384

// Upkeep implements httpapi.Sessions, on any node. What it fails to do, the session's next use asks for again.
type Upkeep struct {
	writer *commands.Writer
	due    chan string
	queued sync.Map
}

// NewUpkeep returns an upkeep that must be run.
func NewUpkeep(w *commands.Writer) *Upkeep {
	return &Upkeep{writer: w, due: make(chan string, renewalsWaiting)}
}

// Renew does not keep the request waiting.
func (u *Upkeep) Renew(session string) {
	if _, queued := u.queued.LoadOrStore(session, true); !queued {
		select {
		case u.due <- session:
		default:
			u.queued.Delete(session)
		}
	}
}

// EndMoved returns once the session has ended for its first holder too.
func (u *Upkeep) EndMoved(ctx context.Context, session string) {
	_, _ = moves.Send(context.WithoutCancel(ctx), u.writer, session)
}

// Run renews sessions until ctx ends.
func (u *Upkeep) Run(ctx context.Context) error {
	for {
		var sessions []string
		select {
		case <-ctx.Done():
			return nil
		case session := <-u.due:
			sessions = append(sessions, session)
		}
		for len(u.due) > 0 && len(sessions) < renewalsAtOnce {
			sessions = append(sessions, <-u.due)
		}
		for _, session := range sessions {
			u.queued.Delete(session)
		}
		_, _ = renewals.Send(ctx, u.writer, sessions)
	}
}
