package access_test

import "storyhall/test/sitetest"

func init() {
	entities["show"] = func(owner *sitetest.User) string { return owner.PutOn(nil) }
	entities["ticket"] = func(owner *sitetest.User) string {
		owner.Credit(100).Book(owner.PutOn(nil), M{"quantity": 1}).Is(201)
		return owner.OK("GET /me/tickets", nil).Str("items.0.id")
	}
}
