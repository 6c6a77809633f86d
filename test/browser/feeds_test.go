package browser_test

import (
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/stretchr/testify/assert"

	"storyhall/test/browsertest"
	"storyhall/test/sitetest"
)

func TestImportingInTheStudio(t *testing.T) {
	s, host := sitetest.Start(t, "--fetch-private"), sitetest.NewOldHost(t)
	b := browsertest.Open(s).LogIn("admin")
	start := func(fill func()) *browsertest.Browser {
		b.Go("/studio/import").Click("[name=publish]")
		fill()
		return b.Press("Start the import").See("The import has finished")
	}
	choose := func(name, path string) {
		input := "[name=" + name + "]"
		b.Do(chromedp.SetUploadFiles(chromedp.CSS(input), []string{path})).Until(`document.querySelector("` + input + `").files.length`)
	}
	newest := func() string { return s.Stranger.OK("GET /albums", nil).Str("items.0.id") }
	titles := func() []string { return s.Stranger.OK("GET /albums/"+newest()+"/tracks", nil).Strings("items.#.title") }

	b.Go("/studio/import").Press("Start the import").See("Give an address")
	host.Broken.Store(true)
	start(func() { b.Fill("url", host.Feed) }).See("Tracks: 2 added").See("answered 404").Shot("import")
	host.Broken.Store(false)
	start(func() { b.Fill("url", host.Feed) }).See("Tracks: 1 added, 2 there already")
	assert.Equal(t, []string{"Part 1", "Part 2", "Part 3"}, titles())

	folder := sitetest.Folder(t, "三国", map[string][]byte{"a.wav": sitetest.Numbered(2), "b.wav": sitetest.Numbered(1), "cover.png": sitetest.SmallImage()})
	start(func() { choose("folder", folder) }).See("Tracks: 2 added")
	assert.Equal(t, []string{"b", "a"}, titles(), "tags give the order")

	sheet := sitetest.Folder(t, "sheets", map[string][]byte{"a.csv": []byte("Title;Track title;Audio\r\nSheet;One;a.wav\r\nSheet;Two;<b>.wav\r\n;;b.wav\r\n")})
	start(func() { choose("file", sheet+"/a.csv"); choose("folder", folder) }).See("Rejected: 2").See("a.csv, line 4").See("<b>.wav was not sent")
	assert.Equal(t, []string{"One"}, titles())

	b.Go("/language/zh?next=/studio/import")
	choose("file", sheet+"/a.csv")
	b.Press("开始导入").See("a.csv, 第 4 行").See("title 不能为空。").See("没有收到文件 <b>.wav").Shot("import-zh")
}

func TestFeedsInTheStudioAndForAListener(t *testing.T) {
	s := sitetest.Start(t)
	album, tracks := s.Publish(M{"title": "Night Ferry", "price": 500, "free_tracks": 1}, "Dusk", "Dawn")
	s.Stranger.Call("GET /episodes/"+tracks[0]+".wav", nil, "User-Agent", "Overcast/3.0").Is(302)
	s.Restart() // a clean stop saves signals
	s.SignUp("ann").Credit(500).Buy(album)

	b := browsertest.Open(s).LogIn("ann").Go("/albums/" + album).Press("Listen in a podcast app").Press("Get my private feed").See("Keep it to yourself").Shot("subscribe")
	address := browsertest.Eval[string](b, `[...document.querySelectorAll(".feed-address input")].pop().value`)
	assert.Contains(t, string(s.Stranger.Fetch("GET "+address).Is(200).Body), "Dawn")
	b.Press("Change or revoke it").See("One album at a time").Shot("private-feeds").Press("Revoke").See("Get my private feed")
	s.Stranger.Fetch("GET " + address).Is(404)

	b = browsertest.Open(s).LogIn("admin").Go("/studio/albums/" + album).See("1 download in podcast apps").Click(`[href$="/podcast"]`).See("Dusk")
	b.Fill("category", "Fiction > Drama").Press("Save").See("Saved").Shot("podcast")
	assert.Contains(t, string(s.Stranger.OK("GET /albums/"+album+"/feed.xml", nil).Body), `text="Drama"`)
	b.Fill("moved_to", "https://new.example/feed").Press("Point the feed there").See("Saved")
	s.Stranger.Call("GET /albums/"+album+"/feed.xml", nil).Is(301)
}
