package events

import "storyhall/internal/vault"

// Photo is a picture that a user has uploaded for a post. Its files are named after its id.
type Photo struct {
	ID     string `json:"id"`
	Width  int    `json:"width"`
	Height int    `json:"height"`
}

// PhotoUploaded says that its subject, a photo, is in the media store and in no post yet.
type PhotoUploaded struct {
	Owner  string `json:"owner"`
	Width  int    `json:"width"`
	Height int    `json:"height"`
}

// PhotosReleased lets go of photos of its subject, a user. An effect deletes their files.
type PhotosReleased struct {
	Photos []string `json:"photos"`
}

// PostChange is any event that changes its subject, a post.
type PostChange interface{ postChange() }

// PostBody is what a post says.
type PostBody struct {
	Text  string `json:"text"`
	Stars int    `json:"stars,omitempty"`
}

// PostWritten makes a post that waits for review.
type PostWritten struct {
	Author string                 `json:"author"`
	About  Target                 `json:"about,omitzero"`
	Body   vault.Sealed[PostBody] `json:"body"`
	Photos []Photo                `json:"photos,omitempty"`
}

// PostPublished makes a post public.
type PostPublished struct{}

// PostRejected says that a post did not pass review, or that a report of it was upheld. It loses its photos.
type PostRejected struct {
	Reason vault.Sealed[string] `json:"reason"` // it may quote the text
}

// PostDeleted removes a post.
type PostDeleted struct{}

// TargetReported says that its subject, a user, wants a moderator to look at a post or a comment.
type TargetReported struct {
	Target Target `json:"target"`
	Reason string `json:"reason"`
}

func (PostWritten) postChange()   {}
func (PostPublished) postChange() {}
func (PostRejected) postChange()  {}
func (PostDeleted) postChange()   {}

func init() {
	define[PhotoUploaded]("photo.uploaded")
	define[PhotosReleased]("photos.released")
	define[PostWritten]("post.written")
	define[PostPublished]("post.published")
	define[PostRejected]("post.rejected")
	define[PostDeleted]("post.deleted")
	define[TargetReported]("target.reported")
}
