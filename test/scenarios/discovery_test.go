package scenarios_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"storyhall/test/sitetest"
)

func TestAPromotedAlbumWeighsTenfoldInItsCategoryForItsPeriod(t *testing.T) {
	s := sitetest.Start(t)
	books := newShelf(s, "Books", "", false)
	crime := newShelf(s, "Crime", books, true)
	cold, other := publishTitle(s, "cold tale", M{"category_id": crime}), publishTitle(s, "other", M{"category_id": crime})
	ann := s.SignUp("ann")
	ann.OK("PUT /albums/"+publishTitle(s, "hot tale", M{"category_id": crime})+"/subscription", nil)
	promote := func(by *sitetest.User, album string) *sitetest.Answer {
		return by.Call("POST /admin/promotions", M{"album_id": album, "starts_at": s.Now().Add(time.Hour), "ends_at": s.Now().Add(2 * time.Hour)})
	}
	promote(ann, cold).Refused(403, "forbidden")
	promote(s.Admin, cold).Is(201)
	s.Admin.OK("DELETE /admin/promotions/"+promote(s.Admin, other).ID(), nil)
	s.Admin.OK("GET /admin/promotions", nil).Has(M{"items.#": 1, "items.0.album_title": "cold tale"})
	require.Equal(t, "hot tale cold tale", titlesFound(s, "q=tale&category="+crime))

	s.Advance(time.Hour)
	ann.OK("GET /search?q=tale&category="+crime, nil).Has(M{"total": 2, "items.0.id": cold, "items.0.promoted": true, "items.1.promoted": false})
	ann.OK("GET /search?q=hot&category="+crime, nil).Has(M{"total": 1, "items.0.title": "hot tale"})
	ann.OK("GET /search?q=tale&category="+books, nil).Has(M{"items.1.id": cold, "items.1.promoted": false})
	ann.OK("GET /home", nil).Has(M{byID(books) + "categories.0.albums.0.id": cold, byID(books) + "categories.0.albums.0.promoted": true})
	require.Contains(t, string(ann.Fetch("GET /search?category="+crime).Body), "Promoted")

	s.Advance(time.Hour)
	require.Equal(t, "hot tale cold tale", titlesFound(s, "q=tale&category="+crime))
	s.Admin.OK("GET /admin/promotions", nil).Has(M{"items.#": 0})
}

func TestHomeShowsSevenPinnedCategoriesWithSixAlbums(t *testing.T) {
	s := sitetest.Start(t)
	books := newShelf(s, "Books", "", false)
	newShelf(s, "Not pinned", books, false)
	var pinned, albums []string
	for i := range 8 {
		pinned = append(pinned, newShelf(s, fmt.Sprint("Shelf ", i), books, true))
	}
	for i := range 7 {
		albums = append(albums, publishTitle(s, fmt.Sprint("Tale ", i), M{"category_id": pinned[1]}))
	}
	s.SignUp("ann").OK("PUT /albums/"+albums[0]+"/subscription", nil)
	s.Eventually("the hottest is first", func() bool {
		return indexed(s).OK("GET /home", nil).Str(byID(books)+"categories.1.albums.0.id") == albums[0]
	})
	home := s.Stranger.OK("GET /home", nil).Has(M{byID(books) + "categories.1.albums.#": 6})
	require.Equal(t, pinned[:7], home.Strings(byID(books)+"categories.#.id"))
}

func TestChartsRankATopCategoryByEachCount(t *testing.T) {
	s := sitetest.Start(t)
	books, ann := newShelf(s, "Books", "", false), s.SignUp("ann").Credit(100)
	crime := newShelf(s, "Crime", books, false)
	_, tracks := s.Publish(M{"title": "plays", "category_id": crime}, "One")
	ann.Listen(tracks[0], 2*time.Second)
	ann.OK("PUT /albums/"+publishTitle(s, "subscriptions", M{"category_id": crime})+"/subscription", nil)
	ann.Buy(publishTitle(s, "purchases", M{"category_id": books, "price": 100}))
	s.Admin.Comment(publishTitle(s, "comments", M{"category_id": books}), M{"text": "Good"})
	publishTitle(s, "elsewhere", nil)

	s.Eventually("heat weighs the counts", func() bool {
		return strings.Join(indexed(s).OK("GET /charts?category="+books, nil).Strings("items.#.score"), " ") == "0.4 0.3 0.2 0.1"
	})
	for _, by := range []string{"plays", "subscriptions", "purchases", "comments"} {
		ann.OK("GET /charts?category="+books+"&by="+by, nil).Has(M{"items.0.title": by, "items.0.score": 1, "items.1.score": 0})
	}
	ann.Call("GET /charts?category=none", nil).Refused(404, "no_such_category")
}

func TestForYouGoesBySearchesAndListeningUntilTheyAreCleared(t *testing.T) {
	s := sitetest.Start(t)
	crime, ann := newShelf(s, "Crime", "", false), s.SignUp("ann")
	_, tracks := s.Publish(M{"title": "Heard", "category_id": crime}, "One")
	publishTitle(s, "Alike", M{"category_id": crime})
	for _, title := range []string{"Lantern", "A", "B", "C", "D"} {
		publishTitle(s, title, nil)
	}
	ann.Listen(tracks[0], 2*time.Second)
	s.Advance(time.Minute)
	indexed(s)
	ann.OK("GET /search?q=lanturn", nil)
	for range 2 { // while the search waits as a signal, and once it is logged
		s.Eventually("the listening is saved", func() bool {
			return indexed(s) != nil && ann.OK("GET /me/for-you", nil).Str("items.1.title") == "Alike"
		})
		ann.OK("GET /me/for-you", nil).Has(M{
			"items.#": 5, "items.0.title": "Lantern", "items.0.reason.kind": "searched", "items.0.reason.text": "lanturn",
			"items.1.reason.kind": "listened", "items.1.reason.text": "Heard", "items.2.reason.kind": "popular",
		})
		s.Restart()
	}
	ann.OK("GET /me/data", nil).Has(M{"searches.0.text": "lanturn"})
	s.Admin.OK("GET /me/searches", nil).Has(M{"items.#": 0})
	require.Contains(t, s.EventTypes(ann.ID), "searches.noted")
	require.NotContains(t, string(s.Admin.OK("GET /admin/events", nil).Body), "lanturn")

	indexed(s)
	ann.OK("GET /search?q=alike", nil)
	ann.OK("DELETE /me/searches", nil)
	for range 2 {
		indexed(s)
		ann.OK("GET /me/searches", nil).Has(M{"items.#": 0})
		ann.OK("GET /me/for-you", nil).Has(M{"items.0.reason.kind": "popular"})
		s.Restart()
	}
}
