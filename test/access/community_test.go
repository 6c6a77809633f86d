package access_test

import "storyhall/test/sitetest"

func init() {
	entities["post"] = func(owner *sitetest.User) string { return owner.OK("POST /posts", M{"text": "Hello"}).ID() }
	sharedReads = append(sharedReads, "GET /users/{id}/common-follows")
	openChanges = append(openChanges, "POST /visits") // it counts what opening a page would
}
