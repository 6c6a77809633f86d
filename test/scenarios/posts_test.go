package scenarios_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"storyhall/internal/access"
	"storyhall/internal/client"
	"storyhall/internal/moderation/moderationtest"
	"storyhall/test/sitetest"
)

func uploadPostPhoto(u *sitetest.User) *sitetest.Answer {
	return u.Call("POST /photos", asImage(sitetest.SmallImage())).Is(201)
}

func writePost(u *sitetest.User, text string) string {
	return u.Call("POST /posts", M{"text": text}).Is(201).ID()
}

func awaitGone(s *sitetest.Site, url string) {
	s.Eventually(url+" is deleted", func() bool { return s.Stranger.Fetch("HEAD "+url).Status == 404 })
}

func TestAPostHasPhotosATopicAndARating(t *testing.T) {
	s := sitetest.Start(t)
	album, _ := s.Publish(M{"title": "Tales"})
	venue := s.Admin.OK("POST /venues", M{"name": "Teahouse", "lat": 30, "lon": 120}).ID()
	ann, bob := s.SignUp("ann"), s.SignUp("bob")
	var photos []string
	for range 10 {
		photos = append(photos, uploadPostPhoto(ann).ID())
	}
	for _, bad := range []M{
		{"text": " "}, {"text": strings.Repeat("长", 5001)}, {"photo_ids": photos}, {"photo_ids": []string{photos[0], photos[0]}},
		{"text": "Hi", "stars": 3}, {"text": "Hi", "album_id": album, "stars": 6}, {"text": "Hi", "album_id": album, "venue_id": venue},
	} {
		ann.Call("POST /posts", bad).Refused(422, "invalid")
	}
	ann.Call("POST /photos", client.Body{Reader: strings.NewReader("no image"), Type: "image/png"}).Refused(422, "unreadable_image")
	ann.Call("POST /posts", M{"text": "Hi", "venue_id": album}).Refused(404, "no_such_venue")
	bob.Call("POST /posts", M{"photo_ids": photos[:1]}).Refused(404, "no_such_photo")
	s.Admin.Call("POST /posts", M{"text": "Mine", "venue_id": venue, "stars": 5}).Refused(403, "own_rating")

	id := ann.OK("POST /posts", M{"text": "Good <b>tea</b>", "photo_ids": photos[:9], "venue_id": venue, "stars": 4}).Has(M{"status": "in_review"}).ID()
	bob.Call("GET /posts/"+id, nil).Refused(404, "no_such_post") // no word list can judge its photos
	s.ApproveAll()
	ann.Call("POST /posts", M{"photo_ids": photos[:1]}).Refused(404, "no_such_photo")
	post := s.Stranger.OK("GET /posts/"+id, nil).Has(M{"text": "Good <b>tea</b>", "stars": 4, "author.name": "ann", "about.title": "Teahouse", "deletable": false})
	require.Equal(t, photos[:9], post.Strings("photos.#.id"))
	require.Equal(t, "image/jpeg", s.Stranger.Fetch("GET "+post.Str("photos.8.url")).Is(200).Header.Get("Content-Type"))
	s.Stranger.OK("GET /venues/"+venue, nil).Has(M{"rating": 4, "ratings": 1})
	require.Contains(t, string(s.Stranger.Fetch("GET /venues/"+venue).Is(200).Body), "Good &lt;b&gt;tea")

	other := bob.OK("POST /posts", M{"text": "Fine tales", "album_id": album}).ID()
	for query, want := range map[string][]string{"": {other, id}, "about=" + venue: {id}, "about=" + album: {other}, "author=" + ann.ID: {id}} {
		require.Equal(t, want, s.Stranger.OK("GET /posts?"+query, nil).Strings("items.#.id"), query)
	}
	s.Admin.OK("PATCH /albums/"+album, M{"private": true})
	s.Admin.OK("GET /posts/"+other, nil).Has(M{"text": "Fine tales", "about": ""})

	first := bob.OK("POST /posts/"+id+"/comments", M{"text": "Which tea?"}).ID()
	ann.OK("POST /posts/"+id+"/comments", M{"text": "Longjing", "reply_to": first})
	s.Stranger.OK("GET /posts/"+id+"/comments", nil).Has(M{"items.0.replies.0.text": "Longjing", "items.0.replies.0.by_owner": true})
	s.Stranger.OK("GET /posts/"+id, nil).Has(M{"comments": 2})

	unused := strings.Replace(post.Str("photos.0.url"), photos[0], photos[9], 1)
	s.Stranger.Fetch("GET " + unused).Is(200)
	s.Advance(25 * time.Hour)
	awaitGone(s, unused)
	s.Stranger.Fetch("GET " + post.Str("photos.0.url")).Is(200)

	bob.Call("DELETE /posts/"+id, nil).Refused(403, "forbidden")
	ann.OK("DELETE /posts/"+id, nil)
	ann.Call("GET /posts/"+id, nil).Refused(404, "no_such_post")
	bob.Call("GET /comments/"+first, nil).Refused(404, "no_such_comment")
	s.Stranger.OK("GET /posts?sort=hot", nil).Has(M{"items.#": 1})
	awaitGone(s, post.Str("photos.8.small_url"))
}

func TestLikesCountOnceAndMakeAPostHot(t *testing.T) {
	s := sitetest.Start(t)
	liked, newer := writePost(s.Admin, "Liked"), writePost(s.Admin, "Newer")
	var fans []*sitetest.User
	for i := range 6 {
		fans = append(fans, s.SignUp(fmt.Sprint("fan", i)))
		fans[i].OK("PUT /posts/"+liked+"/like", nil)
		fans[0].OK("PUT /posts/"+liked+"/like", nil)
	}
	fans[5].OK("GET /posts/"+liked, nil).Has(M{"likes": 6, "liked": true, "likers.#.name": `["fan0","fan1","fan2","fan3","fan4"]`})
	fans[1].OK("DELETE /posts/"+liked+"/like", nil)
	fans[1].OK("GET /posts/"+liked, nil).Has(M{"likes": 5, "liked": false, "likers.#.name": `["fan0","fan2","fan3","fan4","fan5"]`})
	s.Stranger.OK("GET /posts/"+liked+"/likes?limit=2", nil).Has(M{"items.#.name": `["fan0","fan2"]`})

	for range 10 { // an author's own comments buy little heat
		s.Admin.OK("POST /posts/"+newer+"/comments", M{"text": "Up"})
	}
	hot := func() []string { return s.Stranger.OK("GET /posts?sort=hot", nil).Strings("items.#.id") }
	require.Equal(t, []string{liked, newer}, hot())
	s.Advance(48 * time.Hour)
	fresh := writePost(fans[0], "Fresh")
	require.Equal(t, []string{fresh, liked, newer}, hot())
}

func TestAReportGoesToTheModerators(t *testing.T) {
	s := sitetest.Start(t)
	ann, bob, mia := s.SignUp("ann"), s.SignUp("bob"), s.SignUp("mia", access.Moderator)
	mia.OK("PUT /admin/trusted/"+ann.ID, nil) // or her photo would wait for a moderator
	photo := uploadPostPhoto(ann)
	id := ann.OK("POST /posts", M{"text": "Buy now", "photo_ids": []string{photo.ID()}}).ID()
	remark := ann.OK("POST /posts/"+id+"/comments", M{"text": "Rude words"}).ID()
	bob.OK("POST /posts/"+id+"/comments", M{"text": "Calm down", "reply_to": remark})
	decide := func(verdict string, want M) {
		t.Helper()
		queue := mia.OK("GET /admin/reviews", nil).Has(M{"total": 1, "items.0.cause": "reported"}).Has(want)
		require.Contains(t, string(mia.Fetch("GET /console/review").Is(200).Body), "Reported: ")
		mia.OK("POST /admin/reviews/verdicts", M{"ids": queue.Strings("items.#.id"), "verdict": verdict, "reason": "Not here"}).Has(M{"decided": 1})
	}

	bob.OK("POST /comments/"+remark+"/reports", M{"reason": "abuse"})
	decide("reject", M{"items.0.texts.0": "Rude words", "items.0.detail": "abuse"})
	bob.OK("GET /posts/"+id+"/comments", nil).Has(M{"items.0.status": "deleted", "items.0.text": "", "items.0.reason": "", "items.0.replies.0.text": "Calm down"})
	ann.OK("GET /comments/"+remark, nil).Has(M{"status": "rejected", "reason": "Not here"})

	bob.OK("POST /posts/"+id+"/reports", M{"reason": "spam"})
	mia.OK("POST /posts/"+id+"/reports", M{"reason": "other"})
	s.Stranger.OK("GET /posts/"+id, nil)
	decide("approve", M{"items.0.kind": "post", "items.0.image_urls.#": 1})
	bob.OK("POST /posts/"+id+"/reports", M{"reason": "spam"})
	mia.OK("GET /admin/reviews", nil).Has(M{"total": 0})

	s.Admin.OK("POST /posts/"+id+"/reports", M{"reason": "illegal"})
	decide("reject", nil)
	bob.Call("GET /posts/"+id, nil).Refused(404, "no_such_post")
	bob.OK("GET /posts", nil).Has(M{"items.#": 0})
	ann.OK("GET /me/posts", nil).Has(M{"items.0.status": "rejected", "items.0.reason": "Not here", "items.0.photos.#": 0})
	awaitGone(s, photo.Str("small_url"))

	s.Admin.OK("PUT /admin/word-list", M{"words": []string{"赌博"}})
	listed := ann.OK("POST /posts", M{"text": "来赌博"}).Has(M{"status": "rejected"}).ID()
	bob.Call("PUT /posts/"+listed+"/like", nil).Refused(404, "no_such_post")
}

func TestAPostInReviewIsItsAuthorsAlone(t *testing.T) {
	mock := moderationtest.Start(t)
	s := sitetest.Start(t, mock.Flags()...)
	ann, bob := s.SignUp("ann"), s.SignUp("bob")
	bob.OK("PUT /users/"+ann.ID+"/follow", nil)
	doubted := ann.OK("POST /posts", M{"text": "[review]"}).Has(M{"status": "in_review"}).ID()
	fine := ann.OK("POST /posts", M{"photo_ids": []string{uploadPostPhoto(ann).ID()}}).ID()
	s.Eventually("one passes, and the other is queued", func() bool {
		return bob.Call("GET /posts/"+fine, nil).Status == 200 && reviewQueue(s).Int("total") == 1
	})
	require.Equal(t, 1, mock.Calls("ImageModeration"))
	bob.Call("GET /posts/"+doubted, nil).Refused(404, "no_such_post")
	require.Equal(t, []string{fine}, bob.OK("GET /me/feed", nil).Strings("items.#.id"))
	require.Contains(t, string(ann.Fetch("GET /posts/"+doubted).Is(200).Body), "In review")

	s.ApproveAll() // it takes its place now, so no reader has paged past it
	require.Equal(t, []string{doubted, fine}, bob.OK("GET /me/feed", nil).Strings("items.#.id"))
}

func TestPostsFollowsAndPointsAreDownloadedAndErased(t *testing.T) {
	s := sitetest.Start(t)
	ann, bob := s.SignUp("ann"), s.SignUp("bob")
	posted, loose, bobs := uploadPostPhoto(ann), uploadPostPhoto(ann), writePost(bob, "Hello")
	id := ann.OK("POST /posts", M{"text": "My secret garden", "photo_ids": []string{posted.ID()}}).ID()
	s.ApproveAll()
	ann.OK("PUT /users/"+bob.ID+"/follow", nil)
	bob.OK("PUT /users/"+ann.ID+"/follow", nil)
	ann.OK("PUT /posts/"+bobs+"/like", nil)
	ann.OK("POST /posts/"+bobs+"/reports", M{"reason": "spam"})
	ann.OK("POST /me/check-ins", nil)
	ann.OK("GET /me/data", nil).Has(M{
		"posts.0.text": "My secret garden", "posts.0.photos.0.small_url": posted.Str("small_url"), "following.0.id": bob.ID,
		"reports.0.target.id": bobs, "points.0.type": "user.checked_in",
	})
	require.NotContains(t, string(s.Admin.OK("GET /admin/events?entity="+id, nil).Body), "garden")

	ann.OK("DELETE /me", M{"password": sitetest.Password})
	for range 2 {
		bob.Call("GET /posts/"+id, nil).Refused(404, "no_such_post")
		bob.OK("GET /me/feed", nil).Has(M{"items.#": 0})
		bob.OK("GET /posts", nil).Has(M{"items.#": 1, "items.0.likes": 0, "items.0.likers.#": 0})
		bob.OK("GET /users/"+bob.ID+"/follow", nil).Has(M{"followers": 0, "following": 0})
		awaitGone(s, posted.Str("small_url"))
		awaitGone(s, loose.Str("small_url"))
		_, err := s.Admin.Run("replay", "community")
		require.NoError(t, err)
	}
}
