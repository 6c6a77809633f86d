package web

import (
	"github.com/a-h/templ"

	"storyhall/events"
	"storyhall/internal/access"
	"storyhall/readapi"
)

var (
	marks     = []events.Mark{events.Like, events.Favourite}
	markIcons = map[events.Mark]string{events.Like: "heart", events.Favourite: "bookmark"}
)

// MountCommunity serves the pages of posts, follows and points, and that of a whole thread.
func MountCommunity(pages *Pages) {
	mountPosts(pages)
	mountFollows(pages)
	mountPoints(pages)
	pages.Handle("/comments/{id}", access.Anyone, func(p *Page) (templ.Component, error) {
		p.Title = p.T("comments.thread")
		first, err := readapi.CommentByID(p.Query, p.ID())
		if err != nil {
			return nil, err
		}
		if first.ThreadID != "" {
			return nil, Redirect("/comments/" + first.ThreadID)
		}
		replies, err := readapi.Replies(p.Query, readapi.PageOf{ByID: p.ID(), Paging: p.Paging(50)})
		first.Replies = replies.Items
		return threadPage(p, first, replies.NextCursor), err
	})
}

// CommentSection serves the page of all the comments on a kind of target, and returns what shows the latest on the
// target's own page.
func (pages *Pages) CommentSection(kind readapi.TargetKind) func(p *Page, id string) (templ.Component, error) {
	pages.Handle(kind.Path("{id}")+"/comments", access.Anyone, func(p *Page) (templ.Component, error) {
		p.Title = p.T("comments.title")
		threads, err := kind.Comments(p.Query, readapi.PageOf{ByID: p.ID(), Paging: p.Paging(30)})
		return commentsPage(p, kind.Path(p.ID().ID), threads), err
	})
	return func(p *Page, id string) (templ.Component, error) {
		threads, err := kind.Comments(p.Query, readapi.PageOf{ByID: readapi.ByID{ID: id}, Paging: readapi.Paging{Limit: 8}})
		return commentSection(p, kind.Path(id), threads), err
	}
}

// RatingSection returns what shows a target's ratings, and takes the reader's.
func RatingSection(kind readapi.TargetKind) func(p *Page, id string) (templ.Component, error) {
	return func(p *Page, id string) (templ.Component, error) {
		reactions, err := kind.Reactions(p.Query, readapi.ByID{ID: id})
		if err != nil {
			return nil, err
		}
		owner, err := kind.Owner(p.Query, id)
		return ratingSection(p, kind.Path(id), reactions, owner != p.Actor.ID), err
	}
}

// MarkButtons returns what shows a target's buttons for some marks.
func MarkButtons(kind readapi.TargetKind, marks ...events.Mark) func(p *Page, id string) (templ.Component, error) {
	return func(p *Page, id string) (templ.Component, error) {
		r, err := kind.Reactions(p.Query, readapi.ByID{ID: id})
		var buttons []templ.Component
		for _, mark := range marks {
			given, count := r.Mine.Like, r.Likes
			if mark == events.Favourite {
				given, count = r.Mine.Favourite, r.Favourites
			}
			buttons = append(buttons, markButton(p, kind.Path(id), mark, given, count))
		}
		return together(templ.Join(buttons...)), err
	}
}
