package readapi

import (
	"cmp"
	"strings"
	"time"

	"storyhall/events"
	"storyhall/internal/comment"
	"storyhall/internal/media"
	"storyhall/internal/post"
	"storyhall/internal/problem"
	"storyhall/projections/community"
)

// firstLikers is how many of those who like a post come with it.
const firstLikers = 5

// PostTarget is a post as people like it and comment on it.
var PostTarget = RegisterTarget(TargetKind{Name: post.Kind, Owner: func(q *Query, id string) (string, error) {
	if p := community.Posts.Get(q, id); p.Status == comment.Published {
		return p.Author, nil
	}
	return "", post.ErrNoSuchPost
}})

// Post is a post.
type Post struct {
	ID     string         `json:"id"`
	Status comment.Status `json:"status" enum:"in_review,published,rejected"`
	Reason string         `json:"reason,omitempty" doc:"Why it was rejected"`
	Author Person         `json:"author"`
	events.PostBody
	Photos    []PostPhoto `json:"photos"`
	About     *Topic      `json:"about,omitempty" doc:"Left out while that is not public"`
	WrittenAt time.Time   `json:"written_at"`
	Likes     int64       `json:"likes"`
	Liked     bool        `json:"liked"`
	Likers    []Person    `json:"likers" doc:"The first five"`
	Comments  int64       `json:"comments" doc:"Replies too"`
	Deletable bool        `json:"deletable" doc:"By the caller"`
}

// PostPhoto is a photo in a post.
type PostPhoto struct {
	events.Photo
	URL      string `json:"url"`
	SmallURL string `json:"small_url"`
}

// PostByID returns a post that is public, or the caller's own.
func PostByID(q *Query, in ByID) (Post, error) {
	p, found := q.postItem(in.ID)
	if !found {
		return p, post.ErrNoSuchPost
	}
	return p, nil
}

func (q *Query) postItem(id string) (Post, bool) {
	p, found := community.Posts.Find(q, id)
	if !found || p.Status != comment.Published && p.Author != q.Actor.ID {
		return Post{}, false
	}
	tally := community.Tallies.Get(q, id)
	item := Post{
		ID: id, Status: p.Status, Reason: p.Reason.Open(q), Author: PersonOf(q.Reader, p.Author), PostBody: p.Body.Open(q), Photos: []PostPhoto{},
		WrittenAt: p.WrittenAt, Likes: tally.Likes, Likers: []Person{}, Comments: tally.Comments, Deletable: p.DeletableBy(q.Actor),
	}
	for _, photo := range p.Photos {
		large, small := post.PhotoKeys(photo.ID)
		item.Photos = append(item.Photos, PostPhoto{photo, media.PublicURL(large), media.PublicURL(small)})
	}
	if topic, public := q.Topic(p.About); public {
		item.About = &topic
	}
	if tally.Likes > 0 {
		item.Liked, item.Likers = myReaction(q, id).Like, likers(q, id, Paging{Limit: firstLikers}).Items
	}
	return item, true
}

func likers(q *Query, id string, p Paging) List[Person] {
	return list(q, community.Marked, community.LikersOf(id), Ascending, p, q.personItem)
}

// Likers lists those who like a post, the earliest first.
func Likers(q *Query, in PageOf) (List[Person], error) {
	if _, err := PostTarget.Owner(q, in.ID); err != nil {
		return List[Person]{}, err
	}
	return likers(q, in.ID, in.Paging), nil
}

// PostFilter chooses posts to list.
type PostFilter struct {
	Paging
	Sort   string `query:"sort" enum:"new,hot" doc:"new by default"`
	Author string `query:"author" maxLength:"64" doc:"A user's id"`
	About  string `query:"about" maxLength:"64" doc:"The id of a venue, a show or an album"`
}

// Posts lists the public posts.
func Posts(q *Query, in PostFilter) (List[Post], error) {
	if in.Author != "" && in.About != "" {
		return List[Post]{}, problem.ErrInvalid.Withf("Ask for an author's posts or for those about a thing, not both.")
	}
	order := community.NewPosts
	if in.Sort == "hot" {
		order = community.HotPosts
	}
	return list(q, order, cmp.Or(in.Author, in.About), Descending, in.Paging, q.postItem), nil
}

// MyPosts lists the caller's posts, newest first.
func MyPosts(q *Query, p Paging) (List[Post], error) {
	return list(q, community.Posted, q.Actor.ID, Descending, p, q.postItem), nil
}

func init() {
	DownloadList("posts", MyPosts)
	DownloadList("reports", func(q *Query, p Paging) (List[events.TargetReported], error) {
		return list(q, community.Reports, q.Actor.ID, Descending, p, func(member string) (events.TargetReported, bool) {
			parts := strings.Split(member, "/")
			return events.TargetReported{Target: events.Target{Kind: parts[0], ID: parts[1]}, Reason: parts[2]}, true
		}), nil
	})
}
