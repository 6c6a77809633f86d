package readapi

import (
	"cmp"
	"net/http"
	"strconv"
	"strings"
	"time"

	"storyhall/events"
	"storyhall/internal/album"
	"storyhall/internal/markdown"
	"storyhall/internal/problem"
	"storyhall/internal/store"
	"storyhall/internal/terms"
	"storyhall/projections"
	"storyhall/projections/catalog"
)

// ErrPurchaseRequired says that nothing of a track may be heard.
var ErrPurchaseRequired = problem.New(http.StatusPaymentRequired, "purchase_required", "Buy this to hear it.")

// linkSlack is how long a link to audio outlives one unbroken playing of it.
const linkSlack = time.Hour

// Track is a track in a list.
type Track struct {
	ID          string    `json:"id"`
	Number      int       `json:"number" doc:"Its place in the album, from 1. There is a gap where a track is not released"`
	Title       string    `json:"title"`
	DurationMS  int64     `json:"duration_ms"`
	Season      int       `json:"season,omitempty"`
	Episode     int       `json:"episode,omitempty"`
	PublishedAt time.Time `json:"published_at,omitzero"`
	Locked      bool      `json:"locked" doc:"Whether the caller may not hear all of it"`
	PreviewMS   int64     `json:"preview_ms,omitempty" doc:"How much of a locked track the caller may hear"`
}

func trackOf(id string, t album.Track, a album.Album, s terms.Standing) Track {
	out := Track{id, t.Number, t.Title, t.Audio.DurationMS, t.Season, t.Episode, t.Date(), !a.Plays(id, t, s), 0}
	if preview, exists := a.Preview(t); exists && out.Locked {
		out.PreviewMS = preview.DurationMS
	}
	return out
}

// neighbour returns the id of the album's released track after this one or before it, if there is one.
func (t Track) neighbour(q *Query, album string, order Order) string {
	members := catalog.TrackList.Range(q, album, store.Range{After: store.Rank(t.Number, t.ID), Descending: bool(order), Limit: 1})
	if len(members) == 0 {
		return ""
	}
	return store.ID(members[0])
}

// TrackFilter chooses a page of an album's tracks.
type TrackFilter struct {
	ByID
	Paging
	From   int  `query:"from" minimum:"1" maximum:"100000" doc:"The number to start at"`
	Newest bool `query:"newest" doc:"List from the last track to the first"`
}

// page returns the order and the page of a set of tracks that the filter asks for.
func (f TrackFilter) page() (Order, Paging) {
	if f.Cursor == "" && f.From > 0 {
		if f.Newest {
			f.From++
		}
		f.Cursor = store.Rank(f.From, "")
	}
	return Order(f.Newest), f.Paging
}

// Tracks lists an album's released tracks in order.
func (c Catalog) Tracks(q *Query, in TrackFilter) (List[Track], error) {
	a, err := c.Album(q, in.ByID)
	if err != nil {
		return List[Track]{}, err
	}
	var page trackPage
	if order, paging := in.page(); order == Ascending && paging.Cursor == "" {
		page, err = firstTracks.Get(q.Reader, in.ID+" "+strconv.Itoa(paging.Limit))
	} else {
		page = readTracks(q.Reader, in.ID, order, paging)
	}
	standing, out := a.Value.Standing(q), List[Track]{make([]Track, len(page.Items)), page.NextCursor}
	for i := range page.Items {
		out.Items[i] = trackOf(page.Items[i].id, page.Items[i].track, a.Value.view, standing)
	}
	return out, err
}

// trackPage is a page of tracks, without their long parts, before anything that depends on who asks.
type trackPage List[listedTrack]

type listedTrack struct {
	id    string
	track album.Track
}

// Size is about how much memory the page takes.
func (p trackPage) Size() int { return 1024 * len(p.Items) }

// firstTracks holds the page that opens each album, by the album's id and the page's limit.
var firstTracks = projections.NewCache(func(r *projections.Reader, key string) (trackPage, error) {
	id, digits, _ := strings.Cut(key, " ")
	limit, err := strconv.Atoi(digits)
	return readTracks(r, id, Ascending, Paging{Limit: limit}), err
})

func readTracks(r *projections.Reader, id string, order Order, paging Paging) trackPage {
	return trackPage(list(r, catalog.TrackList, id, order, paging, func(id string) (listedTrack, bool) {
		t, found := catalog.Tracks.Find(r, id)
		t.Notes, t.Chapters, t.Proposed = "", nil, nil
		return listedTrack{id, t}, found
	}))
}

// TrackDetails is all that a listener may know of a track.
type TrackDetails struct {
	Track
	AlbumID       string           `json:"album_id"`
	AlbumTitle    string           `json:"album_title"`
	Author        string           `json:"author"`
	Notes         string           `json:"notes" doc:"Markdown"`
	NotesHTML     string           `json:"notes_html" doc:"The notes, rendered and sanitised"`
	Chapters      []events.Chapter `json:"chapters"`
	CoverURL      string           `json:"cover_url,omitempty" doc:"Its own, or else the album's"`
	TranscriptURL string           `json:"transcript_url,omitempty" doc:"Signed WebVTT. A locked track has none"`
	PreviousID    string           `json:"previous_id,omitempty"`
	NextID        string           `json:"next_id,omitempty"`
}

// VisibleTrack returns a track that the caller may know of, with its album and how the caller stands to that.
func VisibleTrack(q *Query, id string) (t album.Track, a album.Album, s terms.Standing, err error) {
	t = catalog.Tracks.Get(q, id)
	a, found := catalog.Albums.Find(q, t.Album)
	if s = Standing(q, t.Album, a); !found || !a.ShowsTrack(t, s) {
		err = album.ErrNoSuchTrack
	}
	return t, a, s, err
}

// Track returns a track that the caller may know of.
func (c Catalog) Track(q *Query, in ByID) (TrackDetails, error) {
	t, a, standing, err := VisibleTrack(q, in.ID)
	if err != nil {
		return TrackDetails{}, err
	}
	return c.details(q, in.ID, t, a, standing)
}

func (c Catalog) details(q *Query, id string, t album.Track, a album.Album, s terms.Standing) (out TrackDetails, err error) {
	listed := trackOf(id, t, a, s)
	out = TrackDetails{
		Track: listed, AlbumID: t.Album, AlbumTitle: a.Title, Author: a.Author,
		Notes: t.Notes, NotesHTML: markdown.HTML(t.Notes), Chapters: append([]events.Chapter{}, t.Chapters...),
		CoverURL:   CoverURL(cmp.Or(t.Cover, a.Cover), album.SmallCover),
		PreviousID: listed.neighbour(q, t.Album, Descending), NextID: listed.neighbour(q, t.Album, Ascending),
	}
	if t.Transcript != "" && !out.Locked {
		out.TranscriptURL, err = c.Media.URL(q.Context(), t.Transcript, linkExpiry(q, t.Audio))
	}
	return out, err
}

// Playback is where to hear a track.
type Playback struct {
	URL       string    `json:"url" doc:"Signed; it may be relative to the site. It takes byte ranges"`
	Preview   bool      `json:"preview" doc:"Whether it is only the track's free start"`
	ExpiresAt time.Time `json:"expires_at"`
}

// Playback returns a link to as much of a track as the caller may hear.
func (c Catalog) Playback(q *Query, in ByID) (Playback, error) {
	t, a, standing, err := VisibleTrack(q, in.ID)
	if err != nil {
		return Playback{}, err
	}
	if a.Plays(in.ID, t, standing) {
		return c.link(q, t.Audio, false)
	}
	if preview, exists := a.Preview(t); exists {
		return c.link(q, preview, true)
	}
	return Playback{}, ErrPurchaseRequired
}

func (c Catalog) link(q *Query, audio events.Audio, preview bool) (link Playback, err error) {
	if link = (Playback{audio.URL, preview, linkExpiry(q, audio)}); audio.Key != "" {
		link.URL, err = c.Media.URL(q.Context(), audio.Key, link.ExpiresAt)
	}
	return link, err
}

func linkExpiry(q *Query, audio events.Audio) time.Time {
	return q.Now.Add(time.Duration(audio.DurationMS)*time.Millisecond + linkSlack).UTC().Truncate(time.Second)
}
