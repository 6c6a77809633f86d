package events

import "time"

// TrackChange is any event that changes its subject, a track.
type TrackChange interface{ trackChange() }

// Audio is a file in the media store or, with a URL in place of the key, one that was left on another host.
type Audio struct {
	Key        string `json:"key,omitempty"`
	URL        string `json:"url,omitempty"`
	Type       string `json:"type,omitempty"` // the media type of a linked file
	Bytes      int64  `json:"bytes"`
	DurationMS int64  `json:"duration_ms"`
}

// Chapter is a named place in a track.
type Chapter struct {
	StartMS int64  `json:"start_ms" minimum:"0" maximum:"3600000000"`
	Title   string `json:"title" maxLength:"300"`
}

// TrackAdded puts a track, not yet reviewed, at the end of an album.
type TrackAdded struct {
	Album       string    `json:"album"`
	Title       string    `json:"title"`
	Audio       Audio     `json:"audio"`
	Notes       string    `json:"notes,omitempty"` // Markdown
	Chapters    []Chapter `json:"chapters,omitempty"`
	Cover       string    `json:"cover,omitempty"`
	Transcript  string    `json:"transcript,omitempty"` // a key in the media store
	Season      int       `json:"season,omitempty"`
	Episode     int       `json:"episode,omitempty"`
	Free        bool      `json:"free,omitempty"`
	ReleaseAt   time.Time `json:"release_at,omitzero"`   // listeners don't see it before
	PublishedAt time.Time `json:"published_at,omitzero"` // where it was imported from
	GUID        string    `json:"guid,omitempty"`        // in the feed that it was imported from
	Source      string    `json:"source,omitempty"`      // what it was imported from
}

// TrackEdit changes those of a track's reviewed parts that it names.
type TrackEdit struct {
	Title      *string    `json:"title,omitempty"`
	Notes      *string    `json:"notes,omitempty"`
	Chapters   *[]Chapter `json:"chapters,omitempty"`
	Cover      *string    `json:"cover,omitempty"`
	Transcript *string    `json:"transcript,omitempty"`
	Audio      *Audio     `json:"audio,omitempty"`
}

// TrackRevised changes a track that has not passed review, which it then awaits.
type TrackRevised struct{ TrackEdit }

// TrackEditProposed puts an edit up for review, on top of any before it. Listeners don't see it yet.
type TrackEditProposed struct{ TrackEdit }

// TrackEditApproved shows the proposed edit to listeners.
type TrackEditApproved struct{}

// TrackEditRejected says that the proposed edit did not pass review.
type TrackEditRejected struct {
	Reason string `json:"reason"`
}

// TrackEditDropped forgets the proposed edit.
type TrackEditDropped struct{}

// TrackFiled replaces the details that need no review.
type TrackFiled struct {
	Season    int       `json:"season,omitempty"`
	Episode   int       `json:"episode,omitempty"`
	Free      bool      `json:"free,omitempty"`
	ReleaseAt time.Time `json:"release_at,omitzero"`
}

// TrackScheduled keeps a track that has passed review from listeners, until its time.
type TrackScheduled struct {
	Album string `json:"album"`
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

// TrackDeleted does away with a track. Those after it move up.
type TrackDeleted struct {
	Album string `json:"album"`
}

// Preview is the start of a track's audio, as a file of its own.
type Preview struct {
	Of      string `json:"of"`      // the key of the audio that it was clipped from
	Seconds int    `json:"seconds"` // that were asked for
	Audio   Audio  `json:"audio"`
}

// TrackClipped gives a track its preview.
type TrackClipped struct{ Preview }

// TracksReordered gives tracks of its subject, an album, the numbers from From on.
type TracksReordered struct {
	From   int      `json:"from"`
	Tracks []string `json:"tracks"`
}

// BulkEdit is one change to many tracks. What it leaves out stays as it is.
type BulkEdit struct {
	Title     string     `json:"title,omitempty" maxLength:"300" doc:"A pattern: {n} is the track's number, {nnn} that with leading zeros, {title} its title"`
	Find      string     `json:"find,omitempty" maxLength:"300" doc:"Text to replace in the titles, before the pattern applies"`
	Replace   string     `json:"replace,omitempty" maxLength:"300"`
	Season    *int       `json:"season,omitempty" minimum:"0" maximum:"100000"`
	Episode   *int       `json:"first_episode,omitempty" minimum:"1" maximum:"10000000" doc:"The first track's episode number. The others count up"`
	Free      *bool      `json:"free,omitempty" doc:"Only the owner changes this"`
	ReleaseAt *time.Time `json:"release_at,omitempty" doc:"When the first track comes out"`
	EveryDays int        `json:"every_days,omitempty" minimum:"0" maximum:"366" doc:"The days between releases, in the site's time zone. With 0 they come out together"`
	AtATime   int        `json:"at_a_time,omitempty" minimum:"1" maximum:"10000" doc:"How many come out with each release; 1 by default"`
}

// BulkEditStarted owes an edit to tracks of its subject, an album. It is made in pages, as it may not fit a commit.
type BulkEditStarted struct {
	Edit   BulkEdit `json:"edit"`
	Tracks []string `json:"tracks"`
}

// BulkEditAdvanced says how many of the tracks are done. With all of them, the edit has ended.
type BulkEditAdvanced struct {
	Done int `json:"done"`
}

func (TrackAdded) trackChange()        {}
func (TrackRevised) trackChange()      {}
func (TrackEditProposed) trackChange() {}
func (TrackEditApproved) trackChange() {}
func (TrackEditRejected) trackChange() {}
func (TrackEditDropped) trackChange()  {}
func (TrackFiled) trackChange()        {}
func (TrackScheduled) trackChange()    {}
func (TrackReleased) trackChange()     {}
func (TrackRejected) trackChange()     {}
func (TrackDeleted) trackChange()      {}
func (TrackClipped) trackChange()      {}

func init() {
	define[TrackAdded]("track.added")
	define[TrackRevised]("track.revised")
	define[TrackEditProposed]("track.edit_proposed")
	define[TrackEditApproved]("track.edit_approved")
	define[TrackEditRejected]("track.edit_rejected")
	define[TrackEditDropped]("track.edit_dropped")
	define[TrackFiled]("track.filed")
	define[TrackScheduled]("track.scheduled")
	define[TrackReleased]("track.released")
	define[TrackRejected]("track.rejected")
	define[TrackDeleted]("track.deleted")
	define[TrackClipped]("track.clipped")
	define[BulkEditStarted]("album.bulk_edit_started")
	define[BulkEditAdvanced]("album.bulk_edit_advanced")
	define[TracksReordered]("album.tracks_reordered")
}
