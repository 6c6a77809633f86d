package readapi

import (
	"storyhall/internal/access"
	"storyhall/internal/album"
	"storyhall/internal/progress"
	"storyhall/internal/signals"
)

// Listening answers about what a listener hears. It lays the reports that wait on this node over the views.
type Listening struct {
	Catalog Catalog
	Signals *signals.Buffer[string, progress.Signal] // by user
}

// What listeners comment on, rate and mark.
var (
	AlbumTarget = RegisterTarget(TargetKind{Name: "album", Owner: func(q *Query, id string) (string, error) {
		a, err := visibleAlbum(q, id)
		if err != nil {
			return "", err
		}
		return a.Value.Creator.ID, nil
	}})
	TrackTarget = RegisterTarget(TargetKind{Name: "track", Owner: func(q *Query, id string) (string, error) {
		_, a, _, err := VisibleTrack(q, id)
		return a.Owner, err
	}})
)

// Routes serves the area's queries, and its signal.
func (l Listening) Routes(api *API) {
	Get(api, "PUT /me/progress/{track_id}", "Report my place in a track", access.Listener, l.Report)
	Get(api, "GET /me/progress/{track_id}", "My place in a track", access.Listener, l.Progress)
	Get(api, "GET /me/progress", "My places in some tracks", access.Listener, l.Progresses)
	Get(api, "GET /me/history", "The last track that I heard of each album, the latest first", access.Listener, l.History)
	Get(api, "GET /me/continue", "Where to go on in each album that I have not finished", access.Listener, l.Continue)
	Get(api, "GET /me/queue", "My queue", access.Listener, l.Queue)
	Get(api, "GET /me/subscriptions", "My subscriptions, the latest first", access.Listener, l.Subscriptions)
	Get(api, "GET /me/favourites/albums", "My favourite albums", access.Listener, FavouriteAlbums)
	Get(api, "GET /me/favourites/tracks", "My favourite tracks", access.Listener, l.FavouriteTracks)
	Get(api, "GET /albums/{id}/listening", "How I stand with an album", access.Listener, l.InAlbum)
	Get(api, "GET /tracks/{id}/player", "What a player needs around a track", access.Anyone, l.Player)
	Get(api, "GET /tracks/{id}/cues", "The lines of a track's transcript", access.Anyone, l.Cues)
	Get(api, "GET /albums/{id}/statistics", "An album's figures by day, for its staff", access.Listener, AlbumStatistics)
	Get(api, "GET /albums/{id}/statistics/tracks", "An album's most played tracks, for its staff", access.Listener, MostPlayed)
	Get(api, "GET /tracks/{id}/statistics", "A track's figures by day, for its album's staff", access.Listener, TrackStatistics)

	AlbumTarget.ServeReactions(api)
	AlbumTarget.ServeComments(api)
	TrackTarget.ServeReactions(api)
}

func init() {
	var saved Listening
	DownloadList("progress", allProgress)
	DownloadList("history", saved.History)
	DownloadList("subscriptions", saved.Subscriptions)
	Download("queue", func(q *Query) (any, error) { return saved.Queue(q, None{}) })
}

// waiting returns the caller's reports that are not yet in the views. Read it before them, as it is let go after they have it.
func (l Listening) waiting(q *Query) (s progress.Signal) {
	if l.Signals != nil {
		s, _ = l.Signals.Get(q.Actor.ID)
	}
	return s
}

// AlbumLabel is as much of an album as stands beside one of its tracks.
type AlbumLabel struct {
	ID       string `json:"id"`
	Title    string `json:"title"`
	Author   string `json:"author"`
	CoverURL string `json:"cover_url,omitempty"`
}

// Playable is a track outside its album's list, with the caller's place in it.
type Playable struct {
	Track
	Album    AlbumLabel `json:"album"`
	Progress Progress   `json:"progress"`
}

// wholeTrack returns a track that the caller may hear all of.
func wholeTrack(q *Query, id string) (album.Track, error) {
	t, a, standing, err := VisibleTrack(q, id)
	if err == nil && !a.Plays(id, t, standing) {
		err = ErrPurchaseRequired
	}
	return t, err
}

// playable returns a track for a list, unless the caller may not know of it.
func playable(q *Query, waiting progress.Signal, id string) (Playable, bool) {
	t, a, standing, err := VisibleTrack(q, id)
	if err != nil {
		return Playable{}, false
	}
	label := AlbumLabel{t.Album, a.Title, a.Author, CoverURL(a.Cover, album.SmallCover)}
	return Playable{trackOf(id, t, a, standing), label, progressIn(q, waiting, id)}, true
}
