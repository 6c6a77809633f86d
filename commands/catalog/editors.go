package catalog

import (
	"crypto/rand"
	"net/http"
	"slices"
	"strings"
	"time"

	"storyhall/commands"
	"storyhall/events"
	"storyhall/internal/access"
	"storyhall/internal/album"
	"storyhall/internal/problem"
	"storyhall/internal/store"
)

const (
	invitationLife = 7 * 24 * time.Hour
	maxEditors     = 50
	retirePage     = 200
)

// The refusals about editors.
var (
	ErrNoSuchInvitation = problem.New(http.StatusNotFound, "no_such_invitation", "This invitation is wrong, used or expired.")
	ErrTooManyEditors   = problem.New(http.StatusConflict, "too_many_editors", "An album has at most 50 editors.")
)

type invitation struct {
	events.EditorInvited
	Position uint64
}

var (
	invitations = store.NewDocs[invitation](commands.Schema, "invitation") // by the hash of the token
	// lastRemoval is the position at which each album last lost an editor. That voids the invitations before it,
	// so that whoever was removed can't come back with a spare one.
	lastRemoval = store.NewDocs[uint64](commands.Schema, "editor-removal")
)

func init() {
	commands.Fold(func(s *commands.State, e *events.Event, d events.EditorInvited) {
		invitations.Put(s, e.Subject, invitation{d, e.Position})
	})
	commands.Fold(func(s *commands.State, _ *events.Event, d events.EditorJoined) { invitations.Delete(s, d.Invitation) })
	commands.Fold(func(s *commands.State, e *events.Event, _ events.EditorRemoved) {
		lastRemoval.Put(s, e.Subject, e.Position)
	})
}

// Invitation makes one person an editor.
type Invitation struct {
	Token     string    `json:"token" doc:"For POST /invitations/accept, or the page /studio/join?token="`
	ExpiresAt time.Time `json:"expires_at"`
}

// Invite makes an invitation to an album.
func Invite(tx *commands.Tx, c OneAlbum) (Invitation, error) {
	if _, err := openAlbum(tx, c.ID); err != nil {
		return Invitation{}, err
	}
	made := Invitation{rand.Text(), tx.Now.Add(invitationLife)}
	tx.Emit(access.SessionID(made.Token), events.EditorInvited{Album: c.ID, Expires: made.ExpiresAt})
	return made, nil
}

// AcceptInvitation makes the actor an editor.
type AcceptInvitation struct {
	Token commands.Credential `json:"token" minLength:"1" maxLength:"64"`
}

// Joined names the album that an invitation was to.
type Joined struct {
	Album string `json:"album_id"`
}

// Accept decides AcceptInvitation. One who already works on the album leaves it unspent.
func Accept(tx *commands.Tx, c AcceptInvitation) (Joined, error) {
	id := access.SessionID(strings.TrimSpace(string(c.Token)))
	invited := invitations.Get(tx, id)
	a, err := openAlbum(tx, invited.Album)
	switch {
	case err != nil || !tx.Now.Before(invited.Expires) || invited.Position < lastRemoval.Get(tx, invited.Album):
		return Joined{}, ErrNoSuchInvitation
	case a.Owner == tx.Actor.ID || slices.Contains(a.Editors, tx.Actor.ID):
	case len(a.Editors) >= maxEditors:
		return Joined{}, ErrTooManyEditors
	default:
		tx.Emit(invited.Album, events.EditorJoined{User: tx.Actor.ID, Invitation: id})
	}
	return Joined{invited.Album}, nil
}

// OneEditor names an editor of an album.
type OneEditor struct {
	OneAlbum
	User string `path:"user_id" json:"-"`
}

// RemoveEditor lets an album's owner remove an editor, or an editor leave.
func RemoveEditor(tx *commands.Tx, c OneEditor) error {
	switch a := Albums.Get(tx, c.ID); {
	case c.User != tx.Actor.ID && !tx.Actor.Owns(a.Owner):
		return access.ErrForbidden.Withf("Only the album's owner removes its editors.")
	case slices.Contains(a.Editors, c.User):
		tx.Emit(c.ID, events.EditorRemoved{User: c.User})
	}
	return nil
}

// RetireTimer goes on with Retire, for somebody with more albums than fit a commit.
const RetireTimer commands.Timer = "retire-creator"

// Retire takes an erased person off the albums that they edit. Their own albums lose their editors and are
// unpublished, so that buyers keep them and nobody sells them again.
func Retire(tx *commands.Tx, user string) error {
	changes := 0
	for _, id := range slices.Collect(tables.Studio.All(tx, user)) {
		if changes >= retirePage {
			RetireTimer.Set(tx, user, tx.Now.Add(time.Millisecond))
			break
		}
		a := Albums.Get(tx, id)
		for _, editor := range a.Editors {
			if a.Owner == user || editor == user {
				tx.Emit(id, events.EditorRemoved{User: editor})
				changes++
			}
		}
		if a.Owner == user && (a.Status == album.Published || a.Status == album.InReview) {
			unpublish(tx, id)
			changes++
		}
	}
	return nil
}
