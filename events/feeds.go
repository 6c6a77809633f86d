package events

import "storyhall/internal/vault"

// Podcast is what podcast directories ask of an album.
type Podcast struct {
	Category string `json:"category,omitempty" maxLength:"100" doc:"One of Apple's, such as “Arts > Books”; by default the nearest to the album's own"`
	Episodic bool   `json:"episodic,omitempty" doc:"Whether apps show the newest episode first"`
	Locked   bool   `json:"locked,omitempty" doc:"Whether other hosts are asked not to import it"`
}

// PodcastConfigured replaces the settings of its subject's feed. The subject is an album.
type PodcastConfigured struct {
	Podcast
	Email vault.Sealed[string] `json:"email,omitempty"`
}

// FeedOpened gives its subject, a listener, a private feed in place of any before it.
type FeedOpened struct {
	Feed string `json:"feed"` // the feed's token is this with the site's signature, which the log never holds
}

// FeedRevoked ends the private feed of its subject, a listener.
type FeedRevoked struct{}

// Downloads is how often a track was downloaded through feeds on one day.
type Downloads struct {
	Album string `json:"album"`
	Track string `json:"track"`
	Count int    `json:"count"`
}

// DownloadsCounted adds to a day's downloads. Its subject is the tally that they were counted in.
type DownloadsCounted struct {
	Day    string      `json:"day"`
	Tracks []Downloads `json:"tracks"`
}

func init() {
	define[PodcastConfigured]("podcast.configured")
	define[FeedOpened]("feed.opened")
	define[FeedRevoked]("feed.revoked")
	define[DownloadsCounted]("downloads.counted")
}
