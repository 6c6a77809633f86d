package simulation_test

import (
	"cmp"
	"slices"

	"github.com/stretchr/testify/require"

	"storyhall/commands"
	"storyhall/commands/community"
	"storyhall/commands/identity"
	"storyhall/commands/orders"
	"storyhall/events"
	"storyhall/events/log"
	"storyhall/internal/access"
	"storyhall/internal/comment"
	"storyhall/internal/points"
	"storyhall/internal/store"
	"storyhall/projections"
	communityviews "storyhall/projections/community"
	identityviews "storyhall/projections/identity"
	orderviews "storyhall/projections/orders"
	"storyhall/readapi"
)

// anybody returns a user or a guest, who may have been erased.
func (w *world) anybody() string { return cmp.Or([]string{"", w.pick("guest")}[w.IntN(2)], w.user()) }

func asAnybody(do move) move {
	return func(w *world, tx *commands.Tx) error {
		if user := w.anybody(); identity.Users.Has(tx, user) {
			return do(w, as(tx, user))
		}
		return nil
	}
}

func writeAPost(w *world, tx *commands.Tx) error {
	c := community.WritePost{Text: []string{"好茶", "好茶", "listed"}[w.IntN(3)]}
	if photo := tx.NewID(); w.IntN(2) == 0 {
		community.KeepPhoto(tx, events.Photo{ID: photo, Width: 4, Height: 3})
		c.Photos = []string{photo}[:w.IntN(2)]
	}
	if album := w.pick("album"); album != "" && w.IntN(3) == 0 {
		c.Album, c.Stars = album, w.IntN(6)
	}
	if !slices.Contains(users, tx.Actor.ID) {
		c.Stars = 0 // the check of albums' ratings knows only the users
	}
	written, err := community.Write(tx, c)
	w.remember("post", written.ID)
	return err
}

func mingle(w *world, tx *commands.Tx) (err error) {
	post := community.One{ID: w.pick("post")}
	switch w.IntN(10) {
	case 0, 1, 2:
		return community.Follow(tx, community.One{ID: w.anybody()})
	case 3:
		return community.Unfollow(tx, community.One{ID: w.anybody()})
	case 4:
		return community.DeletePost(tx, post)
	case 5:
		return community.Posts.Report(tx, community.Objection{One: post, Reason: "spam"})
	case 6:
		_, err = community.Posts.Comment(tx, community.WriteComment{One: post, Text: "同感"})
		return err
	}
	return community.Posts.Mark(tx, post.ID, events.Like, w.IntN(4) > 0)
}

func earnPoints(w *world, tx *commands.Tx) (err error) {
	switch id := w.pick("order"); w.IntN(4) {
	case 0:
		_, err = community.CheckIn(tx, struct{}{})
	case 1:
		if err = community.ConfigurePoints(tx, events.PointsConfigured{CheckIn: 5, SpendPerPoint: 10, CouponDays: 1, Rewards: []events.Reward{{Points: 8, Amount: 1}}}); err == nil {
			_, err = community.BuyCoupon(tx, community.SpendPoints{Points: 8})
		}
	default:
		if buyer := orders.Orders.Get(tx, id).Buyer; identity.Users.Has(tx, buyer) {
			_, err = community.Collect(as(tx, buyer), community.CollectPoints{Orders: []string{id, id}})
		}
	}
	return err
}

// feedAgrees checks a user's follows against their counts, and the posts in their feed against all public posts.
func feedAgrees(w *world, r *projections.Reader, user string) {
	follows := communityviews.Follows
	following, followers := slices.Collect(follows.Following.All(r, user)), slices.Collect(follows.Followers.All(r, user))
	require.Len(w.t, following, follows.Counts.Get(r, user).Following)
	require.Len(w.t, followers, follows.Counts.Get(r, user).Followers)
	if !identityviews.Users.Has(r, user) {
		require.Empty(w.t, slices.Concat(following, followers, slices.Collect(communityviews.Posted.All(r, user))))
	}
	var want, got []string
	for member := range communityviews.NewPosts.All(r, "") {
		if follows.Follows(r, user, communityviews.Posts.Get(r, store.ID(member)).Author) {
			want = slices.Insert(want, 0, store.ID(member))
		}
	}
	q := &readapi.Query{Reader: r, Actor: access.Actor{ID: user}, Now: w.Now()}
	for cursor := new(""); cursor != nil; {
		page, err := readapi.MyFeed(q, readapi.Paging{Limit: 2, Cursor: *cursor})
		require.NoError(w.t, err)
		for _, item := range page.Items {
			if item.Post != nil {
				got = append(got, item.ID)
			}
		}
		cursor = page.NextCursor
	}
	require.Equal(w.t, want, got)
}

func init() {
	often(3, asAnybody(writeAPost))
	often(5, asAnybody(mingle))
	often(3, asAnybody(earnPoints))

	checks = append(checks, func(w *world, r *projections.Reader) {
		for _, user := range slices.Concat(users, w.known["guest"]) {
			feedAgrees(w, r, user)
		}
		public := 0
		for _, id := range slices.Compact(slices.Sorted(slices.Values(w.known["post"]))) {
			require.Len(w.t, slices.Collect(communityviews.Marked.All(r, communityviews.LikersOf(id))), int(communityviews.Tallies.Get(r, id).Likes))
			if p := communityviews.Posts.Get(r, id); p.Status == comment.Published {
				public++
			}
		}
		require.Len(w.t, slices.Collect(communityviews.HotPosts.All(r, "")), public)

		// No order keeps more points than what its buyer keeps of it is worth.
		for _, e := range w.Since(log.Checkpoint{}) {
			if d, is := e.Data.(events.PointsCollected); is && identityviews.Users.Has(r, e.Subject) {
				require.LessOrEqual(w.t, communityviews.Points.Collected.Get(r, d.Order).Points, points.Worth(orderviews.Orders.Get(r, d.Order).Order, d.SpendPerPoint))
			}
		}
	})
}
