package main

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"time"
)

// mostFollowed is as many people as one may follow.
const mostFollowed = 2000

// -scale 50 gives the author a million followers.
func init() {
	races["posting"] = func(r *rig) {
		s, fans := r.crowd(max(mostFollowed, scaled(20_000)))
		authors := s.signUp(3, 1)
		famous, unknown, reader := authors[0], authors[1], authors[2]
		follow := func(count int, pair func(i int) (by, whom user)) {
			calls[object](s, count, func(i int) (string, user, any) {
				by, whom := pair(i)
				return "PUT /users/" + whom.ID + "/follow", by, nil
			})
		}
		follow(len(fans), func(i int) (user, user) { return fans[i], famous })
		follow(10, func(i int) (user, user) { return fans[i], unknown })

		words := object{"text": "昨晚在茶馆听了一回三国，座无虚席。"}
		posting := func(author user) func(int) result {
			requests := [][]byte{request("POST /api/v1/posts", author.Token, words)}
			return func(round int) result {
				return s.timed("posting", round, load{count: scaled(5000), request: cycle(requests), settle: s.caughtUp})
			}
		}
		r.compare(fmt.Sprintf("Posts by an author with %d followers", len(fans)), "an author with 10", 0.9, posting(famous), posting(unknown))

		follow(mostFollowed, func(i int) (user, user) { return reader, fans[i] })
		calls[created](s, max(mostFollowed, scaled(40_000)), func(i int) (string, user, any) { return "POST /posts", fans[i%mostFollowed], words })
		s.caughtUp()
		feed := func(count int) time.Duration {
			reads := load{address: s.address, count: count, connections: 1, request: cycle([][]byte{request("GET /api/v1/me/feed", reader.Token, nil)})}
			return time.Duration(float64(time.Second) / reads.run().perSecond).Round(10 * time.Microsecond)
		}
		r.note(fmt.Sprintf("A page of the feed of somebody who follows %d people: first, then again", mostFollowed), fmt.Sprint(feed(1), ", ", feed(200)), "")
	}
}

// crowd returns a site with many users. They come through a stand-in for WeChat, which spares each a password's hash.
func (r *rig) crowd(count int) (*site, []user) {
	wechat := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		fmt.Fprintf(w, `{"openid":%q}`, r.FormValue("js_code"))
	}))
	r.stops = append(r.stops, wechat.Close)
	s := r.product("--login-wechat-mini", "bench:secret", "--login-gateway", wechat.URL)
	return s, calls[user](s, count, func(i int) (string, user, any) {
		return "POST /sessions", user{}, object{"way": "wechat_mini", "code": fmt.Sprint("fan", i)}
	})
}
