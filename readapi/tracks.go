package readapi

import (
	"net/http"
	"time"

	"storyhall/internal/album"
	"storyhall/internal/problem"
	"storyhall/projections/catalog"
)

// ErrPurchaseRequired says that nothing of a track may be heard.
var ErrPurchaseRequired = problem.New(http.StatusPaymentRequired, "purchase_required", "Buy this to hear it.")

// linkSlack is how long a link to audio outlives one unbroken playing of it.
const linkSlack = time.Hour

// Track is a track in a list.
type Track struct {
	ID         string `json:"id"`
	Number     int    `json:"number"`
	Title      string `json:"title"`
	DurationMS int64  `json:"duration_ms"`
	Locked     bool   `json:"locked" doc:"Whether the caller may not hear all of it"`
}

// TrackFilter chooses a page of an album's tracks.
type TrackFilter struct {
	ByID
	Paging
}

// Tracks lists an album's tracks in order.
func (c Catalog) Tracks(q *Query, in TrackFilter) (List[Track], error) {
	a, err := c.Album(q, in.ByID)
	if err != nil {
		return List[Track]{}, err
	}
	standing := a.Value.Standing(q)
	return list(q, catalog.TrackList, in.ID, Ascending, in.Paging, func(id string) (Track, bool) {
		t, found := catalog.Tracks.Find(q, id)
		return Track{id, t.Number, t.Title, t.Audio.DurationMS, !a.Value.view.Plays(id, t, standing)}, found
	}), nil
}

// Playback is where to hear a track.
type Playback struct {
	URL       string    `json:"url" doc:"Signed; it may be relative to the site. It takes byte ranges"`
	Preview   bool      `json:"preview" doc:"Whether it is only the track's free start"`
	ExpiresAt time.Time `json:"expires_at"`
}

// Playback returns a link to as much of a track as the caller may hear.
func (c Catalog) Playback(q *Query, in ByID) (Playback, error) {
	t := catalog.Tracks.Get(q, in.ID)
	a, found := catalog.Albums.Find(q, t.Album)
	standing := Standing(q, t.Album, a)
	switch {
	case !found || !a.Shows(standing) || t.Status != album.Published && !standing.Staff:
		return Playback{}, album.ErrNoSuchTrack
	case !a.Plays(in.ID, t, standing):
		return Playback{}, ErrPurchaseRequired
	}
	expires := q.Now.Add(time.Duration(t.Audio.DurationMS)*time.Millisecond + linkSlack).UTC().Truncate(time.Second)
	url, err := c.Media.URL(q.Context(), t.Audio.Key, expires)
	return Playback{URL: url, ExpiresAt: expires}, err
}
