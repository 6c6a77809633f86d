package events

import "storyhall/internal/terms"

// AlbumChange is any event that changes its subject, an album.
type AlbumChange interface{ albumChange() }

// AlbumDetails are what an album says of itself. They are reviewed before they are public.
type AlbumDetails struct {
	Title  string `json:"title" minLength:"1" maxLength:"300"`
	Intro  string `json:"intro" required:"false" maxLength:"20000"`
	Author string `json:"author" required:"false" maxLength:"300"`
	Lang   string `json:"lang" required:"false" maxLength:"35" doc:"A BCP 47 tag, such as zh or en"`
}

// AlbumCreated makes a draft.
type AlbumCreated struct {
	Owner   string       `json:"owner"`
	Details AlbumDetails `json:"details"`
	Terms   terms.Terms  `json:"terms"`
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

// Audio is a file in the media store.
type Audio struct {
	Key        string `json:"key"`
	Bytes      int64  `json:"bytes"`
	DurationMS int64  `json:"duration_ms"`
}

// TrackAdded puts a track, not yet reviewed, in an album.
type TrackAdded struct {
	Album string `json:"album"`
	Title string `json:"title"`
	Audio Audio  `json:"audio"`
}

// TrackReleased shows a track to listeners.
type TrackReleased struct {
	Album  string `json:"album"`
	Number int    `json:"number"`
}

// TrackRejected says that a track did not pass review.
type TrackRejected struct {
	Reason string `json:"reason"`
}

func (AlbumCreated) albumChange()     {}
func (AlbumSubmitted) albumChange()   {}
func (AlbumPublished) albumChange()   {}
func (AlbumRejected) albumChange()    {}
func (AlbumUnpublished) albumChange() {}
func (AlbumTakenDown) albumChange()   {}

func init() {
	define[AlbumCreated]("album.created")
	define[AlbumSubmitted]("album.submitted")
	define[AlbumPublished]("album.published")
	define[AlbumRejected]("album.rejected")
	define[AlbumUnpublished]("album.unpublished")
	define[AlbumTakenDown]("album.taken_down")
	define[TrackAdded]("track.added")
	define[TrackReleased]("track.released")
	define[TrackRejected]("track.rejected")
}
