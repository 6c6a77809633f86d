package demo

import (
	"bytes"

	"storyhall/internal/client"
)

// The community: some neighbours who follow each other, post, like and check in.
func init() {
	add(99, func(s *stage) {
		tea, walker := s.signUp("chake"), s.signUp("walker")
		s.call(tea, "PATCH /me", object{"nickname": "老茶客", "intro": "哪里有书听，哪里就有我。"}, nil)
		s.call(walker, "PATCH /me", object{"nickname": "Long walks", "intro": "One chapter for every mile."}, nil)
		for _, p := range []person{tea, walker} { // or their photos would wait for a moderator
			s.call(s.admin, "PUT /admin/trusted/"+p.ID, nil, nil)
		}
		everyone := []person{tea, walker, s.listener, s.creator}
		for _, p := range everyone[:3] {
			s.call(p, "PUT /users/"+s.creator.ID+"/follow", nil, nil)
		}
		for _, pair := range [][2]person{{s.listener, tea}, {tea, s.listener}, {walker, tea}} {
			s.call(pair[0], "PUT /users/"+pair[1].ID+"/follow", nil, nil)
		}
		s.call(s.listener, "POST /me/check-ins", nil, nil)

		post := func(by person, likes int, fields object, pictures ...int) (id string) {
			photos := []string{}
			for _, seed := range pictures {
				photos = append(photos, s.create(by, "POST /photos", client.Body{Reader: bytes.NewReader(landscape(seed)), Type: "image/jpeg"}))
			}
			fields["photo_ids"] = photos
			id = s.create(by, "POST /posts", fields)
			for _, p := range everyone[:likes] {
				s.call(p, "PUT /posts/"+id+"/like", nil, nil)
			}
			return id
		}
		post(s.creator, 2, object{"text": "We are recording again tonight. What should we read next?\n今晚接着录音。下一本想听什么？"})
		post(s.listener, 1, object{"text": "Asleep before the second track, which is the highest praise I have.", "album_id": s.albums[0].id, "stars": 5})
		walk := post(walker, 4, object{"text": "Three hills, one case. I guessed wrong on every hill.", "album_id": s.albums[10].id, "stars": 4}, 14, 16, 21)
		asked := s.create(s.listener, "POST /posts/"+walk+"/comments", object{"text": "Which case was it?"})
		s.create(walker, "POST /posts/"+walk+"/comments", object{"text": "The Speckled Band. No spoilers!", "reply_to": asked})

		var shows, venues struct{ Items []struct{ ID string } }
		s.call(tea, "GET /shows?limit=1", nil, &shows)
		s.call(tea, "GET /venues?limit=1", nil, &venues)
		for _, show := range shows.Items {
			post(s.listener, 2, object{"text": "Who else is going?", "show_id": show.ID})
		}
		for _, venue := range venues.Items {
			post(tea, 3, object{"text": "靠窗的位子最好，坐下就不想走。", "venue_id": venue.ID, "stars": 5}, 13, 23)
		}
	})
}
