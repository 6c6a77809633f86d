package scenarios_test

import (
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/goccy/go-json"
	"github.com/stretchr/testify/require"

	"storyhall/internal/access"
	"storyhall/test/sitetest"
)

// rowOf returns a plan in the format of pretix with one row, whose seats have those numbers and stand at those places.
func rowOf(seats map[string]int) M {
	var row []M
	for number, x := range seats {
		row = append(row, M{"seat_guid": "s" + number, "seat_number": number, "category": "A", "position": M{"x": x, "y": 0}})
	}
	boxes := []M{{"seat_guid": "box", "seat_number": "1", "category": "Box", "position": M{"x": 0, "y": 0}}}
	return M{"name": "Hall", "categories": []M{{"name": "A"}, {"name": "Box"}}, "zones": []M{{"name": "Main", "rows": []M{
		{"row_number": "1", "seats": row}, {"row_number": "2", "position": M{"x": 0, "y": 200}, "seats": boxes},
	}}}}
}

func TestAShowIsReviewedLikeAnAlbum(t *testing.T) {
	t.Parallel()
	s := sitetest.Start(t)
	owner := s.NewCreator("owner")
	id := owner.PutOn(M{"title": "Rain <b>Tales</b>", "performers": []string{" Shan Tianfang ", ""}, "notes": "**Doors** at seven"})
	at := "/shows/" + id
	s.Stranger.Call("GET "+at, nil).Refused(404, "no_such_show")
	s.SignUp("ann").Credit(100).Book(id, nil).Refused(404, "no_such_show")

	s.ApproveAll()
	s.Stranger.OK("GET "+at, nil).Has(M{
		"status": "published", "performers": `["Shan Tianfang"]`, "notes_html": "<p><strong>Doors</strong> at seven</p>",
		"limit_per_account": 6, "limit_per_order": 6, "tiers.0.remaining": 10, "venue.city": "Suzhou",
	})
	require.Contains(t, string(s.Stranger.Fetch("GET "+at).Is(200).Body), "Rain &lt;b&gt;Tales")
	require.Contains(t, owner.OK("GET /me/notices", nil).Str("items.0.text"), "has passed review")

	owner.OK("PUT "+at, M{"title": "Snow Tales"}).Has(M{"status": "published", "edit.status": "in_review"})
	owner.OK("PUT "+at+"/cover", asImage(sitetest.GreyImage(30, 40)))
	url := owner.OK("GET /studio"+at, nil).Has(M{"title": "Snow Tales"}).Str("poster_url")
	s.Stranger.OK("GET "+at, nil).Has(M{"title": "Rain <b>Tales</b>", "poster_url": ""})
	s.Stranger.Fetch("GET " + url).Is(404)
	owner.Call("PUT "+at+"/tiers", M{"tiers": []M{{"name": "Unreviewed", "price": 1, "capacity": 1}}}).Refused(409, "show_is_published")
	s.ApproveAll()
	s.Stranger.OK("GET "+at, nil).Has(M{"title": "Snow Tales", "poster_url": url})
	s.Stranger.Fetch("GET " + url).Is(200)

	owner.Call("DELETE /me", M{"password": sitetest.Password}).Refused(409, "shows_open")
	s.Admin.OK("POST "+at+"/takedown", M{"reason": "Fraud"}).Has(M{"status": "removed"})
	s.Stranger.Call("GET "+at, nil).Refused(404, "no_such_show")
	s.Stranger.Fetch("GET " + url).Is(404)
	owner.OK("DELETE /me", M{"password": sitetest.Password})
}

func TestBadShowsAreRefused(t *testing.T) {
	t.Parallel()
	s := sitetest.Start(t)
	venue := s.Admin.OK("POST /venues", M{"name": "Hall", "lat": 1, "lon": 1}).ID()
	plan, later := rowOf(map[string]int{"1": 0}), s.Now().Add(time.Hour)
	for says, fields := range map[string]M{
		"start in the future":     {"starts_at": s.Now().Add(-time.Hour)},
		"is not a time":           {"starts_at": "next Friday"},
		"end after it starts":     {"ends_at": s.Now()},
		"before the show does":    {"sale_starts_at": later.Add(time.Hour)},
		"later time for everyone": {"vip_sale_starts_at": s.Now()},
		"No published album":      {"album_ids": []string{"nothing"}},
		"either a capacity":       {"tiers": []M{{"name": "A", "price": 1}}},
		"name of its own":         {"tiers": []M{{"name": "A", "price": 1, "capacity": 1}, {"name": "a ", "price": 1, "capacity": 1}}},
		"no seating plan":         {"tiers": []M{{"name": "A", "price": 1, "category": "A"}}},
		"has only “A”, “Box”":     {"tiers": []M{{"name": "A", "price": 1, "category": "B"}}, "seating_plan": plan},
		"has no seats":            {"seating_plan": M{"zones": []M{{"rows": []M{}}}}},
	} {
		body := M{"title": "Tales", "venue_id": venue, "starts_at": later, "tiers": []M{{"name": "A", "price": 1, "capacity": 1}}}
		maps.Copy(body, fields)
		require.Contains(t, s.Admin.Call("POST /shows", body).Is(422).Str("detail"), says)
	}
	s.Admin.OK("GET /studio/shows", nil).Has(M{"items.#": 0})
}

func TestAShowAfterADaylightSavingChangeKeepsItsInstant(t *testing.T) {
	t.Parallel()
	s := sitetest.Start(t)
	berlin := s.Admin.OK("POST /venues", M{"name": "Saal", "lat": 52.5, "lon": 13.4, "time_zone": "Europe/Berlin"}).ID()
	id := s.Admin.PutOn(M{"venue_id": berlin, "starts_at": "2090-03-26T17:30:00Z", "sale_starts_at": "2090-03-25T19:30"})
	at := "/shows/" + id
	for range 2 { // as the studio's forms save it
		s.Stranger.OK("GET "+at, nil).Has(M{"starts_at": "2090-03-26T19:30:00+02:00", "sale_starts_at": "2090-03-25T19:30:00+01:00", "time_zone": "Europe/Berlin"})
		s.Admin.OK("PUT "+at, M{"title": "Tales by Night", "sale_starts_at": "2090-03-25T19:30"})
		s.Admin.OK("POST "+at+"/move", M{"starts_at": "2090-03-26T19:30"})
	}
	require.NotContains(t, s.EventTypes(id), "show.moved")
	require.NotContains(t, s.EventTypes(id), "show.terms_changed")
	require.Contains(t, string(s.Stranger.Fetch("GET "+at).Body), "Sun 26 Mar 2090, 19:30")
	require.Contains(t, string(s.Stranger.OK("GET "+at+"/calendar.ics", nil).Body), "DTSTART:20900326T173000Z\r\n")

	require.Contains(t, s.Admin.Call("POST "+at+"/move", M{"starts_at": "2090-03-26T02:30"}).Is(422).Str("detail"), "skip")
	require.Contains(t, s.Admin.Call("POST "+at+"/move", M{"starts_at": "2090-10-29T02:30"}).Is(422).Str("detail"), "twice")
	s.Admin.OK("POST "+at+"/move", M{"starts_at": "2090-10-29T02:30:00+02:00"})
	s.Admin.OK("POST "+at+"/move", M{"starts_at": "2090-10-29T02:30"})
	s.Stranger.OK("GET "+at, nil).Has(M{"starts_at": "2090-10-29T02:30:00+02:00"})
}

func TestShowsAreFoundByCityCategoryDateAndWords(t *testing.T) {
	t.Parallel()
	s := sitetest.Start(t)
	owner := s.SignUp("owner", access.Creator)
	venue := func(city string) string {
		return s.Admin.OK("POST /venues", M{"name": "大剧院", "city": city, "lat": 1, "lon": 1, "time_zone": "Asia/Shanghai"}).ID()
	}
	beijing, york := venue("北京"), venue("New York")
	first := owner.PutOn(M{"title": "三国演义", "category": "storytelling", "venue_id": beijing, "starts_at": "2090-05-02T00:30"})
	second := owner.OK("POST /shows/"+first+"/dates", M{"venue_id": york, "starts_at": "2090-05-09T19:30"}).ID()
	comedy := owner.PutOn(M{"title": "Late Laughs", "performers": []string{"Guo"}, "category": "comedy", "venue_id": york, "starts_at": "2090-05-01T20:00"})
	finds := func(query string, want ...string) {
		t.Helper()
		s.Eventually(query+" finds "+strings.Join(want, " "), func() bool {
			return strings.Join(s.Stranger.OK("GET /shows?"+query, nil).Strings("items.#.id"), " ") == strings.Join(want, " ")
		})
	}
	finds("", comedy, first)
	owner.OK("POST /shows/"+second+"/publish", nil)
	finds("city=new+YORK", comedy, second)
	finds("city=new+york&category=storytelling", second)
	finds("from=2090-05-02&to=2090-05-02", first) // the day at the venue, not in UTC
	finds("q=sanguo", first, second)
	finds("q=guo&category=comedy", comedy)
	s.Stranger.OK("GET /shows?city=北京", nil).Has(M{"total": 1, "cities.new york": 2, "categories.storytelling": 1})
	s.Stranger.Call("GET /shows?from=May", nil).Refused(422, "invalid")
	require.Equal(t, []string{first, second}, s.Stranger.OK("GET /shows/"+second+"/dates", nil).Strings("items.#.id"))
	require.Equal(t, []string{comedy, second}, s.Stranger.OK("GET /venues/"+york+"/shows", nil).Strings("items.#.id"))

	owner.OK("POST /shows/"+comedy+"/unpublish", nil)
	owner.OK("POST /shows/"+first+"/cancel", nil)
	finds("", second)
	s.Stranger.OK("GET /shows/"+first, nil).Has(M{"status": "cancelled"})
	owner.OK("PUT /shows/"+comedy+"/tiers", M{"tiers": []M{{"name": "Unreviewed", "price": 1, "capacity": 1}}})
	owner.OK("POST /shows/"+comedy+"/cancel", nil)
	s.Stranger.Call("GET /shows/"+comedy, nil).Refused(404, "no_such_show")
}

func TestARealPlanSellsOut(t *testing.T) {
	file, err := os.ReadFile(filepath.Join(os.Getenv("STORYHALL_SAMPLES"), "seatmaps", "theatre-teater-besar-jakarta.json"))
	if err != nil {
		t.Skip("STORYHALL_SAMPLES names no folder with a real seating plan")
	}
	s := sitetest.Start(t)
	id := s.Admin.PutOn(M{"seating_plan": json.RawMessage(file), "limit_per_account": 100_000})
	at := "/shows/" + id
	s.Admin.OK("POST "+at+"/unpublish", nil)
	var tiers []M
	for _, category := range s.Admin.OK("GET "+at, nil).Strings(`plan.categories.#(seats>0)#.name`) {
		tiers = append(tiers, M{"name": category, "price": 0, "category": category})
	}
	s.Admin.OK("PUT "+at+"/tiers", M{"tiers": tiers})
	s.Admin.OK("POST "+at+"/publish", nil)
	show, sold := s.Admin.OK("GET "+at, nil), map[string]bool{}
	for _, tier := range show.Get("tiers").Array() {
		for left := tier.Get("remaining").Int(); left > 0; left -= 50 {
			s.Admin.Book(id, M{"tier": tier.Get("name").Str, "quantity": min(left, 50), "split": true}).Is(201)
			for _, seat := range s.Admin.OK("GET /me/tickets?limit=50", nil).Strings("items.#.seat_id") {
				sold[seat] = true
			}
		}
		s.Admin.Book(id, M{"tier": tier.Get("name").Str}).Refused(409, "sold_out")
	}
	require.Len(t, sold, show.Int("plan.seats"))
}

func TestAStadiumIsStoredInPages(t *testing.T) {
	t.Parallel()
	s := sitetest.Start(t)
	id := s.Admin.PutOn(M{
		"layout": M{"sections": []M{{"name": "S", "rows": 500, "seats": 100}}}, "tiers": []M{{"name": "Stands", "price": 0, "category": "S"}},
	})
	require.Greater(t, s.Stranger.OK("GET /shows/"+id, nil).Int("plan.pages"), 1)
	far := []string{"S-41-96", "S-41-97", "S-500-100"} // the first two are in different documents
	s.Admin.Book(id, M{"seat_ids": far, "quantity": 2}).Is(201)
	s.Restart()
	for _, seat := range far {
		s.Admin.Book(id, M{"seat_ids": []string{seat}}).Refused(409, "sold_out")
	}
	require.Equal(t, "[49995]", remaining(s, id))
}
