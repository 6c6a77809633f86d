package scenarios_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"storyhall/internal/access"
	"storyhall/test/sitetest"
)

func TestVisitsAreCountedByDayWithNoAddress(t *testing.T) {
	s := sitetest.Start(t)
	album, _ := s.Publish(M{"title": "Tales"})
	ann, page := s.SignUp("ann"), "GET /albums/"+album
	figures := func(site, ofAlbum string) {
		t.Helper()
		s.Admin.OK("GET /admin/visits?days=2", nil).Has(M{"[days.#.views,days.#.visitors]": site})
		s.Admin.OK(page+"/visits?days=2", nil).Has(M{"[days.#.views,days.#.visitors]": ofAlbum})
	}
	toMorning(s)
	ann.Fetch(page).Is(200)
	ann.Fetch(page).Is(200)
	s.Stranger.Fetch(page, "User-Agent", "Firefox/140").Is(200)
	s.Stranger.Fetch("GET /", "User-Agent", "Safari/26").Is(200)

	ann.Fetch(page, "Referer", s.URL+"/albums/"+album).Is(200)
	s.Stranger.Fetch(page, "User-Agent", "Mozilla/5.0 (compatible; Googlebot/2.1)").Is(200)
	s.Stranger.Fetch("GET /albums/none").Is(404)
	figures("[[0,4],[0,3]]", "[[0,3],[0,2]]")

	s.Restart() // a clean stop saves signals
	figures("[[0,4],[0,3]]", "[[0,3],[0,2]]")
	ann.Fetch(page).Is(200)
	figures("[[0,5],[0,3]]", "[[0,4],[0,2]]")
	s.Advance(24 * time.Hour)
	ann.Fetch(page).Is(200)
	figures("[[5,1],[3,1]]", "[[4,1],[2,1]]")

	logged := string(s.Admin.OK("GET /admin/events?entity=visits", nil).Body)
	require.Contains(t, logged, "visits.counted")
	for _, personal := range []string{"127.0.0.1", "Firefox", ann.ID} {
		require.NotContains(t, logged, personal)
	}
	ann.Call(page+"/visits", nil).Refused(403, "forbidden")
	require.Contains(t, string(s.Admin.Fetch("GET /studio/albums/"+album).Is(200).Body), "Unique visitors")
}

func TestAVenuesOwnerSeesItsVisits(t *testing.T) {
	s := sitetest.Start(t)
	toMorning(s)
	owner := s.SignUp("owner", access.Creator)
	venue := owner.OK("POST /venues", M{"name": "Teahouse", "lat": 30, "lon": 120}).ID()
	path := "GET /venues/" + venue
	s.Stranger.Fetch(path).Is(200)
	s.Stranger.Fetch(path).Is(200)
	owner.OK(path+"/visits?days=1", nil).Has(M{"days.0.views": 2, "days.0.visitors": 1})
	s.SignUp("app").OK("POST /visits", M{"venue_id": venue})
	s.Stranger.OK("POST /visits", M{})
	s.Stranger.Call("POST /visits", M{"album_id": venue}).Refused(404, "no_such_album")
	owner.OK(path+"/visits?days=1", nil).Has(M{"days.0.views": 3, "days.0.visitors": 2})
	s.Admin.OK("GET /admin/visits?days=1", nil).Has(M{"days.0.views": 4})
	require.Contains(t, string(owner.Fetch("GET /studio/venues/"+venue).Is(200).Body), "Unique visitors")
	s.SignUp("ann").Call(path+"/visits", nil).Refused(403, "forbidden")
}

// toMorning moves the clock to the next nine o'clock in the site's zone, so that no day ends by itself during a test.
func toMorning(s *sitetest.Site) {
	s.Advance(s.Now().Truncate(24 * time.Hour).Add(25 * time.Hour).Sub(s.Now()))
}
