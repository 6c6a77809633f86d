package access_test

import (
	"time"

	"storyhall/test/sitetest"
)

func init() {
	entities["album"] = func(owner *sitetest.User) string { return owner.OK("POST /albums", M{"title": "Tales"}).ID() }
	entities["track"] = func(owner *sitetest.User) string {
		return owner.Upload(entities["album"](owner), "one.wav", sitetest.Tone(time.Second)).Is(201).ID()
	}
}
