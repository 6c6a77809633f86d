// Package post is a post as its events leave it. The writer's state and the views both fold with it.
package post

import (
	"net/http"
	"time"

	"storyhall/events"
	"storyhall/internal/access"
	"storyhall/internal/comment"
	"storyhall/internal/media"
	"storyhall/internal/problem"
	"storyhall/internal/vault"
)

// Kind names posts as a target, and in review.
const Kind = "post"

// ErrNoSuchPost is also the answer about a post that the caller may not see.
var ErrNoSuchPost = problem.New(http.StatusNotFound, "no_such_post", "There is no such post.")

// Post is a post. It goes through a comment's statuses.
type Post struct {
	events.PostWritten
	WrittenAt time.Time
	Status    comment.Status
	Reason    vault.Sealed[string] `json:",omitempty"`
}

// Apply folds in an events.PostChange.
func (p *Post) Apply(e *events.Event) {
	switch d := e.Data.(type) {
	case events.PostWritten:
		*p = Post{PostWritten: d, WrittenAt: e.Time, Status: comment.InReview}
	case events.PostPublished:
		p.Status = comment.Published
	case events.PostRejected:
		p.Status, p.Reason, p.Photos = comment.Rejected, d.Reason, nil
	case events.PostDeleted:
		*p = Post{Status: comment.Deleted}
	}
}

// DeletableBy reports whether somebody may delete the post. The owner of what it is about may not.
func (p Post) DeletableBy(a access.Actor) bool { return a.Owns(p.Author) || a.Is(access.Moderator) }

// PhotoKeys returns where the media store has a photo, large and small. Only its owner learns that before review.
func PhotoKeys(id string) (large, small string) {
	return media.PublicPrefix + id + "/photo.jpg", media.PublicPrefix + id + "/small.jpg"
}
