package community

import (
	"cmp"
	"strings"

	"storyhall/commands"
	"storyhall/commands/identity"
	"storyhall/commands/review"
	"storyhall/events"
	"storyhall/internal/access"
	"storyhall/internal/comment"
	"storyhall/internal/problem"
	"storyhall/internal/store"
	"storyhall/internal/vault"
)

var comments = store.NewDocs[comment.Comment](commands.Schema, "comment")

// Comments are targets too, of likes.
var Comments = Kind{Name: comment.Kind, Owner: func(tx *commands.Tx, id string) (string, error) {
	c := get(tx, id)
	if c.Status != comment.Published {
		return "", comment.ErrNoSuchComment
	}
	_, err := kinds[c.Target.Kind].Owner(tx, c.Target.ID)
	return c.Author, err
}}

func init() {
	commands.Fold(func(s *commands.State, e *events.Event, _ events.CommentChange) { comments.Edit(s, e.Subject).Apply(e) })

	review.Register(review.Kind{
		Name:      comment.Kind,
		Automatic: true,
		Content: func(tx *commands.Tx, id string) review.Content {
			c := get(tx, id)
			return review.Content{Author: c.Author, Texts: []string{c.Text.Open(tx)}}
		},
		Pass: func(tx *commands.Tx, id string) error {
			if waits(tx, id) {
				tx.Emit(id, events.CommentPublished{})
			}
			return nil
		},
		Reject: func(tx *commands.Tx, id, reason string) error {
			if get(tx, id).Status.Rejectable() {
				tx.Emit(id, events.CommentRejected{Reason: vault.Seal(tx, get(tx, id).Author, reason)})
			}
			return nil
		},
	})
}

// find returns a comment. That of an erased person is deleted.
func find(tx *commands.Tx, id string) (comment.Comment, bool) {
	c, found := comments.Find(tx, id)
	if found && !identity.Users.Has(tx, c.Author) {
		c.Delete()
	}
	return c, found
}

func get(tx *commands.Tx, id string) comment.Comment {
	c, _ := find(tx, id)
	return c
}

func waits(tx *commands.Tx, id string) bool { return get(tx, id).Status == comment.InReview }

// WriteComment comments on a target, or replies to a comment on it.
type WriteComment struct {
	One
	Text    string `json:"text" minLength:"1" maxLength:"2000"`
	ReplyTo string `json:"reply_to" required:"false" maxLength:"64" doc:"The id of the comment that it answers"`
}

// Written is a new comment, and where review left it. The list of comments tells its author the reason for a rejection.
type Written struct {
	ID     string         `json:"id"`
	Status comment.Status `json:"status"`
}

// Comment decides WriteComment.
func (k Kind) Comment(tx *commands.Tx, c WriteComment) (Written, error) {
	if _, err := k.Owner(tx, c.ID); err != nil {
		return Written{}, err
	}
	text := strings.TrimSpace(c.Text)
	if text == "" {
		return Written{}, problem.ErrInvalid.Withf("A comment needs some words.")
	}
	written := events.CommentWritten{Target: k.target(c.ID), Author: tx.Actor.ID, Text: vault.Seal(tx, tx.Actor.ID, text)}
	if c.ReplyTo != "" {
		answered := get(tx, c.ReplyTo)
		if answered.Status != comment.Published || answered.Target != written.Target {
			return Written{}, comment.ErrNoSuchComment
		}
		written.Thread, written.ReplyTo = cmp.Or(answered.Thread, c.ReplyTo), c.ReplyTo
	}
	id := tx.NewID()
	tx.Emit(id, written)
	review.Request(tx, comment.Kind, id)
	err := tx.Settle()
	return Written{id, get(tx, id).Status}, err
}

// DeleteComment removes a comment, for its author, the owner of its target, or a moderator.
func DeleteComment(tx *commands.Tx, one One) error {
	c, found := find(tx, one.ID)
	if !found {
		return comment.ErrNoSuchComment
	}
	owner, _ := kinds[c.Target.Kind].Owner(tx, c.Target.ID) // an author may delete from what they no longer see
	switch {
	case c.Status == comment.Deleted:
		return nil
	case !c.DeletableBy(tx.Actor, owner):
		return access.ErrForbidden.Withf("That comment is not yours.")
	}
	tx.Emit(one.ID, events.CommentDeleted{})
	review.Withdraw(tx, comment.Kind, one.ID)
	return nil
}
