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

func TestFromUploadThroughReviewToResumingOnASecondDevice(t *testing.T) {
	s := sitetest.Start(t)
	creator, ann := s.SignUp("cleo", access.Creator), s.SignUp("ann")
	s.SignUp("mia", access.Moderator).OK("DELETE /admin/trusted/"+creator.ID, nil)
	file := filepath.Join(t.TempDir(), "Dusk.wav")
	require.NoError(t, os.WriteFile(file, sitetest.Tone(150*time.Second), 0o600))

	desk := browsertest.Open(s).LogIn("cleo").Go("/studio/albums/new").Fill("title", "The Lantern Keeper").Press("Create the album").See("Draft")
	album := creator.OK("GET /studio/albums", nil).Str("items.0.id")
	desk.Do(chromedp.SetUploadFiles("[name=files]", []string{file})).Until(`document.querySelector(".studio-tracks").innerText.includes("Dusk")`)
	desk.Press("Publish").See("In review").Shot("studio-album")
	ann.Call("GET /albums/"+album, nil).Refused(404, "no_such_album")

	phone := browsertest.Open(s).LogIn("mia").Go("/console/review?album=" + album).See("Dusk").Press("Approve all").See("Nothing is waiting for review")
	phone.Click(".masthead summary").Press("Log out").Until(`document.querySelector("#page").dataset.user === ""`)
	phone.LogIn("ann").Go("/albums/" + album).Press("Listen").Until(hearing("Dusk", 0, 30)).Press("Pause").Until(sound + ".paused")
	slideTo(phone, 80)
	track := ann.OK("GET /albums/"+album+"/tracks", nil).Str("items.0.id")
	s.Eventually("the place is reported", func() bool { return ann.OK("GET /me/progress/"+track, nil).Int("position_ms") == 80_000 })

	desk.Click(".masthead summary").Press("Log out").Until(`document.querySelector("#page").dataset.user === ""`)
	desk.LogIn("ann").Go("/").See("Continue listening").See("1:10 left").Shot("home-continue").Click(".going-on [data-play]")
	desk.Until(sound + ".played.length && " + sound + ".played.end(" + sound + ".played.length - 1) > 80").Until(hearing("Dusk", 80, 150))
	require.InDelta(t, 80, browsertest.Eval[float64](desk, sound+".played.start("+sound+".played.length - 1)"), 0.1)
}
