package readapi

import (
	"cmp"
	"slices"
	"time"

	"storyhall/internal/access"
	"storyhall/internal/notice"
	"storyhall/internal/order"
	"storyhall/internal/store"
	"storyhall/projections/notices"
	"storyhall/projections/orders"
)

// NoticeRoutes serves the area's queries.
func NoticeRoutes(api *API) {
	Get(api, "GET /me/notices", "My inbox, newest first", access.Listener, MyNotices)
}

func init() {
	Download("news_by_mail", func(q *Query) (any, error) { return !notices.Readers.Get(q, q.Actor.ID).NoNews, nil })
	DownloadList("notices", func(q *Query, p Paging) (List[Notice], error) {
		inbox, err := MyNotices(q, InboxPage{Paging: p})
		return inbox.List, err
	})
}

// InboxPage asks for a page of the inbox.
type InboxPage struct {
	Paging
	Lang string `query:"lang" enum:"en,zh" doc:"Of the text; en by default"`
}

// Inbox is a page of notices.
type Inbox struct {
	List[Notice]
	NewsByMail bool `json:"news_by_mail"`
}

// Notice is something that the site has told the caller.
type Notice struct {
	ID     string    `json:"id"`
	Kind   string    `json:"kind"`
	Text   string    `json:"text"`
	Link   string    `json:"link,omitempty"`
	Time   time.Time `json:"time"`
	Unread bool      `json:"unread"`
}

// MyNotices lists the caller's notices. An order that was final in one commit is its own receipt, so they come from
// two sets, whose ids both sort by time.
func MyNotices(q *Query, in InboxPage) (Inbox, error) {
	limit, reader := cmp.Or(in.Limit, defaultLimit), notices.Readers.Get(q, q.Actor.ID)
	part := store.Range{After: in.Cursor, Descending: true, Limit: limit + 1}
	ids := slices.Concat(notices.Inboxes.Range(q, q.Actor.ID, part), orders.ByBuyer.Range(q, q.Actor.ID, part))
	slices.SortFunc(ids, func(a, b string) int { return cmp.Compare(b, a) })

	inbox := Inbox{List[Notice]{Items: []Notice{}}, !reader.NoNews}
	if len(ids) > limit {
		ids, inbox.NextCursor = ids[:limit], &ids[limit-1]
	}
	for _, id := range ids {
		if n, found := findNotice(q, id); found {
			text := notice.Kind(n.Kind).Text(q, n.Args, cmp.Or(in.Lang, "en"), q.Site().Settings)
			inbox.Items = append(inbox.Items, Notice{id, n.Kind, text, n.Link, n.Time, n.Time.After(reader.ReadAt)})
		}
	}
	return inbox, nil
}

func findNotice(q *Query, id string) (_ notices.Notice, found bool) {
	if n, found := notices.Notices.Find(q, id); found {
		return n, true
	}
	o := orders.Orders.Get(q, id)
	if !o.Delivered || !o.InOneCommit() {
		return notices.Notice{}, false
	}
	return notices.Notice{Kind: string(o.Receipt()), Args: notice.Args(order.Title(o.Offer), o.Total), Link: order.Path(id), Time: o.PlacedAt}, true
}
