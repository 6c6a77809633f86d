package readapi

import (
	"cmp"
	"time"

	"storyhall/events"
	"storyhall/internal/access"
	"storyhall/internal/docket"
	"storyhall/internal/media"
	"storyhall/internal/store"
	"storyhall/projections/catalog"
	"storyhall/projections/review"
)

// evidenceLifetime lets a moderator hear a long track to its end.
const evidenceLifetime = 12 * time.Hour

// Reviews answers the moderators' queries.
type Reviews struct{ Media media.Store }

// Routes serves the area's queries.
func (rs Reviews) Routes(api *API) {
	Get(api, "GET /admin/reviews", "List the cases that wait for a moderator", access.Moderator, rs.Queue)
	Get(api, "GET /admin/reviews/albums", "List the albums that have cases in the queue", access.Moderator, WaitingAlbums)
	Get(api, "GET /admin/trusted", "List the users whose content skips the moderators", access.Moderator, TrustedUsers)
	Get(api, "GET /admin/word-list", "The word list", access.Moderator, ListedWords)
}

// ReviewCase is an item that waits for a moderator, as it was submitted.
type ReviewCase struct {
	ID          string        `json:"id"`
	Kind        string        `json:"kind"`
	Item        string        `json:"item_id"`
	Author      Person        `json:"author"`
	Album       *WaitingAlbum `json:"album,omitempty"`
	OpenedAt    time.Time     `json:"opened_at"`
	Cause       string        `json:"cause" enum:"routine,doubted,unjudged,reported"`
	Detail      string        `json:"detail,omitempty" doc:"What the provider said, or the reason of a report"`
	Texts       []string      `json:"texts,omitempty"`
	Images      []string      `json:"image_urls,omitempty"`
	Audio       []Recording   `json:"audio,omitempty"`
	Transcripts []string      `json:"transcript_urls,omitempty"`
}

// Recording is audio for a moderator to hear.
type Recording struct {
	URL        string `json:"url"`
	DurationMS int64  `json:"duration_ms"`
}

// WaitingAlbum is an album that has cases in the queue.
type WaitingAlbum struct {
	ID      string `json:"id"`
	Title   string `json:"title"`
	Waiting int    `json:"waiting"`
}

// QueuePart asks for a page of the queue.
type QueuePart struct {
	Album string `query:"album" maxLength:"64" doc:"Only the cases of this album"`
	Paging
}

// ReviewQueue is a page of the queue.
type ReviewQueue struct {
	List[ReviewCase]
	Total   int    `json:"total"`
	Through uint64 `json:"through" doc:"The place of the last case in the queue, for a verdict on a whole album"`
}

// Queue lists the cases that wait for a moderator, oldest first.
func (rs Reviews) Queue(q *Query, in QueuePart) (ReviewQueue, error) {
	owner := cmp.Or(in.Album, docket.Whole)
	// The end is read first, so that it covers nothing that comes while the page is read.
	var queue ReviewQueue
	for _, last := range review.Docket.Queue.Range(q, owner, store.Range{Descending: true, Limit: 1}) {
		queue.Through = review.Docket.Cases.Get(q, store.ID(last)).Place
	}
	queue.Total = review.Docket.Waiting.Get(q, owner)
	queue.List = list(q, review.Docket.Queue, owner, Ascending, in.Paging, func(id string) (ReviewCase, bool) {
		c, open := review.Docket.Cases.Find(q, id)
		return rs.show(q, c), open
	})
	return queue, nil
}

func (rs Reviews) show(q *Query, c docket.Case) ReviewCase {
	link := func(key string) string {
		if public := media.PublicURL(key); public != "" {
			return public
		}
		url, err := rs.Media.URL(q.Context(), key, q.Now.Add(evidenceLifetime))
		if err != nil {
			q.Fail(err)
		}
		return url
	}
	evidence := c.Evidence.Open(q)
	shown := ReviewCase{
		ID: c.Case, Kind: c.Kind, Item: c.Item, Author: PersonOf(q.Reader, c.Author), OpenedAt: c.OpenedAt,
		Cause: c.Queued.Cause, Detail: c.Queued.Detail, Texts: evidence.Texts,
	}
	if c.Album != "" {
		shown.Album = new(waitingAlbum(q, c.Album))
	}
	for _, key := range evidence.Images {
		shown.Images = append(shown.Images, link(key))
	}
	for _, key := range evidence.Transcripts {
		shown.Transcripts = append(shown.Transcripts, link(key))
	}
	for _, audio := range evidence.Audio {
		if audio.URL == "" {
			audio.URL = link(audio.Key)
		}
		shown.Audio = append(shown.Audio, Recording{audio.URL, audio.DurationMS})
	}
	return shown
}

func waitingAlbum(q *Query, id string) WaitingAlbum {
	return WaitingAlbum{id, catalog.Albums.Get(q, id).Title, review.Docket.Waiting.Get(q, id)}
}

// WaitingAlbums lists the albums that have cases in the queue, oldest first.
func WaitingAlbums(q *Query, p Paging) (List[WaitingAlbum], error) {
	return list(q, review.Docket.Albums, docket.Whole, Ascending, p, func(id string) (WaitingAlbum, bool) { return waitingAlbum(q, id), true }), nil
}

// TrustedUsers lists the users whose content skips the moderators, newest account first.
func TrustedUsers(q *Query, p Paging) (List[Person], error) {
	return list(q, review.Trusted, events.Site, Descending, p, func(id string) (Person, bool) { return PersonOf(q.Reader, id), true }), nil
}

// WordList is the words that no public text may hold.
type WordList struct {
	Words []string `json:"words"`
}

// ListedWords returns the word list.
func ListedWords(q *Query, _ None) (WordList, error) {
	return WordList{append([]string{}, review.Words.Get(q, events.Site).Words...)}, nil
}
