package browser_test

import (
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/chromedp/chromedp"
	"github.com/stretchr/testify/require"

	"storyhall/internal/access"
	"storyhall/test/browsertest"
	"storyhall/test/sitetest"
)

func TestAFolderGoesFromTheUploaderThroughReview(t *testing.T) {
	s := sitetest.Start(t)
	ann := s.NewCreator("ann")
	s.SignUp("mod", access.Moderator)
	album := ann.OK("POST /albums", sitetest.M{"title": "红楼梦", "intro": "满纸荒唐言，一把辛酸泪。"}).ID()
	ann.OK("POST /albums/"+album+"/publish", nil)
	folder := t.TempDir()
	for name, file := range map[string][]byte{
		"Disc 10/尾声.wav": sitetest.Tone(time.Second), "Disc 2/第十章.wav": sitetest.Tone(10 * time.Minute), "Disc 2/第二章.WAV": sitetest.Tone(time.Second),
		"Disc 2/第二章.srt": []byte("1\n00:00:00,000 --> 00:00:01,000\n你好\n"), "Disc 2/broken.mp3": []byte("not audio"), "._junk.mp3": {1}, "notes.txt": {1},
	} {
		require.NoError(t, os.MkdirAll(filepath.Dir(filepath.Join(folder, name)), 0o700))
		require.NoError(t, os.WriteFile(filepath.Join(folder, name), file, 0o600))
	}

	b := browsertest.Open(s).LogIn("ann").Go("/studio/albums/" + album)
	for range 2 { // the second time adds nothing
		b.Do(chromedp.SetUploadFiles(chromedp.CSS("[name=folder]"), []string{folder})).See("3 tracks uploaded").See("broken.mp3: That file is not audio").See("尾声")
		b.Shot("uploader").Go("/studio/albums/" + album)
	}
	queue := s.Admin.OK("GET /admin/reviews", nil)
	queue.Has(sitetest.M{"total": 4, `items.#(texts.0=="第二章").transcript_urls.#`: 1, `items.#(texts.0=="第十章").audio.0.duration_ms`: 600_000})

	b.Go("/studio/tracks/" + queue.Str(`items.#(texts.0=="尾声").item_id`))
	b.Do(chromedp.SetUploadFiles(chromedp.CSS("[name=audio]"), []string{filepath.Join(folder, "Disc 2/第二章.WAV")})).See("Uploaded").Shot("track-files")

	b = browsertest.Open(s).LogIn("mod").Go("/console/review").See("4 items are waiting").Shot("review-phone")
	b.Until(`(document.querySelector(".review-audio audio").play(), document.querySelector(".review-audio audio").currentTime > 0)`)
	b.Press("红楼梦 · 4").See("All 4 items").Resize(1100, 900).Shot("review-album").Press("Approve all").See("Nothing is waiting")
	require.Equal(t, []string{"第二章", "第十章", "尾声"}, s.Stranger.OK("GET /albums/"+album+"/tracks", nil).Strings("items.#.title"))

	ann.OK("PATCH /albums/"+album, sitetest.M{"title": "石头记"})
	b.Go("/console/review").Fill("reason", "Keep the title").Press("Reject").See("Nothing is waiting")
	ann.OK("PATCH /albums/"+album, sitetest.M{}).Has(sitetest.M{"edit.reason": "Keep the title"})
}

func TestTheUploaderHoldsTracksBackUntilTheirTime(t *testing.T) {
	s := sitetest.Start(t)
	album, file := s.Admin.OK("POST /albums", sitetest.M{"title": "Stories"}).ID(), filepath.Join(t.TempDir(), "Finale.wav")
	require.NoError(t, os.WriteFile(file, sitetest.Tone(time.Second), 0o600))
	b := browsertest.Open(s).LogIn("admin").Go("/studio/albums/" + album)
	b.Until(`document.querySelector(".uploader [name=release_at]").value = "2099-01-31T20:00", true`)
	b.Do(chromedp.SetUploadFiles(chromedp.CSS("[name=files]"), []string{file})).See("1 track uploaded").See("Finale")
	b.Until(`document.querySelector(".uploader [name=release_at]").value === "2099-01-31T20:00"`)
	s.Admin.OK("GET /studio/albums/"+album+"/tracks", nil).Has(sitetest.M{"items.0.status": "scheduled"})
}

func TestTheWordListIsEditedInTheConsole(t *testing.T) {
	s := sitetest.Start(t)
	b := browsertest.Open(s).LogIn("admin").Go("/console/review/words").Fill("words", "赌博，发票\n\nspam")
	b.Press("Save the list").See("3 words").Shot("review-words")
	s.Admin.OK("GET /admin/word-list", nil).Has(sitetest.M{"words": `["spam","发票","赌博"]`})
}
