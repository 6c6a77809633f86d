package readapi

import (
	"time"

	"storyhall/events"
	"storyhall/internal/access"
	"storyhall/internal/album"
	"storyhall/internal/media"
	"storyhall/internal/terms"
	"storyhall/projections"
	"storyhall/projections/catalog"
	"storyhall/projections/listening"
)

// Catalog answers about albums and tracks.
type Catalog struct {
	Known *projections.Bloom // of albums
	Media media.Store
}

// Routes serves the area's queries.
func (c Catalog) Routes(api *API) {
	Get(api, "GET /albums", "List albums, newest first", access.Anyone, Albums)
	Get(api, "GET /albums/{id}", "An album", access.Anyone, c.Album)
	Get(api, "GET /albums/{id}/tracks", "An album's tracks", access.Anyone, c.Tracks)
	Get(api, "GET /tracks/{id}/playback", "Where to hear a track", access.Anyone, c.Playback)
}

// Album is an album as its page shows it.
type Album struct {
	ID string `json:"id"`
	events.AlbumDetails
	terms.Terms
	Status      album.Status    `json:"status"`
	Reason      string          `json:"reason,omitempty" doc:"Why it was rejected or removed"`
	TrackCount  int             `json:"track_count"`
	CoverURL    string          `json:"cover_url,omitempty"`
	PublishedAt time.Time       `json:"published_at,omitzero"`
	Creator     Person          `json:"creator"`
	Statistics  listening.Stats `json:"statistics"`

	view album.Album
}

var albums = projections.NewCache(func(r *projections.Reader, id string) (*Encoded[Album], error) {
	a, found := catalog.Albums.Find(r, id)
	if !found {
		return nil, album.ErrNoSuchAlbum
	}
	return Encode(Album{
		ID: id, AlbumDetails: a.AlbumDetails, Terms: a.Terms, Status: a.Status, Reason: a.Reason, TrackCount: a.Tracks,
		PublishedAt: a.PublishedAt, Creator: PersonOf(r, a.Owner), Statistics: listening.AlbumStats.Get(r, id), view: a,
	}, a.Listed())
})

// Album returns an album that the caller may see.
func (c Catalog) Album(q *Query, in ByID) (*Encoded[Album], error) {
	if !c.Known.Admits(q.Reader, in.ID) {
		return nil, album.ErrNoSuchAlbum
	}
	return visibleAlbum(q, in.ID)
}

func visibleAlbum(q *Query, id string) (*Encoded[Album], error) {
	a, err := albums.Get(q.Reader, id)
	if err == nil && !a.Value.view.Listed() && !a.Value.view.Shows(Standing(q, id, a.Value.view)) {
		return nil, album.ErrNoSuchAlbum
	}
	return a, err
}

// AlbumItem returns an album for a list, unless the caller may not see it.
func (q *Query) AlbumItem(id string) (Album, bool) {
	a, err := visibleAlbum(q, id)
	if err != nil {
		if err != album.ErrNoSuchAlbum { //nolint:errorlint // it is never wrapped
			q.Fail(err)
		}
		return Album{}, false
	}
	return a.Value, true
}

// Standing returns how the caller stands to the album.
func (a Album) Standing(q *Query) terms.Standing { return Standing(q, a.ID, a.view) }

// AlbumFilter chooses albums to list.
type AlbumFilter struct {
	Paging
	Creator string `query:"creator" maxLength:"32" doc:"A user's id"`
}

// Albums lists the albums that anyone may see.
func Albums(q *Query, in AlbumFilter) (List[Album], error) {
	return list(q, catalog.Listed, in.Creator, Descending, in.Paging, q.AlbumItem), nil
}
