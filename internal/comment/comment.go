// Package comment is a comment as its events leave it. The writer's state and the views both fold with it.
package comment

import (
	"net/http"
	"time"

	"storyhall/events"
	"storyhall/internal/access"
	"storyhall/internal/problem"
	"storyhall/internal/vault"
)

// Kind names comments as a target, and in review.
const Kind = "comment"

// ErrNoSuchComment is also the answer about a comment that the caller may not see.
var ErrNoSuchComment = problem.New(http.StatusNotFound, "no_such_comment", "There is no such comment.")

// Status is where a comment stands.
type Status string

// The statuses.
const (
	InReview  Status = "in_review"
	Published Status = "published"
	Rejected  Status = "rejected"
	Deleted   Status = "deleted"
)

// Rejectable reports whether a verdict can still go against it: in review, or on a report once it is public.
func (s Status) Rejectable() bool { return s == InReview || s == Published }

// Comment is a comment.
type Comment struct {
	events.CommentWritten
	WrittenAt time.Time
	Status    Status
	Reason    vault.Sealed[string] `json:",omitempty"`
}

// Apply folds in an events.CommentChange.
func (c *Comment) Apply(e *events.Event) {
	switch d := e.Data.(type) {
	case events.CommentWritten:
		*c = Comment{CommentWritten: d, WrittenAt: e.Time, Status: InReview}
	case events.CommentPublished:
		c.Status = Published
	case events.CommentRejected:
		c.Status, c.Reason = Rejected, d.Reason
	case events.CommentDeleted:
		c.Delete()
	}
}

// Delete leaves only the comment's place, which replies may need.
func (c *Comment) Delete() { c.Status, c.Author, c.Text, c.Reason = Deleted, "", "", "" }

// DeletableBy reports whether somebody may delete the comment: its author, the owner of its target, or a moderator.
func (c Comment) DeletableBy(a access.Actor, owner string) bool {
	return a.Owns(c.Author) || a.Owns(owner) || a.Is(access.Moderator)
}
