package readapi

import (
	"storyhall/events"
	"storyhall/internal/access"
	"storyhall/projections/community"
)

// TargetKind is a kind of thing that people comment on, rate or mark. The commands have one of the same name.
type TargetKind struct {
	Name string
	// Owner returns whose target it is, or the refusal if the caller may not see it.
	Owner func(q *Query, id string) (string, error)
}

var targetKinds = map[string]TargetKind{}

// RegisterTarget declares a kind of target.
func RegisterTarget(k TargetKind) TargetKind {
	targetKinds[k.Name] = k
	return k
}

// Path returns where a target is, among the pages and in the API.
func (k TargetKind) Path(id string) string { return "/" + k.Name + "s/" + id }

// ServeReactions serves the kind's tallies.
func (k TargetKind) ServeReactions(api *API) {
	Get(api, "GET "+k.Path("{id}")+"/reactions", "What people have made of the "+k.Name, access.Anyone, k.Reactions)
}

// ServeComments serves the kind's comments.
func (k TargetKind) ServeComments(api *API) {
	Get(api, "GET "+k.Path("{id}")+"/comments", "The threads on the "+k.Name+", newest first", access.Anyone, k.Comments)
}

// CommunityRoutes serves the area's own queries.
func CommunityRoutes(api *API) {
	Get(api, "GET /comments/{id}", "A comment", access.Anyone, CommentByID)
	Get(api, "GET /comments/{id}/replies", "The replies in a thread, oldest first", access.Anyone, Replies)

	Get(api, "GET /posts", "List posts, the newest or the hottest first", access.Anyone, Posts)
	Get(api, "GET /posts/{id}", "A post", access.Anyone, PostByID)
	Get(api, "GET /posts/{id}/likes", "Who likes a post, the earliest first", access.Anyone, Likers)
	Get(api, "GET /me/posts", "My posts, with those that are in review or rejected", access.Listener, MyPosts)
	PostTarget.ServeComments(api)
	ShowTarget.ServeReactions(api)

	Get(api, "GET /users/{id}/follow", "How many follow somebody, and how I stand to them", access.Anyone, FollowsOf)
	Get(api, "GET /users/{id}/followers", "Who follows somebody, the latest first", access.Anyone, Followers)
	Get(api, "GET /users/{id}/following", "Whom somebody follows, the latest first", access.Anyone, Following)
	Get(api, "GET /users/{id}/common-follows", "Whom both somebody and I follow", access.Listener, CommonFollows)
	Get(api, "GET /me/feed", "The posts, albums and shows of those whom I follow, newest first", access.Listener, MyFeed)

	Get(api, "GET /points", "The site's rules about points", access.Anyone, PointRules)
	Get(api, "GET /me/check-ins", "My streak, and my check-ins in a month", access.Listener, MyCheckIns)
	Get(api, "GET /me/points", "My points", access.Listener, MyPoints)
	Get(api, "GET /me/points/history", "The changes to my points, newest first", access.Listener, PointHistory)
	Get(api, "GET /me/points/purchases", "My orders whose points are still to collect, newest first", access.Listener, Uncollected)
}

// Reaction is what the caller has made of a target.
type Reaction struct {
	Like      bool `json:"like"`
	Favourite bool `json:"favourite"`
	Stars     int  `json:"stars" doc:"0 if they have not rated it"`
}

func myReaction(q *Query, target string) Reaction {
	if q.Actor.ID == "" {
		return Reaction{}
	}
	r := community.ReactionOf(q, q.Actor.ID, target)
	return Reaction{r.Marks[events.Like] != 0, r.Marks[events.Favourite] != 0, r.Stars}
}

// Reactions are what people have made of a target.
type Reactions struct {
	community.Tally
	Rating  float64  `json:"rating" doc:"The mean of the stars; 0 with none"`
	Ratings int64    `json:"ratings"`
	Mine    Reaction `json:"mine"`
}

// Reactions returns what people have made of a target.
func (k TargetKind) Reactions(q *Query, in ByID) (Reactions, error) {
	if _, err := k.Owner(q, in.ID); err != nil {
		return Reactions{}, err
	}
	tally := community.Tallies.Get(q, in.ID)
	mean, count := tally.Rating()
	return Reactions{tally, mean, count, myReaction(q, in.ID)}, nil
}

// marked lists the targets of one kind to which the caller has given a mark, the latest first.
func marked[T any](q *Query, k TargetKind, mark events.Mark, p Paging, item func(id string) (T, bool)) List[T] {
	return list(q, community.Marked, community.MarkedBy(q.Actor.ID, mark, k.Name), Descending, p, item)
}

type ownReaction struct {
	events.Target
	Reaction
}

func init() {
	DownloadList("comments", myComments)
	DownloadList("reactions", func(q *Query, p Paging) (List[ownReaction], error) {
		return list(q, community.Reacted, q.Actor.ID, Ascending, p, func(id string) (ownReaction, bool) {
			mine := myReaction(q, id)
			return ownReaction{events.Target{Kind: community.ReactionOf(q, q.Actor.ID, id).Kind, ID: id}, mine}, mine != Reaction{}
		}), nil
	})
}
