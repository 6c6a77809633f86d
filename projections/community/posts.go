package community

import (
	"math"
	"slices"
	"time"

	"storyhall/events"
	"storyhall/internal/comment"
	"storyhall/internal/post"
	"storyhall/internal/store"
	"storyhall/projections"
)

// heatDoubling is how much newer a post seems each time that its likes and comments double.
const heatDoubling = 12 * time.Hour

// Post is a post with its places in the lists.
type Post struct {
	post.Post
	Position uint64 `json:",omitempty"` // at which it was published
	Heat     int64  `json:",omitempty"`
}

// The views of posts.
var (
	Posts = store.NewDocs[Post](Projection.Schema, "post")
	// NewPosts and HotPosts hold the public posts: everybody's, each author's, and those about each thing.
	NewPosts = store.NewSets(Projection.Schema, "new-posts")
	HotPosts = store.NewSets(Projection.Schema, "hot-posts")
	// Posted holds all of each user's posts.
	Posted = store.NewSets(Projection.Schema, "posted")
	// Reports holds what each user has reported, as kind/id/reason.
	Reports = store.NewSets(Projection.Schema, "reports")
)

func init() {
	projections.On(Projection, func(v *projections.View, e *events.Event, _ events.PostChange) {
		changePost(v, e.Subject, func(p *Post) {
			if p.Apply(e); p.Status == comment.Published {
				p.Position = e.Position
			}
		})
	})
	OnTally(post.Kind, func(v *projections.View, _ *events.Event, id string, _ Tally) { changePost(v, id, func(*Post) {}) })
	projections.On(Projection, func(v *projections.View, e *events.Event, d events.TargetReported) {
		Reports.Add(v, e.Subject, store.Rank(e.Position, d.Target.Kind+"/"+d.Target.ID+"/"+d.Reason))
	})
	projections.On(Projection, func(v *projections.View, e *events.Event, _ events.PersonErased) {
		for _, id := range slices.Collect(Posted.All(v, e.Subject)) {
			changePost(v, id, func(p *Post) { *p = Post{} })
		}
		empty(v, Reports, e.Subject)
	})
}

// empty takes every member out of an owner's set.
func empty(v *projections.View, sets store.Sets, owner string) {
	for _, member := range slices.Collect(sets.All(v, owner)) {
		sets.Remove(v, owner, member)
	}
}

func changePost(v *projections.View, id string, change func(*Post)) {
	p := Posts.Edit(v, id)
	listPost(v, id, p, store.Sets.Remove)
	if change(p); p.Author == "" {
		Posts.Delete(v, id)
		return
	}
	p.Heat = heat(p.WrittenAt, Tallies.Get(v, id))
	listPost(v, id, p, store.Sets.Add)
}

// heat does not change as time passes, so no list is sorted again. Each person likes once but may comment often, so
// comments count only as far as likes bear them out.
func heat(written time.Time, t Tally) int64 {
	return written.UnixMilli() + int64(float64(heatDoubling.Milliseconds())*math.Log2(float64(1+t.Likes+min(t.Comments, t.Likes+1))))
}

func listPost(v *projections.View, id string, p *Post, change func(s store.Sets, w store.Writer, owner, member string)) {
	if p.Author != "" {
		change(Posted, v, p.Author, id)
	}
	if p.Status != comment.Published {
		return
	}
	change(Activity, v, p.Author, entry(p.Position, post.Kind, id))
	for _, owner := range []string{"", p.Author, p.About.ID} {
		change(NewPosts, v, owner, store.Rank(p.Position, id))
		change(HotPosts, v, owner, store.Rank(p.Heat, id))
	}
}
