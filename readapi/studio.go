package readapi

import (
	"time"

	"storyhall/events"
	"storyhall/internal/access"
	"storyhall/internal/album"
	"storyhall/internal/markdown"
	"storyhall/internal/terms"
	"storyhall/projections/catalog"
)

// StudioAlbum is an album as its staff see it: with its latest edit, whether or not that has passed review.
type StudioAlbum struct {
	ID string `json:"id"`
	events.AlbumDetails
	CoverURL    string       `json:"cover_url,omitempty"`
	Status      album.Status `json:"status"`
	Reason      string       `json:"reason,omitempty" doc:"Why it was rejected or removed"`
	Edit        album.Edit   `json:"edit,omitzero"`
	TrackCount  int          `json:"track_count" doc:"Released or not"`
	PublishedAt time.Time    `json:"published_at,omitzero"`
	Owner       Person       `json:"owner"`
	Editors     []Person     `json:"editors"`
	Terms       *terms.Terms `json:"terms,omitempty" doc:"For its owner alone"`
	NoPreview   int          `json:"tracks_without_preview" doc:"How many tracks get no free seconds, because their audio can't be clipped"`
}

func init() { DownloadList("albums", StudioAlbums) }

func (q *Query) studioAlbum(id string) (StudioAlbum, bool) {
	a, found := catalog.Albums.Find(q, id)
	a = a.Latest()
	out := StudioAlbum{
		ID: id, AlbumDetails: a.AlbumDetails, CoverURL: CoverURL(a.Cover, album.SmallCover), Status: a.Status, Reason: a.Reason,
		Edit: a.Proposed.Standing(), TrackCount: a.AllTracks, PublishedAt: a.PublishedAt, Owner: PersonOf(q.Reader, a.Owner),
		Editors: []Person{}, NoPreview: a.WithoutPreview(),
	}
	for _, editor := range a.Editors {
		out.Editors = append(out.Editors, PersonOf(q.Reader, editor))
	}
	if q.Actor.Owns(a.Owner) {
		out.Terms = &a.Terms
	}
	return out, found
}

// StudioAlbums lists the albums that the caller owns or edits, newest first.
func StudioAlbums(q *Query, in Paging) (List[StudioAlbum], error) {
	return list(q, catalog.Studio, q.Actor.ID, Descending, in, q.studioAlbum), nil
}

// editedAlbum returns an album that the caller works on.
func editedAlbum(q *Query, id string) (album.Album, error) {
	a, found := catalog.Albums.Find(q, id)
	switch {
	case !found:
		return a, album.ErrNoSuchAlbum
	case !a.EditedBy(q.Actor):
		return a, access.ErrForbidden.Withf("That album is not yours.")
	}
	return a, nil
}

// StudioAlbumByID returns an album that the caller works on.
func StudioAlbumByID(q *Query, in ByID) (StudioAlbum, error) {
	if _, err := editedAlbum(q, in.ID); err != nil {
		return StudioAlbum{}, err
	}
	a, _ := q.studioAlbum(in.ID)
	return a, nil
}

// StudioTrack is a track as its album's staff see it: with its latest edit, whether or not that has passed review.
type StudioTrack struct {
	ID         string       `json:"id"`
	AlbumID    string       `json:"album_id"`
	Number     int          `json:"number"`
	Title      string       `json:"title"`
	DurationMS int64        `json:"duration_ms"`
	Season     int          `json:"season,omitempty"`
	Episode    int          `json:"episode,omitempty"`
	Free       bool         `json:"free"`
	ReleaseAt  time.Time    `json:"release_at,omitzero"`
	Status     album.Status `json:"status"`
	Reason     string       `json:"reason,omitempty" doc:"Why it was rejected"`
	Edit       album.Edit   `json:"edit,omitzero"`
	Clippable  bool         `json:"clippable" doc:"Whether a preview can be cut from its audio"`
}

func studioTrackOf(id string, t album.Track) StudioTrack {
	return StudioTrack{
		id, t.Album, t.Number, t.Title, t.Audio.DurationMS, t.Season, t.Episode, t.Free, t.ReleaseAt,
		t.Status, t.Reason, t.Proposed.Standing(), t.Clippable(),
	}
}

// StudioTracks lists all of an album's tracks in order.
func StudioTracks(q *Query, in TrackFilter) (List[StudioTrack], error) {
	if _, err := editedAlbum(q, in.ID); err != nil {
		return List[StudioTrack]{}, err
	}
	order, page := in.page()
	return list(q, catalog.AllTracks, in.ID, order, page, func(id string) (StudioTrack, bool) {
		t, found := catalog.Tracks.Find(q, id)
		return studioTrackOf(id, t.Latest()), found
	}), nil
}

// StudioTrackDetails is all of a StudioTrack.
type StudioTrackDetails struct {
	StudioTrack
	Notes         string           `json:"notes"`
	Chapters      []events.Chapter `json:"chapters"`
	CoverURL      string           `json:"cover_url,omitempty"`
	HasTranscript bool             `json:"has_transcript"`
}

// StudioTrackByID returns a track of an album that the caller works on.
func StudioTrackByID(q *Query, in ByID) (StudioTrackDetails, error) {
	t, found := catalog.Tracks.Find(q, in.ID)
	if !found {
		return StudioTrackDetails{}, album.ErrNoSuchTrack
	}
	_, err := editedAlbum(q, t.Album)
	t = t.Latest()
	return StudioTrackDetails{
		studioTrackOf(in.ID, t), t.Notes, append([]events.Chapter{}, t.Chapters...), CoverURL(t.Cover, album.SmallCover), t.Transcript != "",
	}, err
}

// MarkdownDraft is Markdown that is being written.
type MarkdownDraft struct {
	Body struct {
		Text string `json:"text" maxLength:"20000"`
	}
}

// Rendered is Markdown as listeners will see it.
type Rendered struct {
	HTML string `json:"html"`
}

func previewMarkdown(_ *Query, in MarkdownDraft) (Rendered, error) {
	return Rendered{markdown.HTML(in.Body.Text)}, nil
}
