package scenarios_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"storyhall/internal/access"
	"storyhall/internal/client"
	"storyhall/test/sitetest"
)

func setAvatar(u *sitetest.User) (url string) {
	u.OK("PUT /me/avatar", asImage(sitetest.GreyImage(90, 60)))
	return u.OK("GET /me", nil).Str("avatar_url")
}

func TestPublicPagesShowNothingPrivate(t *testing.T) {
	s := start(t)
	ann := s.SignUp("annika77")
	s.Stranger.OK("GET /users/"+ann.ID, nil).Has(M{"name": "annika77"})
	ann.OK("PATCH /me", M{"nickname": " <b>Night\n owl</b>\u202e", "intro": "I listen.", "real_name": "Annika Berg", "city": "Uppsala", "birthday": "1990-01-31"})
	ann.OK("PATCH /me", M{"language": "zh"})
	ann.OK("GET /me", nil).Has(M{"nickname": "<b>Night owl</b>", "real_name": "Annika Berg", "city": "Uppsala", "birthday": "1990-01-31", "language": "zh"})

	page := string(s.Stranger.Fetch("GET /users/" + ann.ID).Is(200).Body)
	require.Contains(t, page, "&lt;b&gt;Night owl")
	public := page + string(s.Stranger.OK("GET /users/"+ann.ID, nil).Has(M{"intro": "I listen."}).Body) + string(s.Admin.OK("GET /admin/events", nil).Body)
	for _, private := range []string{"annika77", "Berg", "Uppsala", "1990-01-31"} {
		require.NotContains(t, public, private)
	}
	ann.OK("PATCH /me", M{"nickname": ""})
	s.Stranger.OK("GET /users/"+ann.ID, nil).Has(M{"name": "user-" + ann.ID[20:]})
	for _, birthday := range []string{"1990-02-30", "2999-01-01"} {
		ann.Call("PATCH /me", M{"birthday": birthday}).Refused(422, "invalid")
	}
}

func TestAUsernameThatIsAnAddressOrANumberIsNeverShown(t *testing.T) {
	s := start(t)
	for _, username := range []string{"ann@example.com", "+86-138-0013-8000", "tel１３８００１３８０００"} {
		user := s.SignUp(username).ID
		s.Stranger.OK("GET /users/"+user, nil).Has(M{"name": "user-" + user[20:]})
		s.Admin.OK("GET /admin/users?q="+strings.ReplaceAll(username, "+", "%2B"), nil).Has(M{"items.0.id": user})
	}
}

func TestAProfileGoesThroughReview(t *testing.T) {
	s := start(t)
	ann, mo := s.SignUp("ann"), s.SignUp("mo", access.Moderator)
	s.Admin.OK("PUT /admin/word-list", M{"words": []string{"casino"}})
	ann.OK("PATCH /me", M{"nickname": "Owl"})
	ann.OK("PATCH /me", M{"nickname": "Best casino"})
	require.NotEmpty(t, ann.OK("GET /me", nil).Has(M{"nickname": "Owl"}).Str("profile_rejection"))

	first, second := setAvatar(ann), setAvatar(ann)
	s.ApproveAll()
	s.Stranger.OK("GET /users/"+ann.ID, nil).Has(M{"name": "Owl", "avatar_url": second})
	require.Equal(t, "image/jpeg", s.Stranger.Fetch("GET "+second).Is(200).Header.Get("Content-Type"))
	ann.Call("PUT /me/avatar", client.Body{Reader: strings.NewReader("<svg onload='alert(1)'/>"), Type: "image/svg+xml"}).Refused(422, "unreadable_image")

	mo.OK("DELETE /admin/users/"+ann.ID+"/profile", nil)
	s.Stranger.OK("GET /users/"+ann.ID, nil).Has(M{"name": "user-" + ann.ID[20:], "avatar_url": ""})
	for _, unused := range []string{first, second} {
		s.Eventually("an unused avatar is deleted", func() bool { return s.Stranger.Fetch("HEAD "+unused).Status == 404 })
	}
}

func TestANewAvatarWaitsForAModerator(t *testing.T) {
	s := start(t)
	ann, mo := s.SignUp("ann"), s.SignUp("mo", access.Moderator)
	public := func(parts M) { s.Stranger.OK("GET /users/"+ann.ID, nil).Has(parts) }
	first := setAvatar(ann)
	ann.OK("PATCH /me", M{"nickname": "Owl"}) // new words must not carry the picture through
	public(M{"avatar_url": ""})
	ann.OK("GET /me", nil).Has(M{"profile_in_review": true})
	queue := mo.OK("GET /admin/reviews", nil).Has(M{"total": 1, "items.0.item_id": ann.ID, "items.0.image_urls.#": 1})
	mo.Fetch("GET " + queue.Str("items.0.image_urls.0")).Is(200)
	verdictOn(mo, queue.Str("items.0.id"), "approve", "")
	public(M{"name": "Owl", "avatar_url": first})

	ann.OK("PATCH /me", M{"nickname": "Lark"})
	public(M{"name": "Lark", "avatar_url": first})

	second := setAvatar(ann)
	verdictOn(mo, reviewQueue(s).Str("items.0.id"), "reject", "Not here")
	public(M{"name": "Lark", "avatar_url": first})
	s.Eventually("the rejected one is deleted", func() bool { return s.Stranger.Fetch("HEAD "+second).Status == 404 })

	setAvatar(ann)
	ann.OK("DELETE /me/avatar", nil)
	public(M{"avatar_url": ""})
	reviewQueue(s).Has(M{"total": 0})

	own := setAvatar(s.Admin)
	s.Stranger.OK("GET /users/"+s.Admin.ID, nil).Has(M{"avatar_url": own})
}
