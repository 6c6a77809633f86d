package web

import (
	"github.com/a-h/templ"

	"storyhall/events"
	"storyhall/internal/access"
	"storyhall/internal/comment"
	"storyhall/internal/problem"
	"storyhall/readapi"
)

const postsPerPage, postsPerSection = 20, 3

// communityTabs are the lists under /community.
var communityTabs = []Link{
	{Path: "/community", Label: "community.hot"},
	{Path: "/community/new", Label: "community.new"},
	{Path: "/community/following", Label: "community.following"},
	{Path: "/community/mine", Label: "community.mine"},
}

func mountPosts(pages *Pages) {
	pages.Link(MainMenu, Link{70, "/community", "community.title", "chat", access.Anyone})
	for path, sort := range map[string]string{"/community": "hot", "/community/new": "new"} {
		pages.Handle(path, access.Anyone, show("community.title", func(p *Page) (readapi.List[readapi.Post], error) {
			return readapi.Posts(p.Query, readapi.PostFilter{Paging: p.Paging(postsPerPage), Sort: sort})
		}, communityPage))
	}
	pages.Handle("/community/following", access.Listener, show("community.title", paged(postsPerPage, readapi.MyFeed), followingPage))
	pages.Handle("/community/mine", access.Listener, show("community.title", paged(postsPerPage, readapi.MyPosts), communityPage))
	pages.Handle("/community/write", access.Listener, show("post.write", chosenTopic, composePage))

	comments := pages.CommentSection(readapi.PostTarget)
	pages.Handle("/posts/{id}", access.Anyone, func(p *Page) (templ.Component, error) {
		post, err := readapi.PostByID(p.Query, p.ID())
		threads := templ.Component(templ.NopComponent)
		if p.Title = p.T("post.by", "Name", post.Author.Name); post.Status == comment.Published {
			threads, err = comments(p, post.ID)
		}
		return postPage(p, post, threads), err
	})
	pages.Handle("/posts/{id}/likes", access.Anyone, show("post.likers", func(p *Page) (readapi.List[readapi.Person], error) {
		return readapi.Likers(p.Query, readapi.PageOf{ByID: p.ID(), Paging: p.Paging(50)})
	}, likersPage))

	pages.Section(AlbumSlot, 42, pages.postsAbout(readapi.AlbumTarget))
	pages.Section(VenueSlot, 60, pages.postsAbout(readapi.VenueTarget))
	pages.Section(ShowSlot, 50, RatingSection(readapi.ShowTarget))
	pages.Section(ShowSlot, 60, pages.postsAbout(readapi.ShowTarget))
	pages.Section(ProfileSlot, 50, func(p *Page, id string) (templ.Component, error) {
		posts, err := readapi.Posts(p.Query, readapi.PostFilter{Paging: readapi.Paging{Limit: postsPerSection}, Author: id})
		if len(posts.Items) == 0 {
			return nil, err
		}
		return postSection(p, "/users/"+id, "", posts), err
	})
	pages.Handle("/users/{id}/posts", access.Anyone, func(p *Page) (templ.Component, error) {
		who, err := readapi.PublicProfileOf(p.Query, p.ID())
		p.Title = p.T("posts.by", "Name", who.Name)
		return postsPage(p, "/users/"+who.ID, asked(p, readapi.Posts, readapi.PostFilter{Paging: p.Paging(postsPerPage), Author: p.ID().ID})), err
	})
}

// postsAbout serves the page of all the posts about a kind of topic, and returns what shows the hottest on the
// topic's own page.
func (pages *Pages) postsAbout(kind readapi.TargetKind) func(p *Page, id string) (templ.Component, error) {
	pages.Handle(kind.Path("{id}")+"/posts", access.Anyone, func(p *Page) (templ.Component, error) {
		topic, public := p.Topic(events.Target{Kind: kind.Name, ID: p.ID().ID})
		if !public {
			return nil, problem.ErrNotFound
		}
		p.Title = p.T("posts.about", "Title", topic.Title)
		posts, err := readapi.Posts(p.Query, readapi.PostFilter{Paging: p.Paging(postsPerPage), About: topic.ID})
		return postsPage(p, topic.Path(), posts), err
	})
	return func(p *Page, id string) (templ.Component, error) {
		if _, public := p.Topic(events.Target{Kind: kind.Name, ID: id}); !public {
			return nil, nil
		}
		posts, err := readapi.Posts(p.Query, readapi.PostFilter{Paging: readapi.Paging{Limit: postsPerSection}, Sort: "hot", About: id})
		for i := range posts.Items {
			posts.Items[i].About = nil // the page says so
		}
		return postSection(p, kind.Path(id), "/community/write?kind="+kind.Name+"&id="+id, posts), err
	}
}

// chosenTopic returns what the address asks to write about, if anything.
func chosenTopic(p *Page) (*readapi.Topic, error) {
	if p.Param("id") == "" {
		return nil, nil
	} else if topic, public := p.Topic(events.Target{Kind: p.Param("kind"), ID: p.Param("id")}); public {
		return &topic, nil
	}
	return nil, problem.ErrNotFound
}
