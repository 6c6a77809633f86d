package scenarios_test

import (
	"fmt"
	"math/rand/v2"
	"net/url"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"storyhall/internal/access"
	"storyhall/test/sitetest"
)

func TestFollowersAndFollowsInCommon(t *testing.T) {
	s := sitetest.Start(t)
	ann, bob, cat := s.SignUp("ann"), s.SignUp("bob"), s.SignUp("cat")
	for _, pair := range [][2]*sitetest.User{{ann, cat}, {ann, cat}, {ann, s.Admin}, {bob, s.Admin}, {bob, cat}, {bob, ann}} {
		pair[0].Call("PUT /users/"+pair[1].ID+"/follow", nil).Is(204)
	}
	ann.Call("PUT /users/"+ann.ID+"/follow", nil).Refused(422, "own_follow")
	ann.Call("PUT /users/nobody/follow", nil).Refused(404, "no_such_user")
	s.Stranger.Call("GET /users/nobody/followers", nil).Refused(404, "no_such_user")

	s.Stranger.OK("GET /users/"+cat.ID+"/followers", nil).Has(M{"items.#.name": `["bob","ann"]`})
	ann.OK("GET /users/"+bob.ID+"/following", nil).Has(M{"items.#.name": `["ann","cat","admin"]`, "items.#.followed": "[false,true,true]"})
	ann.OK("GET /users/"+bob.ID+"/follow", nil).Has(M{"followers": 0, "following": 3, "followed": false, "follows_me": true, "in_common": 2})
	common := "GET /users/" + bob.ID + "/common-follows?limit=1&cursor="
	next := ann.OK(common, nil).Has(M{"items.#.name": `["cat"]`}).Str("next_cursor")
	ann.OK(common+next, nil).Has(M{"items.#.name": `["admin"]`, "next_cursor": ""})

	for range 2 {
		ann.OK("DELETE /users/"+cat.ID+"/follow", nil)
	}
	ann.OK(common, nil).Has(M{"items.#.name": `["admin"]`})
	s.Stranger.OK("GET /users/"+cat.ID+"/follow", nil).Has(M{"followers": 1})
}

func TestTheFeedHasWhatFollowedPeopleMakePublic(t *testing.T) {
	s := sitetest.Start(t)
	ann, bob, cat := s.SignUp("ann"), s.SignUp("bob", access.Creator), s.SignUp("cat")
	publish := func(fields M) string {
		id := bob.OK("POST /albums", fields).ID()
		bob.OK("POST /albums/"+id+"/publish", nil)
		return id
	}
	feed := func(want string) { t.Helper(); ann.OK("GET /me/feed", nil).Has(M{"items.#.text": want}) }
	album := publish(M{"title": "Tales"})
	writePost(bob, "Hello")
	writePost(cat, "Unfollowed")
	publish(M{"title": "By link", "private": true})
	bob.OK("POST /albums", M{"title": "Draft"})
	feed("[]")

	ann.OK("PUT /users/"+bob.ID+"/follow", nil)
	ann.OK("GET /me/feed", nil).Has(M{"items.#.kind": `["post","album"]`, "items.1.id": album, "items.1.author.name": "bob", "items.0.post.text": "Hello"})
	bob.OK("POST /albums/"+album+"/unpublish", nil)
	feed(`["Hello"]`)
	bob.OK("POST /albums/"+album+"/publish", nil)
	feed(`["Hello","Tales"]`)
	show := bob.PutOn(M{"title": "Live"})
	ann.OK("GET /me/feed", nil).Has(M{"items.0.kind": "show", "items.0.id": show, "items.0.author.name": "bob", "items.0.topic.detail": "Lantern Hall"})
	cat.OK("POST /posts", M{"text": "A fine night", "show_id": show, "stars": 3})
	s.Stranger.OK("GET /shows/"+show+"/reactions", nil).Has(M{"rating": 3})
	require.Contains(t, string(s.Stranger.Fetch("GET /shows/"+show).Is(200).Body), "A fine night")
	ann.OK("DELETE /users/"+bob.ID+"/follow", nil)
	feed("[]")
}

func TestTheFeedNeitherRepeatsNorSkipsWhilePostsArrive(t *testing.T) {
	s, random := sitetest.Start(t), rand.New(rand.NewPCG(1, 2))
	reader := s.SignUp("reader")
	var authors []*sitetest.User
	for i := range 4 {
		authors = append(authors, s.SignUp(fmt.Sprint("author", i)))
		reader.OK("PUT /users/"+authors[i].ID+"/follow", nil)
	}
	var newestFirst []string
	write := func() { // some write far more than is kept in memory, and some less
		newestFirst = slices.Insert(newestFirst, 0, writePost(authors[random.IntN(1+random.IntN(len(authors)))], "Words"))
	}
	for range 90 {
		write()
	}
	for _, limit := range []int{3, 20, 100} {
		want, got := slices.Clone(newestFirst), []string(nil)
		for cursor, first := "", true; first || cursor != ""; first = false {
			page := reader.OK(fmt.Sprintf("GET /me/feed?limit=%d&cursor=%s", limit, url.QueryEscape(cursor)), nil)
			got, cursor = append(got, page.Strings("items.#.id")...), page.Str("next_cursor")
			write()
		}
		require.Equal(t, want, got)
	}
}
