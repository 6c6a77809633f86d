package browser_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"storyhall/internal/access"
	"storyhall/test/browsertest"
	"storyhall/test/sitetest"
)

// standAt stands in for the device's sense of place, until the next full load of a page.
func standAt(b *browsertest.Browser, coordinates string) *browsertest.Browser {
	return b.Until(`navigator.geolocation.getCurrentPosition = (tell) => tell({coords: ` + coordinates + `})`)
}

func TestFromOpeningAVenueToRedeemingItsVoucher(t *testing.T) {
	s := sitetest.Start(t)
	s.SignUp("olga", access.Creator)
	ann := s.SignUp("ann").Credit(5000)
	s.Admin.OK("POST /venues", M{"name": "Paper Boat Books", "kind": "bookshop", "address": "3 Paper Lane", "lat": 30.26, "lon": 120.15})

	owner := browsertest.Open(s).LogIn("olga").Go("/studio/venues").Press("New venue").See("Latitude")
	standAt(owner, `{latitude: 30.2418, longitude: 120.1641}`).Press("Use where I am").
		Fill("name", "The <b>Gavel</b> Teahouse").Fill("kind", "teahouse").Fill("city", "Hangzhou").Press("Add the venue").See("Add a photo")
	owner.Fill("address", "6 Gavel Lane").Fill("opening_hours", "10:00-22:00").Fill("average_price", "68").Press("Save").See("Saved").Shot("venue-details")
	opens := s.Now().Add(time.Hour).In(time.FixedZone("", 8*60*60)).Format("2006-01-02T15:04")
	owner.Press("Vouchers").See("Face value").Fill("title", "Tea for two").Fill("price", "9.90").Fill("face_value", "128").Fill("stock", "5").
		Fill("starts_at", opens).Shot("voucher-form").Press("Put on sale").See("Coming").Shot("venue-vouchers")

	guest := browsertest.Open(s).LogIn("ann").Go("/venues").See("Flash sales").Shot("venues")
	standAt(guest, `{latitude: 30.2428, longitude: 120.1641}`).Press("Near me").See("111 m").Shot("venues-near")
	guest.Fill("name", "gavel").Until(`document.querySelector(".venue-finder").requestSubmit() ?? true`).
		Until(`document.querySelectorAll(".venues li").length === 1`).See("111 m").Click(".venues a").See("68.00 a head").Shot("venue")
	guest.Click(".voucher").See("Starts in").Until(`/^5\d:/.test(document.querySelector("[role=timer]").textContent)`).Shot("voucher")
	require.True(t, browsertest.Eval[bool](guest, `document.querySelector("main [type=submit]").disabled`))

	s.Advance(time.Hour) // the server's clock alone
	guest.Press("Claim").See("Show this at the venue").Shot("voucher-pass")
	code := browsertest.Eval[string](guest, `document.querySelector(".pass code").textContent`)
	require.Equal(t, 5000-990, ann.Balance())
	guest.Scheme("dark").Go("/me/vouchers").See("Unused").Shot("my-vouchers")

	owner.Press("Redeem").See("The guest's code").Fill("code", code).Click("main form.narrow button").See("Redeemed: Tea for two").Shot("voucher-redeemed")
	owner.Fill("code", code).Click("main form.narrow button").See("That voucher was used on")
	owner.Resize(1200, 800).Press("Overview").See("1 sold · 1 redeemed").Shot("wide-venue-overview")
	guest.Click(".voucher").See("Used on")
}
