package events

import "storyhall/internal/vault"

// Target is anything that people comment on, rate or mark, such as an album.
type Target struct {
	Kind string `json:"kind"`
	ID   string `json:"id"`
}

// Mark is a way in which a person singles a target out.
type Mark string

// The marks.
const (
	Like      Mark = "like"
	Favourite Mark = "favourite"
)

// TargetMarked says that its subject, a user, likes a target or keeps it as a favourite.
type TargetMarked struct {
	Target Target `json:"target"`
	Mark   Mark   `json:"mark"`
}

// TargetUnmarked takes a mark back.
type TargetUnmarked TargetMarked

// TargetRated replaces its subject's rating of a target. With no stars, it takes the rating back.
type TargetRated struct {
	Target Target            `json:"target"`
	Stars  vault.Sealed[int] `json:"stars,omitempty"`
}

// CommentChange is any event that changes its subject, a comment.
type CommentChange interface{ commentChange() }

// CommentWritten makes a comment that waits for review.
type CommentWritten struct {
	Target  Target               `json:"target"`
	Author  string               `json:"author"`
	Text    vault.Sealed[string] `json:"text"`
	Thread  string               `json:"thread,omitempty"`   // for a reply, the comment that began the thread
	ReplyTo string               `json:"reply_to,omitempty"` // and the one that it answers
}

// CommentPublished makes a comment public.
type CommentPublished struct{}

// CommentRejected says that a comment did not pass review.
type CommentRejected struct {
	Reason vault.Sealed[string] `json:"reason"` // it may quote the text
}

// CommentDeleted removes a comment. Replies to it stay.
type CommentDeleted struct{}

func (CommentWritten) commentChange()   {}
func (CommentPublished) commentChange() {}
func (CommentRejected) commentChange()  {}
func (CommentDeleted) commentChange()   {}

func init() {
	define[TargetMarked]("target.marked")
	define[TargetUnmarked]("target.unmarked")
	define[TargetRated]("target.rated")
	define[CommentWritten]("comment.written")
	define[CommentPublished]("comment.published")
	define[CommentRejected]("comment.rejected")
	define[CommentDeleted]("comment.deleted")
}
