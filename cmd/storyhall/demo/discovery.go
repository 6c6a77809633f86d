package demo

import (
	"time"

	"storyhall/internal/client"
)

func init() {
	add(60, func(s *stage) {
		for _, a := range s.albums {
			if a.title == "西游记" {
				s.create(s.admin, "POST /admin/promotions", object{"album_id": a.id, "category_id": "stage", "ends_at": time.Now().AddDate(1, 0, 0)})
			}
		}
		for _, text := range []string{"holmes", "hongloumeng"} { // so that the listener has something under "For you"
			// A demo is worth having even if its index is not up yet.
			_ = client.Client{Server: s.server, Token: s.listener.Token}.Call(s.ctx, "GET /search?q="+text, nil, nil)
		}
	})
}
