package scenarios_test

import (
	"cmp"
	"fmt"
	"math"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"storyhall/internal/access"
	"storyhall/test/sitetest"
)

func venueNames(u *sitetest.User, query string) []string {
	return u.OK("GET /venues?"+query, nil).Strings("items.#.name")
}

func TestAVenueAndItsEditsAreReviewed(t *testing.T) {
	t.Parallel()
	s := sitetest.Start(t)
	olga, ann := s.NewCreator("olga"), s.SignUp("ann")
	at := "/venues/" + olga.Call("POST /venues", M{"name": "老舍茶馆", "kind": " Teahouse", "city": "北京", "lat": 39.9, "lon": 116.39}).
		Is(201).Has(M{"status": "in_review"}).ID()
	ann.Call("GET "+at, nil).Refused(404, "no_such_venue")
	require.Empty(t, venueNames(ann, "near=39.9,116.39"))
	s.ApproveAll()
	require.Contains(t, olga.OK("GET /me/notices", nil).Str("items.0.text"), "老舍茶馆")
	ann.OK("PUT "+at+"/rating", M{"stars": 4})
	ann.OK("GET "+at, nil).Has(M{"kind": "teahouse", "time_zone": "Asia/Shanghai", "rating": 4})
	ann.OK("GET /venues?near=39.9,116.39", nil).Has(M{"items.0.rating": 4, "items.0.distance_m": 0})

	olga.OK("POST "+at+"/photos", asImage(sitetest.SmallImage()))
	olga.Call("PATCH "+at, M{"lat": 1}).Refused(422, "invalid")
	olga.Call("PATCH "+at, M{"time_zone": "Mars/Olympus"}).Refused(422, "invalid")
	olga.OK("PATCH "+at, M{"name": "新茶馆", "kind": "theatre", "lat": 30, "lon": 120, "opening_hours": "10:00-22:00", "average_price": 8800}).
		Has(M{"status": "published", "edit.status": "in_review"})
	photo := olga.OK("GET /studio"+at, nil).Has(M{"name": "新茶馆"})
	olga.Fetch("GET " + photo.Str("photos.0.url")).Is(200)
	ann.Fetch("GET " + photo.Str("photos.0.url")).Is(404)
	ann.OK("GET "+at, nil).Has(M{"name": "老舍茶馆", "photos.#": 0})
	require.Equal(t, []string{"老舍茶馆"}, venueNames(ann, "kind=teahouse&near=39.9,116.39&radius_m=10"))

	s.ApproveAll()
	ann.OK("GET "+at, nil).Has(M{"name": "新茶馆", "opening_hours": "10:00-22:00", "average_price": 8800})
	ann.Fetch("GET " + photo.Str("photos.0.small_url")).Is(200)
	require.Empty(t, venueNames(ann, "near=39.9,116.39&radius_m=10"))
	require.Empty(t, venueNames(ann, "kind=teahouse"))
	require.Equal(t, []string{"新茶馆"}, venueNames(ann, "kind=Theatre&city=北京"))
	ann.OK("GET /venue-kinds", nil).Has(M{"items": `[{"kind":"theatre","count":1}]`})
	s.Eventually("it is found by pinyin", func() bool { return len(venueNames(ann, "q=chaguan&kind=theatre")) == 1 })
	require.Empty(t, venueNames(ann, "q=chaguan&kind=teahouse"))

	olga.OK("PATCH "+at, M{"name": "Something else"})
	s.Admin.OK("POST /admin/reviews/verdicts", M{"ids": s.Admin.OK("GET /admin/reviews", nil).Strings("items.#.id"), "verdict": "reject", "reason": "No"})
	olga.OK("GET /studio"+at, nil).Has(M{"status": "published", "edit.status": "rejected", "edit.reason": "No"})
	olga.OK("DELETE "+at+"/edit", nil).Has(M{"edit": ""})
	olga.OK("DELETE "+at+"/photos/"+photo.Str("photos.0.id"), nil)
	s.ApproveAll()
	ann.Fetch("GET " + photo.Str("photos.0.url")).Is(404)

	olga.Call("DELETE /me", M{"password": sitetest.Password}).Refused(409, "venues_open")
	s.Admin.Call("PUT "+at+"/owner", M{"user": "ann"}).Refused(409, "not_a_creator")
	heir := s.SignUp("heir", access.Creator)
	s.Admin.OK("PUT "+at+"/owner", M{"user": "heir"})
	olga.Call("POST "+at+"/close", nil).Refused(403, "forbidden")
	heir.OK("POST "+at+"/close", nil)
	require.Empty(t, venueNames(ann, "near=30,120"))
	ann.OK("GET "+at, nil).Has(M{"status": "closed"})
}

func TestNearbyAtTheDateLineAndThePole(t *testing.T) {
	t.Parallel()
	s := sitetest.Start(t)
	for name, at := range map[string][2]float64{"west": {-16.8, 179.99}, "east": {-16.8, -179.98}, "far": {-16.8, 179}, "here": {89.99, 0}, "across": {89.99, 180}} {
		s.Admin.OK("POST /venues", M{"name": name, "lat": at[0], "lon": at[1]})
	}
	require.Equal(t, []string{"west", "east"}, venueNames(s.Stranger, "near=-16.8,-180&radius_m=5000"))
	require.Equal(t, []string{"here", "across"}, venueNames(s.Stranger, "near=89.99,1&radius_m=2300"))

	first := s.Stranger.OK("GET /venues?near=-16.8,180&limit=2", nil).Has(M{"items.0.distance_m": 1064.5})
	s.Admin.OK("POST /venues", M{"name": "new", "lat": -16.8, "lon": 180})
	s.Restart()
	require.Equal(t, []string{"far"}, venueNames(s.Stranger, "near=-16.8,180&limit=1&cursor="+first.Str("next_cursor")))

	id := s.Admin.OK("POST /venues", M{"name": "Amap", "lat": 39.913345, "lon": 116.384047, "coordinates": "gcj02"}).ID()
	require.InDelta(t, 116.377817, s.Stranger.OK("GET /venues/"+id, nil).Get("lon").Num, 1e-5)
	require.Equal(t, []string{"Amap"}, venueNames(s.Stranger, "near=39.913345,116.384047&radius_m=1&coordinates=gcj02"))
	for _, bad := range []string{"near=91,0", "near=1", "near=1,1&radius_m=-1", "near=1,1&cursor=x", "radius_m=5", "near=1,1&city=x"} {
		s.Stranger.Call("GET /venues?"+bad, nil).Refused(422, "invalid")
	}
}

func TestImportingVenuesTwiceAddsThemOnce(t *testing.T) {
	t.Parallel()
	s, dir := sitetest.Start(t), t.TempDir()
	files := map[string]string{
		"sheet.csv": "Our venues\n\n名称;Latitude;Longitude;Type;人均;Time Zone\nGlobe;51,508;−0,097;Theatre;12,50;Europe/London\n" +
			"Swapped;120;30;;;\nLost;1;1;;;Nowhere\nOpera;33.857° S;151.215 E;;;\n",
		"lines.jsonl": `{"name":"Globe","lat":51.508,"lon":-0.097}` + "\n" + `{"name":"Amap","lat":39.913345,"lng":116.384047,"coordinates":"GCJ-02"}`,
	}
	for name, text := range files {
		require.NoError(t, os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600))
	}
	for _, sum := range []string{"Added 3 venues; 1 there already; 2 rejected.", "Added 0 venues; 4 there already; 2 rejected."} {
		output, err := s.Admin.Run("import", "--venues", filepath.Join(dir, "sheet.csv"), filepath.Join(dir, "lines.jsonl"))
		require.Error(t, err)
		require.Contains(t, output, sum)
		require.Contains(t, output, "line 5: rejected: lat must be degrees from -90 to 90")
		require.Contains(t, output, "line 6: rejected: “Nowhere” is not a time zone")
	}
	s.Stranger.OK("GET /venues?kind=theatre", nil).Has(M{"items.0.lon": -0.097, "items.0.average_price": 1250})
	require.Equal(t, []string{"Opera"}, venueNames(s.Stranger, "near=-33.857,151.215&radius_m=1"))
	require.Equal(t, []string{"Amap"}, venueNames(s.Stranger, "near=39.911954,116.377817&radius_m=2"))
}

func TestImportingVenuesDropsNoRowInSilence(t *testing.T) {
	t.Parallel()
	s := sitetest.Start(t)
	run := func(text string) string {
		output, _ := s.Admin.Run("import", "--venues", sitetest.Folder(t, "sheets", map[string][]byte{"a.csv": []byte(text)})+"/a.csv")
		return output
	}
	require.Contains(t, run("id,name,lat,lon\n1,Alpha,10,10\n2,Beta,11,11\n"), "Added 2 venues")
	output := run("id,name,lat,lon\n1,Gamma,20,20\n2,Beta Hall,11,11\n")
	require.Contains(t, output, "line 2: rejected: The id 1 is that of “Alpha”")
	require.Contains(t, output, "Added 0 venues; 1 there already; 1 rejected.")

	output = run("店铺名称,类别,详细地址,经度,纬度,人均（元）\nCafé 青藤,茶馆,南山路,120.16,30.25,88\nCafe\u0301\u00a0青藤,,,120.16,30.25,\n")
	require.Contains(t, output, "line 3: note: It has the name and the place of line 2")
	s.Stranger.OK("GET /venues?near=30.25,120.16&radius_m=1", nil).
		Has(M{"items.#": 1, "items.0.kind": "茶馆", "items.0.address": "南山路", "items.0.average_price": 8800})
}

func TestTheNearestVenuesWithAName(t *testing.T) {
	t.Parallel()
	s := sitetest.Start(t)
	for name, lat := range map[string]float64{"Tea East": 30.03, "Books": 30, "Tea West": 30.01, "Tea Far": 31} {
		s.Admin.OK("POST /venues", M{"name": name, "lat": lat, "lon": 120})
	}
	s.Eventually("all are found", func() bool { return len(venueNames(s.Stranger, "q=tea")) == 3 })
	require.Equal(t, []string{"Tea West", "Tea East"}, venueNames(s.Stranger, "q=tea&near=30,120&radius_m=5000"))
	first := s.Stranger.OK("GET /venues?q=tea&near=30,120&limit=1", nil).Has(M{"items.0.distance_m": 1112})
	require.Equal(t, []string{"Tea East", "Tea Far"}, venueNames(s.Stranger, "q=tea&near=30,120&cursor="+first.Str("next_cursor")))
	require.Empty(t, venueNames(s.Stranger, "q=tea&near=30,120&kind=pub"))
}

func TestNearbyAgreesWithBruteForceOnRealPlaces(t *testing.T) {
	files, _ := filepath.Glob(filepath.Join(cmp.Or(os.Getenv("STORYHALL_SAMPLES"), t.TempDir()), "geo", "*.jsonl"))
	if files == nil {
		t.Skip("STORYHALL_SAMPLES names no folder with geo/*.jsonl")
	}
	s := sitetest.Start(t)
	output, err := s.Admin.Run(append([]string{"import", "--venues"}, files...)...)
	require.NoError(t, err, output)
	_, added, _ := strings.Cut(output, "Added")
	t.Log("Added" + added)
	places, origins := map[string][2]float64{}, [][2]float64{{90, 0}, {-90, 0}, {-17, 180}, {65, -180}, {30.3, 120.15}}
	for _, name := range files {
		text, err := os.ReadFile(name)
		require.NoError(t, err)
		for line := range strings.Lines(string(text)) {
			at := [2]float64{gjson.Get(line, "lat").Num, gjson.Get(line, "lon").Num}
			if places[fmt.Sprint(gjson.Get(line, "name"), at)] = at; len(places)%50 == 0 {
				origins = append(origins, [2]float64{at[0] + 0.003, at[1]})
			}
		}
	}
	for i, from := range origins {
		radius := []float64{4_000_000, 2000, 300_000}[min(i/4, 1+i%2)]
		var want, got []float64
		for _, at := range places {
			if d := greatCircle(from, at); d <= radius {
				want = append(want, d)
			}
		}
		slices.Sort(want)
		for cursor, more := "", true; more; more = cursor != "" {
			page := s.Stranger.OK(fmt.Sprintf("GET /venues?near=%v,%v&radius_m=%.0f&limit=100&cursor=%s", from[0], from[1], radius, url.QueryEscape(cursor)), nil)
			for _, item := range page.Get("items").Array() {
				got = append(got, item.Get("distance_m").Num)
				require.InDelta(t, greatCircle(from, [2]float64{item.Get("lat").Num, item.Get("lon").Num}), item.Get("distance_m").Num, 0.06)
			}
			cursor = page.Str("next_cursor")
		}
		require.Len(t, got, len(want), "near %v", from)
		require.InDeltaSlice(t, want, got, 0.06, "near %v", from)
	}
	t.Logf("%d places, %d origins", len(places), len(origins))
}

func greatCircle(a, b [2]float64) float64 {
	const radian = math.Pi / 180
	half := func(degrees float64) float64 { return math.Pow(math.Sin(degrees*radian/2), 2) }
	return 2 * 6_371_008.8 * math.Asin(math.Sqrt(half(a[0]-b[0])+math.Cos(a[0]*radian)*math.Cos(b[0]*radian)*half(a[1]-b[1])))
}
