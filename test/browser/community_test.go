package browser_test

import (
	"testing"
	"time"

	"github.com/chromedp/chromedp"
	"github.com/stretchr/testify/require"

	"storyhall/test/browsertest"
	"storyhall/test/sitetest"
)

func TestPostingWithPhotosAndFollowing(t *testing.T) {
	s := sitetest.Start(t)
	album, _ := s.Publish(M{"title": "Night Ferry", "author": "Anonymous"})
	ann, bob := s.SignUp("ann"), s.SignUp("bob")
	dir := sitetest.Folder(t, "photos", map[string][]byte{"a.png": sitetest.SmallImage(), "b.png": []byte("no image")})
	b := browsertest.Open(s).LogIn("ann").Press("Community").See("No posts yet")
	choose := func(names ...string) {
		for i, name := range names {
			names[i] = dir + "/" + name
		}
		b.Do(chromedp.SetUploadFiles(chromedp.CSS("[type=file]"), names))
	}

	b.Go("/albums/"+album).Press("Write a post").See("Add photos").Fill("text", "A <b>calm</b> crossing").Click(".rate label:nth-of-type(4)")
	choose("a.png", "b.png", "a.png")
	b.See("b.png: That is not a whole").Until(`document.querySelectorAll(".compose-photo").length == 2`).Shot("compose")
	choose("a.png", "a.png", "a.png", "a.png", "a.png", "a.png", "a.png", "a.png")
	b.See("nine photos at most").Press("Remove this photo").Press("Post").See("In review").See("A <b>calm</b> crossing")
	s.ApproveAll()
	id := s.Stranger.OK("GET /posts", nil).Has(M{"items.0.photos.#": 8, "items.0.stars": 4, "items.0.about.id": album}).Str("items.0.id")

	ann.OK("PUT /users/"+s.Admin.ID+"/follow", nil)
	bob.OK("PUT /users/"+s.Admin.ID+"/follow", nil)
	b = browsertest.Open(s).LogIn("bob").Go("/community").Press("Like").Until(`document.querySelector(".post-likers")`).Click(".post-excerpt")
	b.Fill("text", "Lovely").Press("Send").Until(`document.querySelector(".comment")`).Press("Report").Shot("post").Press("Send the report").See("A moderator will look")
	s.Admin.OK("GET /admin/reviews", nil).Has(M{"items.0.item_id": id})
	b.Press("ann").See("0 followers").Press("Follow").See("1 follower").Shot("profile").Press("1 in common").See("admin").Shot("common")
	b.Press("Community").Press("Following").See("New album").See("calm").Shot("following")
}

func TestCheckingInAndSpendingPoints(t *testing.T) {
	s := sitetest.Start(t)
	album, _ := s.Publish(M{"title": "Night Ferry", "price": 12_000}, "Dusk")
	s.SignUp("ann").Credit(12_000).Buy(album)
	s.Advance(8 * 24 * time.Hour)
	s.Admin = s.LogIn("admin")

	b := browsertest.Open(s).LogIn("ann").Go("/community").Press("Check in").See("0 days in a row").Press("Check in").See("1 day in a row")
	b.Until(`document.querySelector(".check-ins .checked")`).Shot("points").Press("Collect 120 points").See("125 points")
	b.Press("100 points").See("My coupons").Resize(1200, 800).Shot("points-wide").Press("History of points").See("-100")

	b = browsertest.Open(s).LogIn("admin").Go("/console/money/points").Fill("rewards.0.points", "").Fill("rewards.4.points", "70").Fill("rewards.4.amount", "0.50")
	b.Shot("point-rules").Press("Save").See("Saved")
	require.JSONEq(t, "[[70,500,1000],[50,550,1200]]", s.Stranger.OK("GET /points", nil).Str("[rewards.#.points,rewards.#.amount]"))
}
