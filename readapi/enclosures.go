package readapi

import (
	"cmp"
	"net/http"
	"strings"
	"time"

	"storyhall/events"
	"storyhall/internal/access"
	"storyhall/internal/album"
	"storyhall/internal/httpapi"
	"storyhall/internal/podcast"
	"storyhall/internal/store"
	"storyhall/internal/tally"
	"storyhall/projections/catalog"
	"storyhall/projections/feeds"
)

// EpisodeFile names a track's audio or transcript.
type EpisodeFile struct {
	File string `path:"file" maxLength:"64" doc:"The track's id, and the audio's extension or .vtt"`
}

// episode sends an app on to a signed link. The extension does not choose the audio, so an address outlives a replacement.
func (p Podcasts) episode(w http.ResponseWriter, q *Query, in EpisodeFile) error {
	id, extension, _ := strings.Cut(in.File, ".")
	t, a, standing, err := VisibleTrack(q, id)
	file := t.Audio
	if extension == "vtt" {
		file = events.Audio{Key: t.Transcript}
	}
	switch {
	case err != nil || t.Status != album.Published || file == events.Audio{}:
		return album.ErrNoSuchTrack
	case !a.Plays(id, t, standing):
		return ErrPurchaseRequired
	}
	link, err := p.link(q, file, false)
	day := q.Site().Day(q.Now)
	if err = q.Outcome(err); err != nil {
		return err
	}
	if extension != "vtt" && podcast.IsDownload(q.HTTP, file.Bytes) {
		mark := q.Signer("download").Digest(day + id + cmp.Or(q.Actor.ID, device(q.HTTP)))
		p.Hits.Update(mark, false, func(tally.Hit) tally.Hit { return tally.Hit{Day: day, Album: t.Album, Track: id, Mark: mark} })
	}
	http.Redirect(w, q.HTTP, link.URL, http.StatusFound)
	return nil
}

// device tells strangers apart by address and app. A phone changes the second half of its IPv6 address at will.
func device(r *http.Request) string {
	address := httpapi.Address(r)
	network, _ := address.Prefix(min(64, address.BitLen())) // an invalid address gives an invalid prefix, which will do
	return network.String() + " " + r.UserAgent()
}

const (
	downloadDays   = 30
	downloadTracks = 10
)

// Podcast is an album's feed, as its staff see it.
type Podcast struct {
	events.Podcast
	Email     string           `json:"email,omitempty"`
	URL       string           `json:"url" doc:"It answers once the album is published"`
	MovedTo   string           `json:"moved_to,omitempty"`
	Downloads int              `json:"downloads"`
	Days      []DayDownloads   `json:"days" doc:"The last 30, oldest first"`
	Tracks    []TrackDownloads `json:"tracks" doc:"The 10 with the most downloads"`
}

// DayDownloads is an album's downloads on one day.
type DayDownloads struct {
	Day       string `json:"day"`
	Downloads int    `json:"downloads"`
}

// TrackDownloads is all of one track's downloads.
type TrackDownloads struct {
	ID        string `json:"id"`
	Title     string `json:"title"`
	Downloads int    `json:"downloads"`
}

// PublicFeedURL returns the address of an album's podcast feed.
func PublicFeedURL(q *Query, id string) string { return feedSite{origin: q.Origin()}.albumFeed(id) }

// PodcastOf returns an album's feed to those who work on it.
func PodcastOf(q *Query, in ByID) (Podcast, error) {
	a, found := catalog.Albums.Find(q, in.ID)
	if !found {
		return Podcast{}, album.ErrNoSuchAlbum
	} else if !a.EditedBy(q.Actor) {
		return Podcast{}, access.ErrForbidden
	}
	settings := feeds.Podcasts.Get(q, in.ID)
	out := Podcast{
		Podcast: settings.Podcast, Email: settings.Email.Open(q), URL: PublicFeedURL(q, in.ID), MovedTo: a.Latest().MovedTo,
		Downloads: feeds.Downloads.Get(q, in.ID), Tracks: []TrackDownloads{},
	}
	for ago, today := downloadDays-1, q.Now.In(q.Site().Zone()); ago >= 0; ago-- {
		day := today.AddDate(0, 0, -ago).Format(time.DateOnly)
		out.Days = append(out.Days, DayDownloads{day, feeds.Downloads.Get(q, in.ID+"/"+day)})
	}
	for _, member := range feeds.MostDownloaded.Range(q, in.ID, store.Range{Descending: true, Limit: downloadTracks}) {
		if t, found := catalog.Tracks.Find(q, store.ID(member)); found {
			out.Tracks = append(out.Tracks, TrackDownloads{store.ID(member), t.Title, feeds.Downloads.Get(q, store.ID(member))})
		}
	}
	return out, nil
}
