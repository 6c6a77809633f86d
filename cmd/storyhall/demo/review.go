package demo

import (
	"bytes"

	"storyhall/internal/access"
	"storyhall/internal/client"
)

// Work for the moderator: an album by a creator who is not trusted yet, and somebody who wants to be a creator.
func init() {
	add(50, func(s *stage) {
		keeper := s.signUp("keeper", access.Creator)
		at := "/albums/" + s.create(keeper, "POST /albums", object{
			"title": "The Lighthouse Diaries", "lang": "en", "category_id": "short-stories", "intro": "A year of weather, ships and soup.",
		})
		s.create(keeper, "POST "+at+"/tracks", client.Form("track.wav", bytes.NewReader(melody(9000)), map[string]string{"title": "January"}))
		s.call(keeper, "POST "+at+"/publish", nil, nil)
		s.call(s.signUp("xiaoman"), "PUT /me/creator-application", object{"pitch": "我想把外婆讲过的故事录下来。\nI want to record the stories that my grandmother told."}, nil)
	})
}
