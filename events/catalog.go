package events

import (
	"time"

	"storyhall/internal/terms"
)

// AlbumChange is any event that changes its subject, an album.
type AlbumChange interface{ albumChange() }

// AlbumDetails are what an album says of itself. Its words are reviewed before they are public.
type AlbumDetails struct {
	Title    string   `json:"title" minLength:"1" maxLength:"300"`
	Intro    string   `json:"intro" required:"false" maxLength:"20000" doc:"Markdown"`
	Author   string   `json:"author" required:"false" maxLength:"300"`
	Lang     string   `json:"lang" required:"false" maxLength:"35" doc:"A BCP 47 tag, such as zh or en"`
	Category string   `json:"category_id" required:"false" maxLength:"64"`
	Tags     []string `json:"tag_ids,omitempty" maxItems:"30" doc:"From the tag groups of its top category"`
	Finished bool     `json:"finished" required:"false" doc:"Whether no more tracks will come"`
	Private  bool     `json:"private" required:"false" doc:"Whether only its staff and its buyers see it"`
	Explicit bool     `json:"explicit" required:"false"`
	MovedTo  string   `json:"moved_to,omitempty" maxLength:"2000" doc:"The new address of its podcast feed"`
}

// AlbumEdit changes those of an album's details that it names.
type AlbumEdit struct {
	Title    *string   `json:"title,omitempty" minLength:"1" maxLength:"300"`
	Intro    *string   `json:"intro,omitempty" maxLength:"20000" doc:"Markdown"`
	Author   *string   `json:"author,omitempty" maxLength:"300"`
	Lang     *string   `json:"lang,omitempty" maxLength:"35"`
	Category *string   `json:"category_id,omitempty" maxLength:"64"`
	Tags     *[]string `json:"tag_ids,omitempty" maxItems:"30"`
	Finished *bool     `json:"finished,omitempty"`
	Private  *bool     `json:"private,omitempty"`
	Explicit *bool     `json:"explicit,omitempty"`
	MovedTo  *string   `json:"moved_to,omitempty" maxLength:"2000"`
}

// AlbumRevision is the part of an album that is reviewed.
type AlbumRevision struct {
	Title   string `json:"title"`
	Intro   string `json:"intro,omitempty"`
	Author  string `json:"author,omitempty"`
	MovedTo string `json:"moved_to,omitempty"`
	Cover   string `json:"cover,omitempty"`
}

// AlbumCreated makes a draft.
type AlbumCreated struct {
	Owner    string       `json:"owner"`
	Details  AlbumDetails `json:"details"`
	Terms    terms.Terms  `json:"terms"`
	Cover    string       `json:"cover,omitempty"`
	Source   string       `json:"source,omitempty"` // what it was imported from
	FeedGUID string       `json:"feed_guid,omitempty"`
}

// AlbumFiled replaces the details that need no review.
type AlbumFiled struct {
	Lang     string   `json:"lang,omitempty"`
	Category string   `json:"category_id,omitempty"`
	Tags     []string `json:"tag_ids,omitempty"`
	Finished bool     `json:"finished,omitempty"`
	Private  bool     `json:"private,omitempty"`
	Explicit bool     `json:"explicit,omitempty"`
}

// AlbumRevised changes an album that listeners have never seen.
type AlbumRevised struct{ AlbumRevision }

// AlbumEditProposed puts a revision up for review, in place of any before it. Listeners don't see it yet.
type AlbumEditProposed struct{ AlbumRevision }

// AlbumEditApproved shows the proposed revision to listeners.
type AlbumEditApproved struct{}

// AlbumEditRejected says that the proposed revision did not pass review.
type AlbumEditRejected struct {
	Reason string `json:"reason"`
}

// AlbumEditDropped forgets the proposed revision.
type AlbumEditDropped struct{}

// AlbumTermsChanged changes how an album is offered.
type AlbumTermsChanged struct {
	Terms terms.Terms `json:"terms"`
}

// AlbumSubmitted asks for an album to be published.
type AlbumSubmitted struct{}

// AlbumPublished makes an album public.
type AlbumPublished struct{}

// AlbumRejected says that an album did not pass review.
type AlbumRejected struct {
	Reason string `json:"reason"`
}

// AlbumUnpublished hides an album from all but its buyers.
type AlbumUnpublished struct{}

// AlbumTakenDown is a moderator's removal of an album, from its buyers too.
type AlbumTakenDown struct {
	Reason string `json:"reason"`
}

// AlbumDeleted does away with an album that nobody can have bought.
type AlbumDeleted struct{}

// EditorInvited lets whoever holds a token join an album, once. Its subject is the hash of the token.
type EditorInvited struct {
	Album   string    `json:"album"`
	Expires time.Time `json:"expires"`
}

// EditorJoined lets a user work on an album, and spends the invitation.
type EditorJoined struct {
	User       string `json:"user"`
	Invitation string `json:"invitation"`
}

// EditorRemoved ends a user's work on an album.
type EditorRemoved struct {
	User string `json:"user"`
}

func (AlbumCreated) albumChange()      {}
func (AlbumFiled) albumChange()        {}
func (AlbumRevised) albumChange()      {}
func (AlbumEditProposed) albumChange() {}
func (AlbumEditApproved) albumChange() {}
func (AlbumEditRejected) albumChange() {}
func (AlbumEditDropped) albumChange()  {}
func (AlbumTermsChanged) albumChange() {}
func (AlbumSubmitted) albumChange()    {}
func (AlbumPublished) albumChange()    {}
func (AlbumRejected) albumChange()     {}
func (AlbumUnpublished) albumChange()  {}
func (AlbumTakenDown) albumChange()    {}
func (AlbumDeleted) albumChange()      {}
func (EditorJoined) albumChange()      {}
func (EditorRemoved) albumChange()     {}

func init() {
	define[AlbumCreated]("album.created")
	define[AlbumFiled]("album.filed")
	define[AlbumRevised]("album.revised")
	define[AlbumEditProposed]("album.edit_proposed")
	define[AlbumEditApproved]("album.edit_approved")
	define[AlbumEditRejected]("album.edit_rejected")
	define[AlbumEditDropped]("album.edit_dropped")
	define[AlbumTermsChanged]("album.terms_changed")
	define[AlbumSubmitted]("album.submitted")
	define[AlbumPublished]("album.published")
	define[AlbumRejected]("album.rejected")
	define[AlbumUnpublished]("album.unpublished")
	define[AlbumTakenDown]("album.taken_down")
	define[AlbumDeleted]("album.deleted")
	define[EditorInvited]("editor.invited")
	define[EditorJoined]("editor.joined")
	define[EditorRemoved]("editor.removed")
}
