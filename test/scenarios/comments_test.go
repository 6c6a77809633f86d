package scenarios_test

import (
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"storyhall/internal/access"
	"storyhall/test/sitetest"
)

func TestCommentsFormThreads(t *testing.T) {
	s := sitetest.Start(t)
	album, _ := s.Publish(M{"title": "Tales"})
	other, _ := s.Publish(M{"title": "Other"})
	ann, bob, path := s.SignUp("ann"), s.SignUp("bob"), " /albums/"+album+"/comments"

	first := ann.Comment(album, M{"text": " Lovely <b>voice</b> "})
	reply := bob.Comment(album, M{"text": "Agreed", "reply_to": first})
	for _, text := range []string{"Thanks", "Again", "Once more"} {
		s.Admin.Comment(album, M{"text": text, "reply_to": reply})
	}
	bob.Comment(album, M{"text": "Second thread"})
	bob.OK("PUT /comments/"+first+"/like", nil)
	bob.OK("GET"+path, nil).Has(M{
		"items.0.text": "Second thread", "items.1.text": "Lovely <b>voice</b>", "items.1.author.name": "ann", "items.1.likes": 1,
		"items.1.liked": true, "items.1.deletable": false, "items.1.reply_count": 4, "items.1.replies.#": 3,
		"items.1.replies.1.reply_to.name": "bob", "items.1.replies.1.by_owner": true, "items.1.replies.1.thread_id": first,
	})
	s.Stranger.OK("GET /comments/"+first+"/replies", nil).Has(M{"items.#.text": `["Agreed","Thanks","Again","Once more"]`})
	s.Stranger.OK("GET /albums/"+album, nil).Has(M{"statistics.comments": 6})

	s.Stranger.Call("POST"+path, M{"text": "Hello"}).Refused(401, "unauthenticated")
	ann.Call("POST"+path, M{"text": "  "}).Refused(422, "invalid")
	ann.Call("POST"+path, M{"text": strings.Repeat("长", 2001)}).Refused(422, "invalid")
	ann.Call("POST /albums/"+other+"/comments", M{"text": "Astray", "reply_to": first}).Refused(404, "no_such_comment")
	bob.Call("DELETE /comments/"+first, nil).Refused(403, "forbidden")

	ann.OK("DELETE /comments/"+first, nil)
	s.Stranger.OK("GET"+path, nil).Has(M{"items.1.status": "deleted", "items.1.text": "", "items.1.author": "", "items.1.reply_count": 4})
	moderator := s.SignUp("mia", access.Moderator)
	for _, id := range s.Stranger.OK("GET /comments/"+first+"/replies", nil).Strings("items.#.id") {
		moderator.OK("DELETE /comments/"+id, nil)
	}
	s.Stranger.OK("GET"+path, nil).Has(M{"items.#": 1})
	s.Stranger.OK("GET /albums/"+album, nil).Has(M{"statistics.comments": 1})

	last := s.Stranger.OK("GET"+path, nil).Str("items.0.id")
	s.Admin.OK("POST /albums/"+album+"/unpublish", nil)
	s.Stranger.Call("GET"+path, nil).Refused(404, "no_such_album")
	s.Stranger.Call("GET /comments/"+last, nil).Refused(404, "no_such_comment")
	ann.Call("POST"+path, M{"text": "Hello"}).Refused(404, "no_such_album")
}

func TestOnlyItsAuthorSeesARejectedComment(t *testing.T) {
	s := sitetest.Start(t)
	album, _ := s.Publish(M{"title": "Tales"})
	ann, path := s.SignUp("ann"), " /albums/"+album+"/comments"
	s.Admin.OK("PUT /admin/word-list", M{"words": []string{"casino"}})

	id := ann.OK("POST"+path, M{"text": "Visit my CASINO tonight"}).Has(M{"status": "rejected"}).ID()
	require.Contains(t, ann.OK("GET"+path, nil).Has(M{"items.#": 0}).Str("withheld.0.reason"), "casino")
	s.Stranger.OK("GET"+path, nil).Has(M{"items.#": 0, "withheld.#": 0})
	s.Stranger.Call("GET /comments/"+id, nil).Refused(404, "no_such_comment")
	s.Admin.Call("POST"+path, M{"text": "No", "reply_to": id}).Refused(404, "no_such_comment")
	s.Stranger.OK("GET /albums/"+album, nil).Has(M{"statistics.comments": 0})
	require.NotContains(t, string(s.Admin.OK("GET /admin/events", nil).Body), "tonight")
}

func TestRatingsLikesAndFavourites(t *testing.T) {
	s := sitetest.Start(t)
	id, tracks := s.Publish(M{"title": "Tales"}, "One")
	ann, bob, album := s.SignUp("ann"), s.SignUp("bob"), " /albums/"+id

	ann.OK("PUT"+album+"/rating", M{"stars": 1})
	ann.OK("PUT"+album+"/rating", M{"stars": 5})
	bob.OK("PUT"+album+"/rating", M{"stars": 4})
	bob.Call("PUT"+album+"/rating", M{"stars": 6}).Refused(422, "invalid")
	s.Admin.Call("PUT"+album+"/rating", M{"stars": 5}).Refused(403, "own_rating")
	for range 2 {
		for _, mark := range []string{album + "/like", album + "/favourite", " /tracks/" + tracks[0] + "/favourite"} {
			ann.OK("PUT"+mark, nil)
		}
	}
	ann.Call("PUT /tracks/"+id+"/like", nil).Refused(404, "no_such_track")

	ann.OK("GET"+album+"/reactions", nil).Has(M{"rating": 4.5, "stars": "[0,0,0,1,1]", "likes": 1, "mine.stars": 5, "mine.like": true})
	s.Stranger.OK("GET"+album, nil).Has(M{"statistics.rating": 4.5, "statistics.ratings": 2, "statistics.likes": 1, "statistics.favourites": 1})
	ann.OK("GET /me/favourites/albums", nil).Has(M{"items.#.title": `["Tales"]`})
	ann.OK("GET /me/favourites/tracks", nil).Has(M{"items.#.title": `["One"]`})

	for _, mark := range []string{"/like", "/like", "/favourite", "/rating"} {
		ann.OK("DELETE"+album+mark, nil)
	}
	ann.OK("GET"+album+"/reactions", nil).Has(M{"rating": 4, "likes": 0, "favourites": 0, "mine.stars": 0})
	ann.OK("GET /me/favourites/albums", nil).Has(M{"items.#": 0})
}

func TestAnErasedPersonsCommentsAndMarksAreGone(t *testing.T) {
	s := sitetest.Start(t)
	id, tracks := s.Publish(M{"title": "Tales"}, "One")
	ann, bob, album := s.SignUp("ann"), s.SignUp("bob"), " /albums/"+id
	answered := ann.Comment(id, M{"text": "Answered"})
	bob.Comment(id, M{"text": "An answer", "reply_to": answered})
	alone := ann.Comment(id, M{"text": "Alone"})
	ann.OK("PUT"+album+"/rating", M{"stars": 1})
	ann.OK("PUT"+album+"/like", nil)
	ann.OK("PUT"+album+"/subscription", nil)
	ann.Listen(tracks[0], time.Second)

	ann.OK("DELETE /me", M{"password": sitetest.Password})
	bob.OK("GET"+album+"/comments", nil).Has(M{"items.#": 1, "items.0.status": "deleted", "items.0.author": "", "items.0.replies.0.text": "An answer"})
	bob.Call("GET /comments/"+alone, nil).Refused(404, "no_such_comment")
	bob.Call("POST"+album+"/comments", M{"text": "Hello?", "reply_to": alone}).Refused(404, "no_such_comment")
	bob.OK("GET"+album, nil).Has(M{"statistics.comments": 1, "statistics.ratings": 0, "statistics.likes": 0, "statistics.subscriptions": 0, "statistics.plays": 1})
}

func TestABuyerStillCommentsOnAnUnpublishedAlbum(t *testing.T) {
	s := sitetest.Start(t)
	album, tracks := s.Publish(M{"title": "Tales", "price": 500}, "One")
	ann := s.SignUp("ann").Credit(500)
	ann.Call("GET /tracks/"+tracks[0]+"/cues", nil).Refused(402, "purchase_required")
	ann.Buy(album)
	s.Admin.OK("POST /albums/"+album+"/unpublish", nil)

	ann.Comment(album, M{"text": "Glad that I bought it"})
	ann.OK("PUT /me/queue/"+tracks[0], nil)
	ann.OK("GET /tracks/"+tracks[0]+"/cues", nil).Has(M{"items.#": 0})
}
