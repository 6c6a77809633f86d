package scenarios_test

import (
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"storyhall/test/sitetest"
)

// These are of work that leaves out what it need not read, and must still miss nothing.

func TestAMonthsFilesHaveAnOrderWhoseQuoteIsFromTheMonthBefore(t *testing.T) {
	s := sitetest.Start(t)
	s.Admin.OK("PUT /admin/settings", M{"name": "Hall", "currency": "CNY", "time_zone": "UTC"})
	early, _ := s.Publish(M{"title": "Early", "access": "paid", "price": 100})
	late, _ := s.Publish(M{"title": "Late", "access": "paid", "price": 100})
	s.SignUp("ann").Credit(200)
	now := s.Now().UTC()
	turn := time.Date(now.Year(), now.Month()+2, 1, 0, 0, 0, 0, time.UTC)
	s.Advance(turn.Sub(now) - 2*time.Minute)
	s.Admin = s.LogIn("admin")
	ann := s.LogIn("ann")
	first, quote := ann.Buy(early).ID(), ann.Quote(late)
	s.Advance(3 * time.Minute)
	second := ann.Order(quote).Is(201).ID()

	for _, file := range []string{"orders", "ledger"} {
		for months, want := range map[int][2]bool{-1: {true, false}, 0: {false, true}, 1: {false, false}} {
			rows := string(s.Admin.OK("GET /admin/"+file+".csv?month="+turn.AddDate(0, months, 0).Format("2006-01"), nil).Body)
			require.Equal(t, want, [2]bool{strings.Contains(rows, first), strings.Contains(rows, second)}, "%s, %d months on", file, months)
		}
	}
}

func TestSearchFollowsATagToAnotherGroup(t *testing.T) {
	s := sitetest.Start(t)
	books := s.Admin.OK("POST /categories", M{"name": M{"en": "Night books"}}).ID()
	group := func(name string, tags ...M) M { return M{"name": M{"en": name}, "tags": tags} }
	solo, long := M{"name": M{"en": "Solo"}}, M{"name": M{"en": "Long"}}
	s.Admin.OK("PATCH /categories/"+books, M{"tag_groups": []M{group("Voices", solo), group("Length", long)}})
	tags := s.Stranger.OK("GET /categories", nil).Strings(byID(books) + "tag_groups.#.tags.#.id|@flatten")
	solo["id"], long["id"] = tags[0], tags[1]
	s.Publish(M{"title": "Tale", "category_id": books, "tag_ids": tags[:1]})
	found := func() bool {
		return s.Stranger.OK("GET /search?category="+books+"&tag="+tags[0], nil).Int("total") == 1
	}
	s.Eventually("the album is found by its tag", found)

	s.Admin.OK("PATCH /categories/"+books, M{"tag_groups": []M{group("Length", long), group("Voices", solo)}})
	s.Publish(M{"title": "Later", "category_id": books})
	s.Eventually("the index has passed the change", func() bool { return s.Stranger.OK("GET /search?category="+books, nil).Int("total") == 2 })
	s.Eventually("the album is still found by its tag", found)
}
