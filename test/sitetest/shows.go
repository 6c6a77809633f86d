package sitetest

import (
	"maps"
	"time"
)

// PutOn publishes a show, by default in ten days at a new venue, with ten standing places at 100 in the tier "Floor".
// With the field "layout" it gets a plan of that layout, and its tiers may name that plan's categories.
func (u *User) PutOn(fields M) (show string) {
	u.Site.T.Helper()
	floor := []M{{"name": "Floor", "price": 100, "capacity": 10}}
	all := M{"title": "Tales by Night", "starts_at": u.Site.Now().Add(10 * 24 * time.Hour), "tiers": floor}
	maps.Copy(all, fields)
	if all["venue_id"] == nil {
		all["venue_id"] = u.Site.Admin.OK("POST /venues", M{"name": "Lantern Hall", "city": "Suzhou", "lat": 31.3, "lon": 120.6}).ID()
	}
	layout, tiers := all["layout"], all["tiers"]
	if delete(all, "layout"); layout != nil {
		all["tiers"] = floor
	}
	show = u.OK("POST /shows", all).ID()
	if layout != nil {
		u.OK("PUT /shows/"+show+"/layout", layout)
		u.OK("PUT /shows/"+show+"/tiers", M{"tiers": tiers})
	}
	u.OK("POST /shows/"+show+"/publish", nil)
	return show
}

// Book orders tickets in one step, by default from the wallet.
func (u *User) Book(show string, choice M) *Answer {
	u.Site.T.Helper()
	body := M{"pay_with": "wallet"}
	maps.Copy(body, choice)
	return u.Call("POST /shows/"+show+"/orders", body)
}
