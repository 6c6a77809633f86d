package community

import (
	"net/http"

	"storyhall/commands"
	"storyhall/commands/identity"
	"storyhall/events"
	"storyhall/internal/follow"
	"storyhall/internal/person"
	"storyhall/internal/problem"
)

// The refusals of a follow.
var (
	ErrOwnFollow      = problem.New(http.StatusUnprocessableEntity, "own_follow", "You can't follow yourself.")
	ErrTooManyFollows = problem.New(http.StatusConflict, "too_many_follows", "You follow as many people as one may.")
)

var follows = follow.NewTables(commands.Schema)

func init() {
	commands.Fold(func(s *commands.State, e *events.Event, _ events.FollowChange) { follows.Fold(s, e) })
}

// Follow puts a user's posts, albums and shows in the actor's feed.
func Follow(tx *commands.Tx, c One) error {
	switch {
	case !identity.Users.Has(tx, c.ID):
		return person.ErrNoSuchUser
	case c.ID == tx.Actor.ID:
		return ErrOwnFollow
	case follows.Follows(tx, tx.Actor.ID, c.ID):
		return nil
	case follows.Counts.Get(tx, tx.Actor.ID).Following >= follow.Most:
		return ErrTooManyFollows
	}
	tx.Emit(tx.Actor.ID, events.UserFollowed{User: c.ID})
	return nil
}

// Unfollow ends the actor's follow, if there is one.
func Unfollow(tx *commands.Tx, c One) error {
	if follows.Follows(tx, tx.Actor.ID, c.ID) {
		tx.Emit(tx.Actor.ID, events.UserUnfollowed{User: c.ID})
	}
	return nil
}
