package browser_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"storyhall/internal/client"
	"storyhall/test/browsertest"
	"storyhall/test/sitetest"
)

const (
	sound = `document.querySelector("#player audio")`

	lanternSRT = "1\n00:00:00,000 --> 00:00:20,000\nThe lamp was lit at six.\n\n2\n00:00:40,000 --> 00:00:50,000\nA <i>ship</i> & no crew came in.\n"
)

// hearing is true while a track plays, at a position between two seconds.
func hearing(title string, from, to int) string {
	return fmt.Sprintf(`navigator.mediaSession.metadata.title === %q && !%[2]s.paused && %[2]s.currentTime > %[3]d && %[2]s.currentTime < %[4]d`, title, sound, from, to)
}

// longAlbum publishes an album whose tracks last longer than a test.
func longAlbum(s *sitetest.Site, fields M, titles ...string) (album string, tracks []string) {
	album, _ = s.Publish(fields)
	for _, title := range titles {
		tracks = append(tracks, s.Admin.Upload(album, title+".wav", sitetest.Tone(150*time.Second)).Is(201).ID())
	}
	return album, tracks
}

func slideTo(b *browsertest.Browser, seconds int) {
	browsertest.Eval[bool](b, fmt.Sprintf(`Object.assign(document.querySelector(".sheet .seek"), {value: %d}).dispatchEvent(new Event("change"))`, seconds))
}

func TestThePlayer(t *testing.T) {
	s := sitetest.Start(t)
	album, tracks := longAlbum(s, M{"title": "The Lantern Keeper"}, "Dusk", "Night", "Dawn")
	s.Admin.OK("PATCH /tracks/"+tracks[0], M{"chapters": []M{{"start_ms": 0, "title": "The lamp"}, {"start_ms": 30_000, "title": "The ship"}}})
	s.Admin.OK("PUT /tracks/"+tracks[0]+"/transcript", client.Body{Reader: strings.NewReader(lanternSRT), Type: "text/plain"})
	ann := s.SignUp("ann")
	b := browsertest.Open(s).LogIn("ann").Go("/albums/" + album)

	b.Click(".tracks li:last-child .enqueue").See("Added to the queue").Click(".tracks [data-play]").Until(hearing("Dusk", 0, 30))
	b.Click(".now-playing").Shot("sheet").Press("Chapters").Click(".chapters li:last-child button").Until(hearing("Dusk", 30, 90)).Shot("chapters")
	b.Press("Transcript").Click(".transcript li:last-child button")
	b.Until(`document.querySelector(".transcript [aria-current]").innerText.includes("A ship & no crew")`).Scheme("dark").Shot("transcript").Scheme("light")
	b.Click(".sheet [data-mark=favourite]").Until(`document.querySelector(".sheet [data-mark=favourite]").ariaPressed === "true"`)

	b.Fill("speed_percent", "125").Press("Skip").Fill("skip_intro_seconds", "70").Fill("skip_outro_seconds", "10").Shot("skips")
	s.Eventually("the settings are saved", func() bool {
		return ann.OK("GET /albums/"+album+"/listening", nil).Int("settings.skip_outro_seconds") == 10
	})
	b.Press("Queue").See("The Lantern Keeper · 2:30").Shot("queue")
	slideTo(b, 139) // the outro is skipped, the queue comes before the album's next track, and its intro is skipped
	b.Until(hearing("Dawn", 69, 130) + " && " + sound + ".playbackRate === 1.25")
	ann.OK("GET /me/progress/"+tracks[0], nil).Has(M{"finished": true})

	s.Advance(3 * time.Hour) // the link expires; the error is that of a browser that then needs more of the file
	expired := browsertest.Eval[string](b, sound+".src")
	require.GreaterOrEqual(t, s.Stranger.Fetch("GET "+expired).Status, 400)
	browsertest.Eval[bool](b, sound+`.dispatchEvent(new Event("error"))`)
	b.Until(fmt.Sprintf("%s.src !== %q && %s", sound, expired, hearing("Dawn", 69, 145)))

	b.Press("Close the player").Click(".tracks [data-play]").Until(hearing("Dusk", 69, 130)).Click(".now-playing").Fill("sleep", "track")
	slideTo(b, 149)
	b.Until(sound + `.paused && document.querySelector("[name=sleep]").value === ""`).Press("Next track").Until(hearing("Night", 69, 130))
	b.Fill("sleep", "10").Until(`Date.now = ((now) => () => now() + 600_000)(Date.now)`).Until(sound + ".paused")

	b.Press("Close the player").See("Heard").Shot("album-marks").Go("/me").See("Continue listening").See("Night").Shot("library")
	b.Go("/me/favourites?of=tracks").See("Dusk").Go("/me/history").Shot("history").Press("Clear history").See("What you listen to")
	b.Until(`navigator.serviceWorker.controller`)
	require.True(t, browsertest.Eval[bool](b, `caches.match("/offline", {ignoreVary: true}).then((page) => page.text()).then((html) => html.includes('data-user=""'))`))
	require.Equal(t, "standalone", s.Stranger.Fetch("GET /manifest.webmanifest").Is(200).Str("display"))
}

func TestAPreviewEndsWithAnOffer(t *testing.T) {
	s := sitetest.Start(t)
	album, tracks := longAlbum(s, M{"title": "The Lantern Keeper", "price": 1890, "free_seconds": 2}, "Dusk")
	s.Eventually("the preview is clipped", func() bool { return s.Stranger.Call("GET /tracks/"+tracks[0]+"/playback", nil).Status == 200 })

	b := browsertest.Open(s).Go("/albums/" + album).Click(".tracks [data-play]").See("That was the preview").Shot("offer")
	b.Click("#offer [data-offer=album]").Until(`location.search.includes("checkout") && !document.querySelector("dialog[open]")`)
}

func TestCommentsRatingsAndStatisticsOnTheirPages(t *testing.T) {
	s := sitetest.Start(t)
	album, tracks := s.Publish(M{"title": "The Lantern Keeper"}, "Dusk", "Dawn")
	bob := s.SignUp("bob")
	first := bob.Comment(album, M{"text": "The second night kept me awake."})
	bob.OK("PUT /albums/"+album+"/rating", M{"stars": 5})
	bob.Listen(tracks[1], 2*time.Second)
	s.SignUp("ann")

	b := browsertest.Open(s).LogIn("ann").Go("/albums/" + album).Press("Subscribe").See("Subscribed").Press("4 stars").See("4.5")
	b.Fill("text", "A <b>fine</b> reading").Press("Send").See("A <b>fine</b> reading").Click(".comment:last-child details:has(textarea) summary")
	b.Until(`document.querySelector("details[open] textarea").value = "Me too"`).Click("details[open] .button").See("Me too").Shot("comments")
	b.Go("/comments/" + first).See("Me too").Press("Delete").Until(`!document.body.innerText.includes("Me too")`)

	s.Admin.Upload(album, "Noon.wav", sitetest.Tone(time.Second)).Is(201)
	b.Go("/me/subscriptions").See("1 new").Shot("subscriptions").Click("main .play-row a").Until(`document.querySelector(".track-mark").innerText === "New"`)

	page := string(s.Admin.Fetch("GET /studio/albums/" + album + "/statistics?days=7").Is(200).Body)
	require.Contains(t, page, "2. Dawn")
	s.Admin.Fetch("GET /studio/tracks/" + tracks[1] + "/statistics").Is(200)
	bob.Fetch("GET /studio/albums/" + album + "/statistics").Is(403)
	b.Click(".masthead summary").Press("Log out").Until(`document.querySelector("#page").dataset.user === ""`).LogIn("admin").Resize(1200, 800).Go("/studio/albums/" + album + "/statistics").See("Most played").Shot("statistics")
}
