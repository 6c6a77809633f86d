package simulation_test

import (
	"slices"
	"time"

	"github.com/stretchr/testify/require"

	"storyhall/commands"
	"storyhall/commands/catalog"
	"storyhall/commands/community"
	"storyhall/commands/identity"
	"storyhall/commands/listening"
	"storyhall/events"
	"storyhall/internal/comment"
	"storyhall/internal/progress"
	"storyhall/projections"
	communityviews "storyhall/projections/community"
	listeningviews "storyhall/projections/listening"
)

// asListener makes a move of what somebody who has an account does with an album.
func asListener(do func(w *world, tx *commands.Tx, album string) error) move {
	return func(w *world, tx *commands.Tx) error {
		if user := w.user(); identity.Users.Has(tx, user) {
			return do(w, as(tx, user), w.pick("album"))
		}
		return nil
	}
}

func listen(w *world, tx *commands.Tx, _ string) error {
	id := w.pick("track")
	t, found := catalog.Tracks.Find(tx, id)
	if !found {
		return nil
	}
	signal := progress.Signal{User: tx.Actor.ID, Since: tx.Now}
	for range 3 {
		signal = signal.With(events.Heard{}, events.Heard{
			Track: id, Album: t.Album, PositionMS: w.Int64N(60_000), Finished: w.IntN(4) == 0,
			ListenedAt: tx.Now.Add(-time.Duration(w.IntN(90)) * time.Second), Day: tx.Now.Format(time.DateOnly),
		}, 60_000)
	}
	return listening.SaveProgress(tx, slices.Repeat([]progress.Signal{signal}, 1+w.IntN(2)))
}

func react(w *world, tx *commands.Tx, album string) error {
	switch w.IntN(10) {
	case 0, 1:
		return listening.Subscribe(tx, listening.OneAlbum{ID: album})
	case 2:
		return listening.Unsubscribe(tx, listening.OneAlbum{ID: album})
	case 3:
		return listening.Queue(tx, listening.QueueTrack{Track: w.pick("track"), Before: w.pick("track")})
	case 4:
		return listening.ClearHistory(tx, listening.InHistory{Album: []string{"", album}[w.IntN(2)]})
	case 5, 6:
		return listening.Albums.Rate(tx, community.Rating{One: community.One{ID: album}, Stars: 1 + w.IntN(5)})
	case 7:
		return community.DeleteComment(tx, community.One{ID: w.pick("comment")})
	}
	return listening.Albums.Mark(tx, album, events.Like, w.IntN(3) > 0)
}

func discuss(w *world, tx *commands.Tx, album string) error {
	replyTo := []string{"", w.pick("comment")}[w.IntN(2)]
	written, err := listening.Albums.Comment(tx, community.WriteComment{One: community.One{ID: album}, Text: "好听", ReplyTo: replyTo})
	if err == nil {
		w.remember("comment", written.ID)
	}
	return err
}

// countsAgree checks an album's counts against what is counted.
func countsAgree(w *world, r *projections.Reader, album string) {
	want := listeningviews.AlbumStats.Get(r, album)
	want.Plays, want.Comments, want.Likes, want.Ratings, want.Subscriptions = listeningviews.Totals.Get(r, album).Plays, 0, 0, 0, 0
	for id := range communityviews.Threads.All(r, album) {
		replies := slices.Collect(communityviews.Threads.All(r, id))
		first := communityviews.Comments.Get(r, id)
		require.Len(w.t, replies, first.Replies)
		if want.Comments += int64(len(replies)); first.Status == comment.Published {
			want.Comments++
		}
	}
	for _, user := range users {
		reaction := communityviews.ReactionOf(r, user, album)
		want.Likes, want.Ratings = want.Likes+int64(len(reaction.Marks)), want.Ratings+int64(min(reaction.Stars, 1))
		if listeningviews.Subscriptions.Has(r, user+"/"+album) {
			want.Subscriptions++
		}
	}
	require.Equal(w.t, want, listeningviews.AlbumStats.Get(r, album))
}

func init() {
	often(2, asListener(listen))
	often(3, asListener(react))
	often(2, asListener(discuss))
	checks = append(checks, func(w *world, r *projections.Reader) {
		for _, album := range w.known["album"] {
			countsAgree(w, r, album)
		}
	})
}
