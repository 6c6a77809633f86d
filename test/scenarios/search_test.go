package scenarios_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"storyhall/test/meilitest"
	"storyhall/test/sitetest"
)

// onBothIndexes runs a scenario with the index in memory, and on Meilisearch.
func onBothIndexes(t *testing.T, scenario func(*testing.T, *sitetest.Site)) {
	t.Run("memory", func(t *testing.T) { scenario(t, sitetest.Start(t, "--meilisearch", "")) })
	t.Run("meilisearch", func(t *testing.T) { scenario(t, sitetest.Start(t, "--meilisearch", meilitest.Start(t).URL)) })
}

// indexed waits until the index shows every command so far, which on a busy machine may take longer than a search waits.
func indexed(s *sitetest.Site) *sitetest.User {
	s.T.Helper()
	s.Eventually("the index has caught up", func() bool {
		status := s.Admin.OK("GET /admin/projections", nil)
		return strings.Trim(strings.Join(status.Strings("items.#.lag"), ""), "0") == "" && len(status.Strings("items.#.failure")) == 0
	})
	return s.Stranger
}

func titlesFound(s *sitetest.Site, query string) string {
	s.T.Helper()
	return strings.Join(indexed(s).OK("GET /search?"+query, nil).Strings("items.#.title"), " ")
}

func publishTitle(s *sitetest.Site, title string, fields M) string {
	s.T.Helper()
	if fields == nil {
		fields = M{}
	}
	fields["title"] = title
	album, _ := s.Publish(fields)
	s.Advance(time.Second)
	return album
}

// byID starts the path to a part of one item of a list.
func byID(id string) string { return `items.#(id=="` + id + `").` }

func newShelf(s *sitetest.Site, name, parent string, pinned bool) string {
	return s.Admin.OK("POST /categories", M{"name": M{"en": name}, "parent_id": parent, "pinned": pinned}).ID()
}

func TestSearchFindsWhatListenersType(t *testing.T) {
	onBothIndexes(t, func(t *testing.T, s *sitetest.Site) {
		for _, title := range []string{"三国演义", "紅樓夢", "重庆音乐"} {
			publishTitle(s, title, nil)
		}
		publishTitle(s, "<b>Lantern</b>", M{"author": "Ann & Bo", "intro": "A [keeper](https://example.com/hidden) of <i>lights</i> &lt;3"})
		for text, want := range map[string]string{
			"演义": "三国演义", "义": "三国演义", "红楼梦": "紅樓夢", "chongqing": "重庆音乐", "cq": "重庆音乐", "yinyue": "重庆音乐",
			"lant": "<b>Lantern</b>", "lanturn": "<b>Lantern</b>", "ann": "<b>Lantern</b>", "keeper": "<b>Lantern</b>", "hidden": "", "\x00\xff": "",
		} {
			require.Equal(t, want, titlesFound(s, "q="+url.QueryEscape(text)), text)
		}
		s.Stranger.OK("GET /search?details=true&q=lantern+bo+lights", nil).Has(M{
			"total": 1, "items.0.title_html": "&lt;b&gt;<mark>Lantern</mark>&lt;/b&gt;", "items.0.by_html": "Ann &amp; <mark>Bo</mark> · admin",
			"items.0.excerpt_html": "A keeper of <mark>lights</mark> &lt;3", "items.0.album.status": "published",
		})
		require.Contains(t, string(s.Stranger.Fetch("GET /search?q=lantern").Is(200).Body), "&lt;b&gt;<mark>Lantern</mark>")

		for _, route := range []string{"GET /search", "GET /suggest"} {
			s.Stranger.OK(route+"?q="+url.QueryEscape(strings.Repeat("长", 300)), nil)
			s.Stranger.Call(route+"?q="+strings.Repeat("a", 301), nil).Refused(422, "query_too_long")
		}
		for _, bad := range []string{"cursor=x", "cursor=-1", "cursor=10000", "sort=price", "limit=101"} {
			s.Stranger.Call("GET /search?"+bad, nil).Refused(422, "invalid")
		}
	})
}

func TestSearchFiltersSortsAndCounts(t *testing.T) {
	onBothIndexes(t, func(t *testing.T, s *sitetest.Site) {
		books, talk := newShelf(s, "Books", "", false), newShelf(s, "Talk", "", false)
		crime := newShelf(s, "Crime", newShelf(s, "Fiction", books, false), false)
		named := func(name string) M { return M{"name": M{"en": name}} }
		s.Admin.OK("PATCH /categories/"+books, M{"tag_groups": []M{
			{"name": M{"en": "Voices"}, "tags": []M{named("Solo"), named("Cast")}}, {"name": M{"en": "Length"}, "tags": []M{named("Long")}},
		}})
		tags := s.Stranger.OK("GET /categories", nil).Strings(byID(books) + "tag_groups.#.tags.#.id|@flatten")
		solo, cast, long := tags[0], tags[1], tags[2]
		a := publishTitle(s, "tale-a", M{"category_id": crime, "tag_ids": []string{solo, long}, "finished": true, "price": 100})
		publishTitle(s, "tale-b", M{"category_id": books, "tag_ids": []string{cast, long}})
		_, tracks := s.Publish(M{"title": "tale-c", "category_id": talk}, "One")
		s.Advance(time.Second)
		publishTitle(s, "tale-d", M{"category_id": crime, "tag_ids": []string{cast}})

		ann := s.SignUp("ann").Credit(100)
		ann.Buy(a)
		ann.Listen(tracks[0], 2*time.Second)
		s.Eventually("the index has the heat", func() bool { return titlesFound(s, "q=tale") == "tale-a tale-c tale-d tale-b" })
		for query, want := range map[string]string{
			"sort=newest": "tale-d tale-c tale-b tale-a", "sort=plays&limit=1": "tale-c", "sort=heat&limit=2&cursor=1": "tale-c tale-d",
			"category=" + books: "tale-a tale-d tale-b", "category=" + crime: "tale-a tale-d", "category=none": "", "tag=none": "",
			"tag=" + solo + "&tag=" + cast: "tale-a tale-d tale-b", "tag=" + cast + "," + long: "tale-b",
			"access=paid": "tale-a", "access=free&finished=false&category=" + crime: "tale-d", "finished=true": "tale-a",
		} {
			require.Equal(t, want, titlesFound(s, "q=tale&"+query), query)
		}
		s.Stranger.OK("GET /search?limit=1&counts=true&category="+books+"&tag="+cast, nil).Has(M{
			"total": 2, "next_cursor": 1, "counts.category." + crime: 1, "counts.tag." + solo: 1, "counts.tag." + cast: 2,
			"counts.tag." + long: 1, "counts.access.free": 2, "counts.access.paid": "",
		})
	})
}

func TestHiddenAlbumsNeverShow(t *testing.T) {
	onBothIndexes(t, func(_ *testing.T, s *sitetest.Site) {
		s.Admin.OK("POST /albums", M{"title": "tale draft"})
		publishTitle(s, "tale kept", nil)
		unpublished, private, removed := publishTitle(s, "tale one", nil), publishTitle(s, "tale two", nil), publishTitle(s, "tale three", nil)
		indexed(s).OK("GET /search?q=tale", nil).Has(M{"total": 4})

		s.Admin.OK("POST /albums/"+unpublished+"/unpublish", nil)
		s.Admin.OK("PATCH /albums/"+private, M{"private": true})
		s.Admin.OK("POST /albums/"+removed+"/takedown", M{"reason": "pirated"})
		s.Admin.OK("GET /search?q=tale&counts=true", nil).Has(M{"total": 1, "items.#": 1, "counts.access.free": 1})
		s.Admin.OK("GET /suggest?q=tale", nil).Has(M{"items.#": 1, "items.0.text": "tale kept"})
		s.Admin.OK("GET /charts", nil).Has(M{"items.#": 1})
	})
}

func TestALaggingIndexCountsNoHiddenAlbum(t *testing.T) {
	server, err := url.Parse(meilitest.Start(t).URL)
	require.NoError(t, err)
	var refuseWrites atomic.Bool
	gate := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Method == http.MethodPut && refuseWrites.Load() {
			w.WriteHeader(http.StatusBadGateway)
			return
		}
		httputil.NewSingleHostReverseProxy(server).ServeHTTP(w, r)
	}))
	t.Cleanup(gate.Close)
	s := sitetest.Start(t, "--meilisearch", gate.URL)
	hidden := publishTitle(s, "old tale", nil)
	publishTitle(s, "tale", nil)
	indexed(s)

	refuseWrites.Store(true)
	s.Admin.OK("POST /albums/"+hidden+"/unpublish", nil)
	publishTitle(s, "new tale", nil)
	s.Admin.OK("GET /search?q=tale&counts=true&limit=1", nil).Has(M{"total": 1, "items.0.title": "tale", "counts.access.free": 1})
}

func TestACleanStopSavesTheIndexForTheNextStart(t *testing.T) {
	sitetest.EmbeddedOnly(t)
	s := sitetest.Start(t)
	dusk, snapshot := publishTitle(s, "Dusk", nil), filepath.Join(s.Dir, "derived", "search.index")
	publishTitle(s, "Dawn", nil)
	require.Equal(t, "Dawn Dusk", titlesFound(s, "q=da")+" "+titlesFound(s, "q=du"))
	s.Stop()
	require.FileExists(t, snapshot)

	require.NoError(t, s.Serve())
	s.Admin.OK("POST /albums/"+dusk+"/unpublish", nil)
	publishTitle(s, "Dark", nil)
	require.Equal(t, "Dark Dawn", titlesFound(s, "q=d"))
	require.NoFileExists(t, snapshot)
	require.NotContains(t, s.Output.String(), "saved index")
}

func TestTheIndexFollowsEditsNamesRestartsAndReplays(t *testing.T) {
	onBothIndexes(t, func(t *testing.T, s *sitetest.Site) {
		album := publishTitle(s, "Dusk", nil)
		s.Admin.OK("PATCH /albums/"+album, M{"title": "Dawn"})
		s.Admin.OK("PATCH /me", M{"nickname": "郭德纲"})
		require.Equal(t, []string{"", "Dawn", "Dawn"}, []string{titlesFound(s, "q=dusk"), titlesFound(s, "q=dawn"), titlesFound(s, "q=gdg")})

		s.Restart()
		if first := s.Stranger.Call("GET /search?q=dawn", nil); first.Status != 503 {
			first.Has(M{"total": 1})
		}
		for _, args := range [][]string{{"replay", "search"}, {"replay"}} {
			output, err := s.Admin.Run(args...)
			require.NoError(t, err)
			require.Contains(t, output, "search")
			require.Equal(t, "Dawn", titlesFound(s, "q=dawn"))
		}
		publishTitle(s, "Noon", nil)
		require.Equal(t, "Noon", titlesFound(s, "q=noon"))
	})
}

func TestSuggestionsStartWithWhatIsTypedAndFillUpToTen(t *testing.T) {
	onBothIndexes(t, func(t *testing.T, s *sitetest.Site) {
		for _, title := range []string{"三国演义", "三國演義", "三国志"} {
			publishTitle(s, title, nil)
		}
		for i := range 9 {
			publishTitle(s, fmt.Sprint("话说三国 ", i), nil)
		}
		for _, typed := range []string{"三国", "sang", "sanguo", "sg"} {
			texts := indexed(s).OK("GET /suggest?q="+url.QueryEscape(typed), nil).Strings("items.#.text")
			require.Len(t, texts, 10, typed)
			require.Equal(t, []string{"三国志", "三國演義", "话说三国 8"}, texts[:3], typed)
		}
		s.Stranger.OK("GET /suggest?q=+", nil).Has(M{"items.#": 0})
	})
}

func TestWithoutMeilisearchOnlySearchFails(t *testing.T) {
	server := meilitest.Start(t)
	s := sitetest.Start(t, "--meilisearch", server.URL)
	books := newShelf(s, "Books", "", false)
	publishTitle(s, "Dusk", M{"category_id": books})
	ann := s.SignUp("ann")
	indexed(s)
	ann.OK("GET /search?q=dusk", nil).Has(M{"total": 1})

	server.Stop()
	for range 2 { // and after a start without it
		publishTitle(s, "Dawn", nil)
		ann.Call("GET /search?q=secret", nil).Refused(503, "search_unavailable")
		ann.Call("GET /suggest?q=d", nil).Refused(503, "search_unavailable")
		ann.OK("GET /home", nil).Has(M{byID(books) + "categories.0.albums.0.title": "Dusk"})
		ann.OK("GET /me/for-you", nil).Has(M{"items.0.reason.kind": "popular"})
		for _, page := range []string{"/", "/charts", "/readyz"} {
			ann.Fetch("GET " + page).Is(200)
		}
		s.Eventually("the console says why", func() bool {
			return s.Admin.OK("GET /admin/projections", nil).Str(`items.#(name=="search").failure`) != ""
		})
		s.Restart()
	}
	require.NotContains(t, s.Output.String(), "Dawn")

	server.Resume()
	require.Equal(t, "Dawn Dawn", titlesFound(s, "q=dawn"))
	server.Wipe()
	s.Eventually("the index is built again", func() bool {
		answer := ann.Call("GET /search?q=dawn", nil)
		return answer.Status != 503 && answer.Has(M{"total": 2}) != nil
	})
}
