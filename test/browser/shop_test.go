package browser_test

import (
	"testing"

	"storyhall/test/browsertest"
	"storyhall/test/sitetest"
)

type M = sitetest.M

const playing = `document.querySelector("audio").currentTime > 0`

func TestFromSigningUpToHearingAPaidAlbum(t *testing.T) {
	s := sitetest.Start(t)
	s.Publish(M{"title": "The <b>Lantern</b> Keeper", "author": "Anonymous", "access": "paid", "price": 1890, "discount_percent": 15}, "Dusk", "Dawn")
	b := browsertest.Open(s).Shot("home")

	b.Click(".tile").See("The <b>Lantern</b> Keeper").Shot("album")
	b.Press("Buy the album").Press("Sign up").See("Have an account?").Fill("username", "ann").Fill("password", sitetest.Password).Press("Sign up")
	b.See("16.06").Press("Pay").See("not enough").Shot("checkout")

	s.LogIn("ann").Credit(2000)
	b.Press("Pay").See("Order completed").Shot("order")
	b.Press("Listen").See("In your library").Click(".tracks button").Until(playing)

	b.Press("Library").See("Bought").See("Dawn").Shot("library") // the player has gone on to the next track
}
