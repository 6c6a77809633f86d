package browser_test

import (
	"flag"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"storyhall/internal/settings"
	"storyhall/test/browsertest"
	"storyhall/test/sitetest"
)

var (
	onlyPages = flag.String("pages", "", "visit only the pages whose pattern this regular expression matches")
	allLooks  = flag.Bool("all-looks", false, "run axe-core on every page in every look, not in one of them")
)

// stop is a page, the address at which it is visited, and who visits it.
type stop struct{ pattern, path, username string }

// stopsOf returns a stop for each page of the router, with each person's together. ids fills in the patterns, by the
// part before their parameter; a page whose parameter it lacks keeps its pattern.
func stopsOf(s *sitetest.Site, ids map[string]string) (stops []stop) {
	parameter := regexp.MustCompile(`([\w-]+)/\{\w+\}`)
	roles := s.Stranger.OK("GET /openapi.json", nil).Get("x-pages").Map()
	require.Greater(s.T, len(roles), 100)
	for _, pattern := range slices.Sorted(maps.Keys(roles)) {
		at := stop{pattern, pattern + ids[pattern], "listener"}
		if match := parameter.FindStringSubmatch(pattern); match != nil && ids[match[1]] != "" {
			at.path = strings.Replace(at.path, match[0], match[1]+"/"+ids[match[1]], 1)
		}
		switch role := roles[pattern].Str; {
		case role == "administrator" || pattern == "/console":
			at.username = "admin"
		case role == "moderator":
			at.username = role
		case strings.HasPrefix(pattern, "/studio"):
			at.username = "creator"
		case role == "anyone":
			at.username = ""
		}
		stops = append(stops, at)
	}
	// What strangers may see has more on it for a listener.
	for _, at := range stops {
		if slices.Contains([]string{"/", "/albums/{id}", "/shows/{id}", "/vouchers/{id}", "/vip", "/posts/{id}"}, at.pattern) {
			stops = append(stops, stop{at.pattern, at.path, "listener"})
		}
	}
	slices.SortStableFunc(stops, func(a, b stop) int { return strings.Compare(a.username, b.username) })
	return slices.DeleteFunc(stops, func(at stop) bool {
		// These two leave at once for a provider's pages, where identity_test.go follows them.
		return at.pattern == "/login/{way}" || at.pattern == "/wechat/openid" || !regexp.MustCompile(*onlyPages).MatchString(at.pattern)
	})
}

// demoIDs finds the richest of each thing in the demo, and the query strings that some pages need.
func demoIDs(s *sitetest.Site) map[string]string {
	logIn := func(username string) *sitetest.User {
		login := s.Stranger.OK("POST /sessions", M{"username": username, "password": settings.DemoPassword})
		return &sitetest.User{Site: s, ID: login.Str("user_id"), Token: login.Str("token")}
	}
	listener, creator := logIn("listener"), logIn("creator")
	find := func(by *sitetest.User, route, path string) string {
		found := by.OK("GET "+route, nil).Str(path)
		require.NotEmpty(s.T, found, route)
		return found
	}
	album := find(listener, "/albums", `items.#(title%"Aesop*").id`)
	show, order := find(listener, "/me/tickets", "items.0.show_id"), find(listener, "/me/vouchers", "items.0.order_id")
	venue := find(listener, "/me/vouchers", "items.0.venue_id")
	return map[string]string{
		"albums": album, "tracks": find(listener, "/albums/"+album+"/tracks", "items.0.id"), "comments": find(listener, "/albums/"+album+"/comments", "items.0.id"),
		"shows": show, "tickets": find(listener, "/me/tickets", "items.0.id"), "door": find(creator, "/shows/"+show+"/doors", "items.0.token"),
		"venues": venue, "vouchers": find(listener, "/venues/"+venue+"/vouchers", `items.#(title%"*Tea for two").id`),
		"orders": order, "history": order, "users": creator.ID, "people": listener.ID, "categories": "stage", "pages": "terms",
		"posts":     find(listener, "/posts", `items.#(text%"Three hills*").id`),
		"/checkout": "?kind=album&album_id=" + find(listener, "/albums", `items.#(title=="三国演义").id`),
		"/search":   "?q=the", "/shows/{id}/checkout": "?n0=2",
	}
}

// tour visits pages in a language: each on a phone and on a desktop, one light and the other dark. Chinese is read in
// WeChat. axe-core is slow, so it sees a page in one of those four looks, and the next page in the next.
func tour(t *testing.T, site *sitetest.Site, name, lang string, stops []stop) {
	b := browsertest.Open(sitetest.At(t, site.URL)).Go("/language/" + lang)
	schemes, turn, username := []string{"light", "dark"}, 0, ""
	if lang == "zh" {
		schemes, turn = []string{"dark", "light"}, 2
		b.InWeChat()
	}
	for i, at := range stops {
		require.NotContains(t, at.path, "{", "demoIDs lacks it")
		if at.username != username {
			username = at.username
			b.Switch(username, settings.DemoPassword)
		}
		for j, width := range []int64{360, 1200} {
			if b.Resize(width, 800).Scheme(schemes[j]); j == 0 {
				b.Visit(at.path).Until(`!document.querySelector("main [aria-busy=true]")`)
			}
			look := fmt.Sprintf("%s-%s-%d%s@%s", name, lang, width, strings.NewReplacer("/", "-", "{", "", "}", "").Replace(at.pattern), username)
			faults := b.Faults()
			if at.pattern == missing.pattern {
				faults = slices.DeleteFunc(faults, func(fault string) bool { return fault == "404 "+site.URL+at.path })
			}
			if *allLooks || i%4 == turn+j {
				faults = append(faults, b.Violations()...)
			}
			assert.Empty(t, faults, look)
			b.Shot(look)
		}
	}
}

var missing = stop{"/missing", "/albums/nothing", "admin"}

func TestEveryPageIsSoundAndAccessible(t *testing.T) {
	s := sitetest.New(t, "--demo")
	require.NoError(t, s.Serve())
	stops := append(stopsOf(s, demoIDs(s)), missing)
	t.Cleanup(func() { assert.NotContains(t, s.Output.String(), "lacks words") })
	for _, lang := range []string{"en", "zh"} {
		t.Run(lang, func(t *testing.T) {
			t.Parallel()
			tour(t, s, "demo", lang, stops)
		})
	}
}

func TestWhatOpensLoadsOrFailsIsAccessibleToo(t *testing.T) {
	s := sitetest.New(t, "--demo")
	require.NoError(t, s.Serve())
	b := browsertest.Open(s).Resize(360, 800)
	check := func(state string) { assert.Empty(t, b.Shot("state-"+state).Violations(), state) }
	instead := func(fetch string) { browsertest.Eval[bool](b, "!!(window.fetch = () => "+fetch+")") }

	b.Press("Take a tour")
	check("tour")
	b.Press("Listen, with chapters and a transcript").See("Results for").Click(".matches a").Click(".tracks button").Until(playing)
	b.Click(".now-playing").Press("Transcript").See("A hungry fox")
	check("player")
	b.Go("/search?q=sgyy").Press("My account")
	check("menu")
	b.Click(".matches a").Press("Buy the album").Fill("coupon", "WRONG").Press("Apply").Until(`document.querySelector(".form-error")`)
	check("refused")
	instead("Promise.reject(new TypeError())")
	b.Press("Apply").See("can't be reached")
	check("unreachable")
	b.Go("/console").See("403")
	check("forbidden")
	b.Go("/me").Click(".side-fold summary")
	check("fold")
	instead("new Promise(() => {})")
	b.Press("Wallet").Until(`document.querySelector("#page[aria-busy=true]")`).Shot("state-loading")
}

func TestEveryPageOfAnEmptySiteIsSoundAndAccessible(t *testing.T) {
	s := sitetest.New(t, "--admin-password", settings.DemoPassword)
	require.NoError(t, s.Serve())
	stops := slices.DeleteFunc(stopsOf(s, nil), func(at stop) bool {
		return strings.Contains(at.path, "{") || at.pattern == "/checkout" || at.username != "" && at.pattern == "/"
	})
	for i := range stops {
		if stops[i].username != "" {
			stops[i].username = "admin"
		}
	}
	tour(t, s, "empty", "en", stops)
	assert.NotContains(t, s.Output.String(), "lacks words")
}
