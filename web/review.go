package web

import (
	"github.com/a-h/templ"

	"storyhall/internal/access"
	"storyhall/readapi"
)

// MountReview serves the moderators' pages.
func MountReview(pages *Pages, reviews readapi.Reviews) {
	pages.Link(ConsoleMenu, Link{15, "/console/review", "review.title", "", access.Moderator})

	pages.Handle("/console/review", access.Moderator, func(p *Page) (templ.Component, error) {
		p.Title = p.T("review.title")
		albums, err := readapi.WaitingAlbums(p.Query, readapi.Paging{Limit: 30})
		if err != nil {
			return nil, err
		}
		queue, err := reviews.Queue(p.Query, readapi.QueuePart{Album: p.Param("album"), Paging: p.Paging(20)})
		return reviewQueuePage(p, queue, albums.Items), err
	})
	pages.Handle("/console/review/trusted", access.Moderator, func(p *Page) (templ.Component, error) {
		p.Title = p.T("review.trusted")
		users, err := readapi.TrustedUsers(p.Query, p.Paging(50))
		return trustedPage(p, users), err
	})
	pages.Handle("/console/review/words", access.Moderator, func(p *Page) (templ.Component, error) {
		p.Title = p.T("review.words")
		list, err := readapi.ListedWords(p.Query, readapi.None{})
		return wordListPage(p, list.Words), err
	})
}

// reviewKind names a kind of item. One for which its area has no words goes by its own name.
func reviewKind(p *Page, kind string) string {
	if key := "review.kind." + kind; p.pages.text.Text[key][0] != "" {
		return p.T(key)
	}
	return kind
}
