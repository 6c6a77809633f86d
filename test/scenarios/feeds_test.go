package scenarios_test

import (
	"bytes"
	"encoding/base64"
	"encoding/xml"
	"image/jpeg"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/mmcdole/gofeed/rss"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"storyhall/internal/client"
	"storyhall/internal/podcast"
	"storyhall/test/sitetest"
)

var (
	feedHTML = regexp.MustCompile(`(?s)<!\[CDATA\[[^\]].*?\]\]>`)
	emptyTag = regexp.MustCompile(`<[\w:]+>\s*</|<[\w:]+/>|=""|CDATA`)
)

// readFeed fetches a feed as an app does, and checks all that PSP-1 and Apple require of it.
func readFeed(s *sitetest.Site, address string, headers ...string) *rss.Feed {
	t := s.T
	t.Helper()
	body := s.Stranger.Fetch("GET "+address, headers...).Is(200).Body
	require.NoError(t, xml.Unmarshal(body, new(struct{})))
	assert.Empty(t, emptyTag.FindString(feedHTML.ReplaceAllString(string(body), "text")))
	feed, err := new(rss.Parser).Parse(bytes.NewReader(body))
	require.NoError(t, err)
	assert.NotContains(t, []string{feed.Title, feed.Description, feed.Link, feed.Language, feed.ITunesExt.Author, feed.Extensions["atom"]["link"][0].Attrs["href"]}, "")
	assert.Contains(t, podcast.Categories, feed.ITunesExt.Categories[0].Text)
	assert.Regexp(t, `^(true|false) http[!-~]+\.jpg$`, feed.ITunesExt.Explicit+" "+feed.ITunesExt.Image)
	seen := map[string]bool{}
	for _, item := range feed.Items {
		assert.Regexp(t, `^http[!-~]+\.\w{3,4} audio/\S+ \d+$`, item.Enclosure.URL+" "+item.Enclosure.Type+" "+item.Enclosure.Length)
		assert.False(t, seen[item.Enclosure.URL] || seen[item.GUID.Value] || item.Title == "" || len(item.Description) > 4000, item.GUID.Value)
		seen[item.Enclosure.URL], seen[item.GUID.Value] = true, true
	}
	return feed
}

// download follows an enclosure's redirect.
func download(s *sitetest.Site, route string, headers ...string) *sitetest.Answer {
	s.T.Helper()
	method, _, _ := strings.Cut(route, " ")
	return s.Stranger.Fetch(method+" "+s.Stranger.Fetch(route, headers...).Is(302).Header.Get("Location"), headers...)
}

func feedGUIDs(feed *rss.Feed) (guids []string) {
	for _, item := range slices.Backward(feed.Items) {
		guids = append(guids, item.GUID.Value)
	}
	return guids
}

func TestAnAlbumsFeed(t *testing.T) {
	s := sitetest.Start(t)
	album, tracks := s.Publish(M{"title": "夜渡 <&>"}, "一", "二", "三", "四")
	address := "/api/v1/albums/" + album + "/feed.xml"
	feed := readFeed(s, address)
	assert.Equal(t, []string{"夜渡 <&>", "zh", "serial"}, []string{feed.Title, feed.Language, feed.ITunesExt.Type})
	assert.Equal(t, tracks, feedGUIDs(feed))
	later := s.Now().Add(time.Second)
	for i, item := range feed.Items {
		assert.True(t, item.PubDateParsed.Before(later), "tracks from one second have rising dates, none in the future")
		assert.Equal(t, strconv.Itoa(4-i), item.ITunesExt.Episode)
		later = *item.PubDateParsed
	}

	audio := feed.Items[0].Enclosure
	assert.Equal(t, audio.Length, download(s, "HEAD "+audio.URL).Is(200).Header.Get("Content-Length"))
	s.Advance(48 * time.Hour)
	assert.Equal(t, "RI", string(download(s, "GET "+audio.URL, "Range", "bytes=0-1").Is(206).Body), "an enclosure never expires")
	s.Stranger.Fetch("GET "+address, "If-None-Match", s.Stranger.Fetch("HEAD "+address).Is(200).Header.Get("Etag")).Is(304)

	square := func() {
		art, err := jpeg.DecodeConfig(bytes.NewReader(s.Stranger.Fetch("GET " + readFeed(s, address).ITunesExt.Image).Is(200).Body))
		require.NoError(t, err)
		assert.Equal(t, [2]int{1400, 1400}, [2]int{art.Width, art.Height})
	}
	square()
	webp, _ := base64.StdEncoding.DecodeString("UklGRhoAAABXRUJQVlA4TA0AAAAvAAAAEAcQERGIiP4HAA==")
	s.Admin.OK("PUT /albums/"+album+"/cover", client.Body{Reader: bytes.NewReader(webp), Type: "image/webp"})
	square()

	s.Admin.Call("PUT /albums/"+album+"/podcast", M{"category": "Gossip"}).Refused(422, "invalid")
	s.Admin.OK("PUT /albums/"+album+"/podcast", M{"category": "True Crime", "email": "ferry@example.com"})
	s.Admin.OK("PUT /admin/settings", M{"name": "Hall", "currency": "CNY", "time_zone": "UTC", "public_url": "https://hall.example"})
	renamed := readFeed(s, address)
	assert.Equal(t, []string{"True Crime", "ferry@example.com"}, []string{renamed.ITunesExt.Categories[0].Text, renamed.ITunesExt.Owner.Email})
	assert.Contains(t, renamed.Items[0].Enclosure.URL, "https://hall.example/")
	assert.Equal(t, tracks, feedGUIDs(renamed), "a new host name changes no guid")
	assert.Equal(t, feed.Extensions["podcast"]["guid"], renamed.Extensions["podcast"]["guid"])

	s.Admin.OK("POST /albums/"+album+"/unpublish", nil)
	s.Admin.Fetch("GET "+address).Refused(404, "no_such_album")
	s.Stranger.Fetch("GET "+audio.URL).Refused(404, "no_such_track")
}

func TestPaidTracksAreOnlyInTheBuyersPrivateFeed(t *testing.T) {
	s := sitetest.Start(t)
	album, tracks := s.Publish(M{"title": "Ferry", "price": 500, "free_tracks": 1}, "Free", "Paid")
	assert.Equal(t, tracks[:1], feedGUIDs(readFeed(s, "/api/v1/albums/"+album+"/feed.xml", "Authorization", "Bearer "+s.Admin.Token)))
	s.Stranger.Call("GET /episodes/"+tracks[1]+".wav", nil).Refused(402, "purchase_required")

	ann := s.SignUp("ann").Credit(500)
	ann.Call("GET /me/private-feed", nil).Refused(404, "no_such_feed")
	open := func() (token, library, ofAlbum string) {
		token, feed := ann.OK("POST /me/private-feed", nil).Str("token"), ann.OK("GET /me/private-feed", nil)
		return token, feed.Str("url"), strings.Replace(feed.Str("album_url"), "{id}", album, 1)
	}
	token, library, ofAlbum := open()
	assert.Empty(t, readFeed(s, library).Items)
	assert.Equal(t, tracks[:1], feedGUIDs(readFeed(s, ofAlbum)))
	s.Stranger.Call("GET /feeds/"+token+"/episodes/"+tracks[1]+".wav", nil).Refused(402, "purchase_required")

	ann.Buy(album)
	s.Admin.OK("POST /albums/"+album+"/unpublish", nil)
	bought := readFeed(s, library)
	assert.Equal(t, []string{"Ferry · Paid", "Yes"}, []string{bought.Items[0].Title, bought.ITunesExt.Block})
	assert.Equal(t, sitetest.Tone(2*time.Second), download(s, "GET "+bought.Items[0].Enclosure.URL).Is(200).Body)
	assert.NotContains(t, string(s.Admin.OK("GET /admin/events", nil).Body), token[26:])
	s.Stranger.Call("GET /feeds/"+token[:26]+"/library.xml", nil).Refused(404, "no_such_feed")

	_, newLibrary, newOfAlbum := open()
	for _, old := range []string{library, ofAlbum, bought.Items[0].Enclosure.URL} {
		s.Stranger.Fetch("GET "+old).Refused(404, "no_such_feed")
	}
	assert.Equal(t, feedGUIDs(bought), feedGUIDs(readFeed(s, newLibrary)), "a new token changes no guid")
	assert.Equal(t, tracks, feedGUIDs(readFeed(s, newOfAlbum)))

	s.Admin.OK("POST /albums/"+album+"/takedown", M{"reason": "pirated"})
	assert.Empty(t, readFeed(s, newLibrary).Items)
	ann.OK("DELETE /me/private-feed", nil)
	s.Stranger.Fetch("GET "+newLibrary).Refused(404, "no_such_feed")
}

func TestDownloadsAreCountedWithoutRepeatsOrRobots(t *testing.T) {
	s := sitetest.Start(t)
	album, tracks := s.Publish(M{"title": "Ferry"}, "One", "Two")
	get := func(track int, agent string, headers ...string) {
		s.Stranger.Call("GET /episodes/"+tracks[track]+".wav", nil, append(headers, "User-Agent", agent)...).Is(302)
	}
	counted := func(want M) {
		s.Restart() // a clean stop saves signals
		s.Admin.OK("GET /albums/"+album+"/podcast", nil).Has(want)
	}
	get(1, "Overcast/3.0")
	get(1, "Overcast/3.0", "Range", "bytes=100-")
	get(1, "AntennaPod/3.4")
	get(0, "Overcast/3.0")
	get(0, "Googlebot/2.1")
	get(0, "Castro/1", "Range", "bytes=0-1")
	counted(M{"downloads": 3, "tracks.#.title": `["Two","One"]`, "tracks.0.downloads": 2, "days.29.downloads": 3})
	get(1, "Overcast/3.0")
	counted(M{"downloads": 3})
	s.Advance(48 * time.Hour)
	get(1, "Overcast/3.0")
	counted(M{"downloads": 4, "days.27.downloads": 3, "days.29.downloads": 1})
	s.SignUp("ann").Call("GET /albums/"+album+"/podcast", nil).Refused(403, "forbidden")
}

func TestALapsedMembersFeedKeepsTheFreeTracks(t *testing.T) {
	s := sitetest.Start(t)
	album, tracks := s.Publish(M{"title": "Ferry", "access": "vip", "free_tracks": 1}, "Free", "For members")
	plan := s.Admin.OK("POST /vip-plans", M{"name": "Month", "months": 1, "price": 100}).ID()
	ann := s.SignUp("ann").Credit(100)
	ann.Order(ann.OK("POST /quotes", M{"kind": "vip", "plan_id": plan}).Str("quote")).Is(201)
	address := "/api/v1/feeds/" + ann.OK("POST /me/private-feed", nil).Str("token") + "/albums/" + album + "/feed.xml"
	feed := readFeed(s, address)
	assert.Equal(t, tracks, feedGUIDs(feed))
	download(s, "GET "+feed.Items[0].Enclosure.URL).Is(200)

	s.Advance(32 * 24 * time.Hour)
	assert.Equal(t, tracks[:1], feedGUIDs(readFeed(s, address)))
	s.Stranger.Fetch("GET "+feed.Items[0].Enclosure.URL).Refused(402, "purchase_required")
}
