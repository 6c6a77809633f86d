package readapi

import (
	"time"

	"storyhall/events"
	"storyhall/internal/access"
	"storyhall/internal/album"
	"storyhall/internal/markdown"
	"storyhall/internal/media"
	"storyhall/internal/problem"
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
	Get(api, "GET /categories", "All categories, with their tag groups", access.Anyone, Categories)
	Stream(api, "GET /covers/{id}/{file}", "A cover", access.Anyone, "image/jpeg", c.cover)
	Get(api, "GET /tracks/{id}", "A track, with its notes and chapters", access.Anyone, c.Track)
	Get(api, "GET /tracks/{id}/playback", "Where to hear a track", access.Anyone, c.Playback)

	Get(api, "GET /studio/albums", "The albums that I own or edit", access.Listener, StudioAlbums)
	Get(api, "GET /studio/albums/{id}", "An album, as its staff see it", access.Listener, StudioAlbumByID)
	Get(api, "GET /studio/albums/{id}/tracks", "All of an album's tracks, as its staff see them", access.Listener, StudioTracks)
	Get(api, "GET /studio/tracks/{id}", "A track, as its album's staff see it", access.Listener, StudioTrackByID)
	Get(api, "POST /markdown", "Preview Markdown", access.Listener, previewMarkdown)
	Get(api, "GET /me/creator-application", "My application to be a creator", access.Listener, MyApplication)
	Get(api, "GET /creator-applications", "The applications that wait, oldest first", access.Moderator, Applications)
}

// Album is an album as its page shows it.
type Album struct {
	ID string `json:"id"`
	events.AlbumDetails
	terms.Terms
	IntroHTML   string          `json:"intro_html" doc:"The introduction, rendered and sanitised"`
	Categories  []Label         `json:"categories" doc:"Its category, after those above it"`
	TagLabels   []events.Tag    `json:"tags"`
	Status      album.Status    `json:"status"`
	TrackCount  int             `json:"track_count"`
	CoverURL    string          `json:"cover_url,omitempty" doc:"480 pixels square"`
	PublishedAt time.Time       `json:"published_at,omitzero"`
	Creator     Person          `json:"creator"`
	Statistics  listening.Stats `json:"statistics"`
	Reason      string          `json:"reason,omitempty" doc:"Why it was rejected or removed"`

	view album.Album
}

var albums = projections.NewCache(func(r *projections.Reader, id string) (*Encoded[Album], error) {
	a, found := catalog.Albums.Find(r, id)
	if !found {
		return nil, album.ErrNoSuchAlbum
	}
	return Encode(albumOf(r, id, a), a.Listed())
})

func albumOf(r *projections.Reader, id string, a album.Album) Album {
	path := catalog.Categories.Path(r, a.Category)
	out := Album{
		ID: id, AlbumDetails: a.AlbumDetails, Terms: a.Terms, IntroHTML: markdown.HTML(a.Intro), Status: a.Status, TrackCount: a.Tracks,
		Categories: make([]Label, len(path)), TagLabels: append([]events.Tag{}, path.Tags(a.Tags)...),
		CoverURL: CoverURL(a.Cover, album.SmallCover), PublishedAt: a.PublishedAt, Creator: PersonOf(r, a.Owner),
		Statistics: listening.AlbumStats.Get(r, id), view: a,
	}
	for i, c := range path {
		out.Categories[i] = Label{c.ID, c.Name}
	}
	if a.PublishedAt.IsZero() || a.Status == album.Removed { // only staff see it then
		out.Reason = a.Reason
	}
	return out
}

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

// Listed reports whether anyone may find, see and buy the album.
func (a Album) Listed() bool { return a.view.Listed() }

// EditedBy reports whether the actor works on the album.
func (a Album) EditedBy(actor access.Actor) bool { return a.view.EditedBy(actor) }

// AlbumFilter chooses albums to list.
type AlbumFilter struct {
	Paging
	Creator  string `query:"creator" maxLength:"32" doc:"A user's id"`
	Category string `query:"category" maxLength:"64" doc:"An id. Albums in the categories below it count too"`
	Tag      string `query:"tag" maxLength:"64" doc:"An id. It needs a category"`
}

// Albums lists the albums that anyone may see.
func Albums(q *Query, in AlbumFilter) (List[Album], error) {
	switch {
	case in.Category == "" && in.Tag == "":
		return list(q, catalog.Listed, in.Creator, Descending, in.Paging, q.AlbumItem), nil
	case in.Category == "" || in.Creator != "":
		return List[Album]{}, problem.ErrInvalid.Withf("Ask for a creator, a category, or a category and a tag.")
	}
	return list(q, catalog.Shelved, catalog.Shelf(in.Category, in.Tag), Descending, in.Paging, q.AlbumItem), nil
}
