package browser_test

import (
	"testing"

	"storyhall/internal/access"
	"storyhall/test/browsertest"
	"storyhall/test/sitetest"
)

func fillLastTier(b *browsertest.Browser, fields string) {
	browsertest.Eval[any](b, `for (const [name, value] of Object.entries(`+fields+`)) {
		const control = document.querySelector(".tier-row:last-child [data-tier=" + name + "]");
		control.value = value;
		control.dispatchEvent(new Event("change", {bubbles: true}));
	}`)
}

func TestAnOrganiserPutsOnAShow(t *testing.T) {
	s := sitetest.Start(t)
	owner := s.SignUp("owner", access.Creator)
	s.Admin.OK("POST /venues", M{"name": "Kleiner Saal", "city": "Berlin", "lat": 52.5, "lon": 13.4, "time_zone": "Europe/Berlin"})
	b := browsertest.Open(s).LogIn("owner").Go("/studio/shows").Press("New show").Until(`document.querySelector("[name=venue_id]")?.value`)
	fillLastTier(b, `{name: "Floor", price: "0", capacity: "100"}`)
	b.Fill("title", "Tales by <i>Night</i>").Fill("starts_at", "2090-03-26T19:30").Shot("show-new").Press("Create the show")
	b.See("Sun 26 Mar 2090, 19:30").Press("Details").See("Sale and refunds")
	b.Fill("performers", "Shan Tianfang\nYuan Kuocheng").Fill("sale_starts_at", "2090-03-25T10:00").Shot("show-details").Press("Save").See("Saved")

	id := owner.OK("GET /studio/shows", nil).Str("items.0.id")
	owner.OK("PUT /shows/"+id+"/layout", M{"sections": []M{{"name": "Stalls", "rows": 4, "seats": 10}}})
	b.Go("/studio/shows/" + id + "/tiers").Press("Add a tier")
	fillLastTier(b, `{name: "Stalls", price: "18.9", category: "Stalls"}`)
	b.Shot("show-tiers").Press("Save").See("Saved").Go("/studio/shows/" + id + "/date").Shot("show-date").Press("Publish").See("Published")
	s.Stranger.OK("GET /shows/"+id, nil).Has(M{
		"starts_at": "2090-03-26T19:30:00+02:00", "sale_starts_at": "2090-03-25T10:00:00+01:00", "performers.#": 2, "tiers.1.price": 1890, "tiers.1.remaining": 40,
	})
	b.Press("Add a date to the tour").See("Draft").Go("/shows/" + id).See("The sale starts on Sat 25 Mar 2090, 10:00").See("Tales by <i>Night</i>")
}

func TestFromAShowToItsTicketAndBack(t *testing.T) {
	s := sitetest.Start(t)
	ann := s.SignUp("ann").Credit(100_000)
	id := s.Admin.PutOn(M{
		"real_names": true, "category": "storytelling", "performers": []string{"Shan Tianfang"}, "notes": "An evening of **old tales**, with tea.",
		"layout": M{"sections": []M{{"name": "Stalls", "rows": 2, "seats": 1}}},
		"tiers":  []M{{"name": "Stalls", "price": 18000, "category": "Stalls"}, {"name": "Gallery", "price": 8000, "capacity": 50}},
	})
	b := browsertest.Open(s).LogIn("ann").Resize(390, 900).Go("/shows").Press("Suzhou").See("Tales by Night").Shot("shows").Click(".show-card")
	b.See("Before you buy").Fill("n0", "2").See("360.00").Shot("show").Press("Buy tickets")
	b.See("Save 2 more").Fill("name", "Ann Lee").Fill("id_number", "110105194912310021").Press("Save holder").See("Check how you typed it")
	b.Fill("id_number", "11010519491231002X").Press("Save holder").See("Save one more")
	b.Fill("name", "Bo Lee").Fill("id_kind", "passport").Fill("id_number", "E12345678").Press("Save holder").See("Add another holder").Shot("holders")
	browsertest.Eval[any](b, `window.confirm = (words) => Boolean(window.asked = words)`)
	b.Press("Go to checkout").See("360.00").Press("Pay").See("Tickets issued").Until(`window.asked.includes("not side by side")`).Shot("ticket-order")
	b.Click(".list a").See("Ann Lee").Until(`document.querySelector(".ticket-code img").naturalWidth > 0`).Shot("ticket")

	s.Admin.OK("PUT /shows/"+id+"/wait", M{"tier": "Stalls", "quantity": 1})
	b.Press("Refund this ticket").See("Refunded").Go("/me/tickets").Shot("tickets")
	b.Go("/shows/" + id).Click(".show-sides summary").Press("Join the waiting list").See("You are on the waiting list")
	s.Admin.OK("DELETE /shows/"+id+"/wait", nil)
	b.Resize(1200, 900).Scheme("dark").Go("/shows/" + id).See("Held for you").Shot("show-offer")
	b.Press("Buy them").Press("Go to checkout").See("180.00").Press("Pay").See("Tickets issued")
	ann.OK("GET /me/tickets", nil).Has(M{"items.#.status": `["valid","refunded","valid"]`})
}
