package access_test

import "storyhall/test/sitetest"

func init() {
	entities["order"] = func(owner *sitetest.User) string {
		album, _ := owner.Site.Publish(M{"title": "Tales", "access": "paid", "price": 100}, "One")
		return owner.Credit(100).Buy(album).ID()
	}
}
