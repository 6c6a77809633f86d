package readapi

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"storyhall/events"
	"storyhall/internal/post"
	"storyhall/internal/store"
	"storyhall/projections"
	"storyhall/projections/community"
)

// recentEntries is how much of each author's activity is kept in memory, for all their followers.
const recentEntries = 16

var recentActivity = projections.NewCache(func(r *projections.Reader, author string) (members, error) {
	return community.Activity.Range(r, author, store.Range{Descending: true, Limit: recentEntries}), nil
})

// FeedItem is something that a followed person has published.
type FeedItem struct {
	Kind   string    `json:"kind" enum:"post,album,show"`
	ID     string    `json:"id"`
	Author Person    `json:"author"`
	Time   time.Time `json:"time"`
	Text   string    `json:"text" doc:"A post's text, or else the title"`
	Post   *Post     `json:"post,omitempty"`
	Topic  *Topic    `json:"topic,omitempty" doc:"The album or the show"`
}

// MyFeed merges the activity of those whom the caller follows. Its order and its cursor are positions in the log,
// so what arrives while one pages comes before the first page, and moves nothing.
func MyFeed(q *Query, p Paging) (List[FeedItem], error) {
	authors, err := followed.Get(q.Reader, q.Actor.ID)
	if err != nil {
		return List[FeedItem]{}, err
	}
	// The authors are read one after another, so only up to where the views had come before the first.
	limit, now := cmp.Or(p.Limit, defaultLimit), store.Rank(q.Position()+1, "")
	top := newest{before: cmp.Or(p.Cursor, now), most: limit + 1}
	older := map[string]string{} // where the rest of an author's activity starts
	for _, member := range authors {
		recent, err := recentActivity.Get(q.Reader, store.ID(member))
		if err != nil {
			return List[FeedItem]{}, err
		}
		if top.offer(recent); len(recent) == recentEntries && top.admits(recent[recentEntries-1]) {
			older[store.ID(member)] = recent[recentEntries-1]
		}
	}
	for author, last := range older {
		if top.admits(last) {
			top.offer(community.Activity.Range(q, author, store.Range{After: min(last, top.before), Descending: true, Limit: top.most}))
		}
	}
	return pageOf(top.entries, limit, q.feedItem), nil
}

// newest keeps the newest entries that come before a cursor.
type newest struct {
	before  string
	most    int
	entries []string // newest first
}

// admits reports whether an entry is not too old to be among them.
func (n *newest) admits(entry string) bool {
	return len(n.entries) < n.most || entry > n.entries[n.most-1]
}

// offer takes entries, newest first.
func (n *newest) offer(entries []string) {
	for _, entry := range entries {
		if !n.admits(entry) {
			return
		} else if entry < n.before {
			i, _ := slices.BinarySearchFunc(n.entries, entry, func(a, b string) int { return strings.Compare(b, a) })
			n.entries = slices.Insert(n.entries[:min(len(n.entries), n.most-1)], i, entry)
		}
	}
}

func (q *Query) feedItem(entry string) (FeedItem, bool) {
	kind, id, _ := strings.Cut(entry, "/")
	if kind == post.Kind {
		p, found := q.postItem(id)
		return FeedItem{Kind: kind, ID: id, Author: p.Author, Time: p.WrittenAt, Text: p.Text, Post: &p}, found
	}
	t, public := q.Topic(events.Target{Kind: kind, ID: id})
	return FeedItem{Kind: kind, ID: id, Author: PersonOf(q.Reader, t.owner), Time: t.published, Text: t.Title, Topic: &t}, public
}
