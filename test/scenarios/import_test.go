package scenarios_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"
	"golang.org/x/text/encoding/simplifiedchinese"

	"storyhall/internal/access"
	"storyhall/internal/client"
	"storyhall/test/sitetest"
)

// imported runs an import that must succeed, and checks its summary.
func imported(u *sitetest.User, summary string, args ...string) {
	u.Site.T.Helper()
	output, err := u.Run(append([]string{"import"}, args...)...)
	require.NoError(u.Site.T, err, output)
	require.Contains(u.Site.T, output, summary)
}

func newestAlbum(s *sitetest.Site) string { return s.Stranger.OK("GET /albums", nil).Str("items.0.id") }

func trackTitles(u *sitetest.User, album string) []string {
	return u.OK("GET /albums/"+album+"/tracks", nil).Strings("items.#.title")
}

func TestAnUploaderAsksForTheOrderOfFiles(t *testing.T) {
	s := sitetest.Start(t)
	files := []M{{"path": "第十二章.mp3"}, {"path": "第二章.mp3"}, {"path": "第十章.mp3"}}
	s.Admin.OK("POST /file-order", M{"files": files}).Has(M{"order": "[1,2,0]"})
}

func TestImportingACatalogueTwiceAddsNothing(t *testing.T) {
	s := sitetest.Start(t)
	var lines strings.Builder
	for i := range 250 {
		fmt.Fprintf(&lines, `{"title": "Book %d", "intro": %q, "categories": ["图书", "Maps"]}`+"\n", i, strings.Repeat("<é> ", 20*i))
	}
	sheet, _ := simplifiedchinese.GBK.NewEncoder().String("书目\r\n标题;作者\r\n红楼梦;曹雪芹\r\n;无名\r\nBook 7;\r\n")
	dir := sitetest.Folder(t, "lists", map[string][]byte{"a.jsonl": []byte(lines.String()), "b.csv": []byte(sheet)})

	imported(s.Admin, "Added 250 albums", dir+"/a.jsonl", "--publish", "--lang", "zh")
	s.Stranger.OK("GET /albums/"+newestAlbum(s), nil).Has(M{"lang": "zh", "categories.0.name.zh": "图书", "categories.1.name.en": "Maps"})
	before := len(s.EventTypes(""))
	output, err := s.Admin.Run("import", dir+"/a.jsonl", "--publish")
	require.NoError(t, err)
	assert.Regexp(t, `(?s)100%.*250 albums and 0 tracks were there already`, output)
	assert.Len(t, s.EventTypes(""), before)

	output, err = s.Admin.Run("import", dir+"/b.csv", dir+"/none.csv")
	require.Error(t, err)
	assert.Regexp(t, `b.csv: rejected: Line 1 is not UTF-8.*\n.*none.csv: rejected: .*no such file`, output)
	output, err = s.Admin.Run("import", dir+"/b.csv", "--encoding", "gbk")
	require.ErrorContains(t, err, "1 item could not be imported")
	assert.Regexp(t, `(?s)b.csv, line 4: rejected: title is empty.*Added 1 album and 0 tracks; 1 album`, output)

	_, err = s.SignUp("ann").Run("import", dir+"/a.jsonl")
	assert.ErrorIs(t, err, access.ErrForbidden)
}

func TestImportingAFolder(t *testing.T) {
	s, tone := sitetest.Start(t), sitetest.Tone(time.Second)
	dir := sitetest.Folder(t, "三国", map[string][]byte{
		"Disc 2/01.wav": tone, "Disc 1/第十二章.wav": tone, "Disc 1/第二章.wav": tone, "Disc 1/第十章.wav": []byte("damaged"),
	})
	output, err := s.Admin.Run("import", dir, "--publish")
	require.Error(t, err)
	assert.Contains(t, output, "Disc 1/第十章.wav: rejected: That file is not audio")
	require.NoError(t, os.WriteFile(dir+"/Disc 1/第十章.wav", tone, 0o600))
	imported(s.Admin, "Added 0 albums and 1 track; 1 album and 3 tracks", dir)
	assert.Equal(t, []string{"第二章", "第十章", "第十二章", "01"}, trackTitles(s.Stranger, newestAlbum(s)))

	imported(s.Admin, "2 tracks", sitetest.Folder(t, "Tagged", map[string][]byte{"a.wav": sitetest.Numbered(2), "b.wav": sitetest.Numbered(1)}), "--publish")
	assert.Equal(t, []string{"b", "a"}, trackTitles(s.Stranger, newestAlbum(s)))
}

func TestAPodcastMovesInAndOut(t *testing.T) {
	s, host := sitetest.Start(t), sitetest.NewOldHost(t)
	imported(s.Admin, "Added 1 album and 3 tracks", host.Feed, "--link", "--publish")
	album := newestAlbum(s)
	address := "/api/v1/albums/" + album + "/feed.xml"
	feed := readFeed(s, address)
	assert.Zero(t, host.Fetched.Load(), "linking fetches nothing but the feed")
	assert.Equal(t, "9b024349-ccf0-5f69-a609-6b82873eab3c", feed.Extensions["podcast"]["guid"][0].Value)
	assert.Equal(t, []string{"episodic", "Aviation", s.URL + address}, []string{feed.ITunesExt.Type, feed.ITunesExt.Categories[0].Subcategory.Text, feed.ITunesExt.NewFeedURL})
	first := feed.Items[2]
	assert.Equal(t, []string{"old-1", "Mon, 01 Jul 2024 14:00:00 +0000", "<p>Notes <strong>1</strong></p>", "2", "11"},
		[]string{first.GUID.Value, first.PubDate, first.Description, first.ITunesExt.Season, first.ITunesExt.Episode})
	assert.Equal(t, strings.Replace(host.Feed, "feed", "1.wav", 1), s.Stranger.Fetch("GET "+first.Enclosure.URL).Is(302).Header.Get("Location"))

	imported(s.Admin, "Copied the audio of 3 linked tracks", host.Feed)
	assert.Equal(t, sitetest.Tone(time.Second), download(s, "GET "+first.Enclosure.URL).Is(200).Body)
	assert.Contains(t, readFeed(s, address).ITunesExt.Image, "/covers/")

	s.Admin.OK("PATCH /albums/"+album, M{"moved_to": "https://new.example/feed"})
	assert.Contains(t, string(s.Stranger.Fetch("GET "+address).Is(301).Body), "<itunes:new-feed-url>https://new.example/feed<")
	s.Admin.OK("POST /albums/"+album+"/unpublish", nil)
	assert.Equal(t, "https://new.example/feed", s.Stranger.Fetch("GET "+address).Is(301).Header.Get("Location"))
}

// importInStudio does what the studio's script does with a URL, and returns the causes of the remarks.
func importInStudio(u *sitetest.User, address string) (causes []string) {
	for _, batch := range u.OK("POST /imports/url-readings?publish=true", M{"url": address}).Get("batches").Array() {
		for _, wanted := range u.OK("POST /imports", batch.Value()).Get("wanted").Array() {
			answer := supplyNoFile(u, wanted)
			causes = append(append(causes, answer.Strings("detail")...), answer.Strings("remarks.#.cause")...)
		}
	}
	return causes
}

func supplyNoFile(u *sitetest.User, wanted gjson.Result) *sitetest.Answer {
	form := "--b\r\nContent-Disposition: form-data; name=\"wanted\"\r\n\r\n" + wanted.Raw + "\r\n--b--\r\n"
	return u.Call("POST /albums/"+wanted.Get("album_id").Str+"/imported-files", client.Body{Reader: strings.NewReader(form), Type: "multipart/form-data; boundary=b"})
}

func TestTheServerFetchesNoPrivateAddressUnlessTheOperatorAllowsIt(t *testing.T) {
	s, host := sitetest.Start(t), sitetest.NewOldHost(t)
	s.Admin.Call("POST /imports/url-readings", M{"url": host.Feed}).Refused(422, "private_address")
	track := M{"key": "1", "audio": host.Feed + "/1.wav"}
	wanted := s.Admin.OK("POST /imports", M{"albums": []M{{"title": "A", "cover": host.Feed + "/a.png", "tracks": []M{track}}}}).Get("wanted").Array()
	assert.Contains(t, supplyNoFile(s.Admin, wanted[0]).Is(200).Str("remarks.0.cause"), "private network")
	supplyNoFile(s.Admin, wanted[1]).Refused(422, "private_address")
	supplyNoFile(s.SignUp("ann", access.Creator), wanted[1]).Refused(403, "forbidden")
	assert.Zero(t, host.Fetched.Load())

	s.Restart("--fetch-private")
	host.Broken.Store(true)
	assert.Regexp(t, `^\[\S+ answered 404 Not Found.\]$`, fmt.Sprint(importInStudio(s.Admin, host.Feed)))
	host.Broken.Store(false)
	fetched := host.Fetched.Load()
	assert.Empty(t, importInStudio(s.Admin, host.Feed))
	assert.Equal(t, fetched+1, host.Fetched.Load(), "only what was missing is fetched")
	assert.Equal(t, []string{"Part 1", "Part 2", "Part 3"}, trackTitles(s.Stranger, newestAlbum(s)))
}

func TestAnExportImportsElsewhereWhole(t *testing.T) {
	s, other := sitetest.Start(t), sitetest.Start(t)
	dir := sitetest.Folder(t, "Ferry", map[string][]byte{
		"1.wav": sitetest.Tone(time.Second), "1.srt": []byte("1\n00:00:00,000 --> 00:00:01,000\nHello\n"), "2.wav": sitetest.Tone(2 * time.Second), "cover.png": sitetest.SmallImage(),
	})
	imported(s.Admin, "2 tracks", dir, "--publish")
	album := newestAlbum(s)
	track := s.Admin.OK("GET /albums/"+album+"/tracks", nil).Str("items.0.id")
	s.Admin.OK("PATCH /albums/"+album, M{"title": "夜/渡", "intro": "*Two* parts", "author": "佚名", "category_id": "mystery", "tag_ids": []string{"solo"}})
	s.Admin.OK("PUT /albums/"+album+"/terms", M{"price": 1890, "discount_percent": 15})
	s.Admin.OK("PATCH /tracks/"+track, M{"title": "../一", "notes": "a\nb", "season": 2, "free": true, "chapters": []M{{"start_ms": 500, "title": "Half way"}}})

	s.SignUp("ann", access.Creator).Call("GET /albums/"+album+"/export.zip", nil).Refused(403, "forbidden")
	file := sitetest.Folder(t, "out", map[string][]byte{"a.zip": s.Admin.OK("GET /albums/"+album+"/export.zip", nil).Body}) + "/a.zip"
	imported(s.Admin, "Added 0 albums and 0 tracks; 1 album and 2 tracks", file)
	imported(other.Admin, "Added 1 album and 2 tracks", file, "--publish")

	describe := func(s *sitetest.Site) (all []string) {
		album := newestAlbum(s)
		all = append(all, s.Admin.OK("GET /albums/"+album, nil).Str("{title,intro,author,category_id,tag_ids,access,price,discount_percent}"))
		for _, id := range s.Admin.OK("GET /albums/"+album+"/tracks", nil).Strings("items.#.id") {
			all = append(all, s.Admin.OK("GET /tracks/"+id, nil).Str("{title,notes,season,chapters,duration_ms}"))
		}
		feed := readFeed(s, "/api/v1/albums/"+album+"/feed.xml")
		assert.Contains(t, feed.ITunesExt.Image, "/covers/")
		transcript := download(s, "GET "+feed.Items[0].Extensions["podcast"]["transcript"][0].Attrs["url"]).Is(200)
		return append(all, feed.Extensions["podcast"]["guid"][0].Value, feed.Items[0].GUID.Value, feed.Items[0].PubDate, string(transcript.Body))
	}
	assert.Equal(t, describe(s), describe(other))
}

func TestEverySampleFeedImportsOrHasNoAudio(t *testing.T) {
	dir := filepath.Join(os.Getenv("STORYHALL_SAMPLES"), "feeds")
	expected, err := os.ReadFile(filepath.Join(dir, "expected.json"))
	if err != nil {
		t.Skip("STORYHALL_SAMPLES names no folder with feeds/expected.json")
	}
	s := sitetest.Start(t)
	for name, want := range gjson.ParseBytes(expected).ForEach {
		output, err := s.Admin.Run("import", filepath.Join(dir, name.Str), "--link", "--publish")
		episodes := want.Get("items_with_any_enclosure").Int()
		if episodes == 0 {
			assert.Error(t, err)
			assert.Contains(t, output, "has no audio")
			continue
		}
		require.NoError(t, err, output)
		if !want.Get("derived").Bool() {
			feed := readFeed(s, "/api/v1/albums/"+newestAlbum(s)+"/feed.xml")
			assert.Equal(t, want.Get("title").Str, feed.Title)
			assert.Len(t, feed.Items, int(episodes), name)
		}
	}
}
