package browser_test

import (
	"testing"

	"github.com/stretchr/testify/require"

	"storyhall/test/browsertest"
	"storyhall/test/sitetest"
)

func TestTheDemoCanBeBrowsedBoughtAndHeard(t *testing.T) {
	s := sitetest.Start(t, "--demo")
	b := browsertest.Open(s).Shot("demo-phone").Resize(1280, 800).Shot("demo-desktop")
	b.Press("Take a tour").Shot("demo-tour").Press("Review an album").See("The Lighthouse Diaries").Press("My account").Press("Log out").See("Start listening")
	b.Press("Listener").Until(`document.querySelector("#page").dataset.user`).Go("/albums")
	b.Until(`[...document.querySelectorAll(".tile")].find((tile) => tile.innerText.includes("西游记"))?.click() ?? location.pathname.length > 10`)
	b.Scheme("dark").See("吴承恩").Shot("demo-album-dark")
	b.Press("Buy the album").Press("Pay").See("Order completed").Press("Listen").Click(".tracks li:last-child button").Until(playing)

	albums := s.Stranger.OK("GET /albums?limit=100", nil).Int("items.#")
	s.Restart()
	require.Equal(t, albums, s.Stranger.OK("GET /albums?limit=100", nil).Int("items.#"))
}
