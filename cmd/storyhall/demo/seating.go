package demo

// A door for each show, and a waiting room for a sale that is yet to start.
func init() {
	add(81, func(s *stage) {
		var shows struct {
			Items []struct {
				ID   string
				Sale string `json:"sale_starts_at"`
			}
		}
		s.call(s.creator, "GET /studio/shows", nil, &shows)
		for _, show := range shows.Items {
			s.create(s.creator, "POST /shows/"+show.ID+"/doors", object{"name": "正门 Main door"})
			if show.Sale != "" {
				s.call(s.creator, "PUT /shows/"+show.ID+"/waiting-room", object{"per_minute": 30}, nil)
			}
		}
	})
}
