package events

import "time"

// Heard is where a listener has come to in one track, and what that adds to the statistics.
type Heard struct {
	Track      string    `json:"track"`
	Album      string    `json:"album"`
	PositionMS int64     `json:"position_ms"`
	ListenedAt time.Time `json:"listened_at"` // by the listener's device, but never in the future
	Finished   bool      `json:"finished,omitempty"`
	Day        string    `json:"day"` // the site's calendar day when it was reported
	// HeardMS is the listening since the last event. A listener's sum never exceeds the time that has passed.
	HeardMS int64 `json:"heard_ms,omitempty"`
	Play    bool  `json:"play,omitempty"`   // the first listening to the track on that day
	Finish  bool  `json:"finish,omitempty"` // the first time that it was finished on that day
}

// ListeningProgressed is all that its subject, a user, has heard since the last such event, oldest first.
type ListeningProgressed struct {
	Heard []Heard `json:"heard"`
}

// HistoryCleared takes one album out of its subject's history or, with none, all of them.
type HistoryCleared struct {
	Album string `json:"album,omitempty"`
}

// PlayerSettings are how a listener hears one album.
type PlayerSettings struct {
	SpeedPercent     int `json:"speed_percent" required:"false" minimum:"50" maximum:"300" doc:"100 by default"`
	SkipIntroSeconds int `json:"skip_intro_seconds" required:"false" minimum:"0" maximum:"600"`
	SkipOutroSeconds int `json:"skip_outro_seconds" required:"false" minimum:"0" maximum:"600"`
}

// PlayerSet replaces its subject's settings for an album.
type PlayerSet struct {
	Album    string         `json:"album"`
	Settings PlayerSettings `json:"settings"`
}

// QueueChange is any event that may change its subject's queue.
type QueueChange interface{ queueChange() }

// TrackQueued puts a track in its subject's queue, or moves it: in front of another or, with none, at the end.
type TrackQueued struct {
	Track  string `json:"track"`
	Before string `json:"before,omitempty"`
}

// TrackUnqueued takes one track out of its subject's queue or, with none, all of them.
type TrackUnqueued struct {
	Track string `json:"track,omitempty"`
}

// AlbumSubscribed has its subject, a user, hear of an album's new tracks.
type AlbumSubscribed struct {
	Album string `json:"album"`
	Day   string `json:"day"`
}

// AlbumUnsubscribed ends a subscription.
type AlbumUnsubscribed struct {
	Album string `json:"album"`
}

// NewTracksSeen takes the marks off the tracks that are new to its subject in an album.
type NewTracksSeen struct {
	Album string `json:"album"`
}

func (ListeningProgressed) queueChange() {}
func (TrackQueued) queueChange()         {}
func (TrackUnqueued) queueChange()       {}
func (PersonErased) queueChange()        {}

func init() {
	define[ListeningProgressed]("listening.progressed")
	define[HistoryCleared]("history.cleared")
	define[PlayerSet]("player.set")
	define[TrackQueued]("track.queued")
	define[TrackUnqueued]("track.unqueued")
	define[AlbumSubscribed]("album.subscribed")
	define[AlbumUnsubscribed]("album.unsubscribed")
	define[NewTracksSeen]("new_tracks.seen")
}
