package main

import (
	"encoding/json"
	"net/http"
)

func init() {
	races["album"] = func(r *rig) {
		s := r.product()
		users, albums := s.signUp(20, 1), s.publish(1000, paidAlbum)
		requests := make([][]byte, len(albums))
		for i, id := range albums {
			requests[i] = request("GET /api/v1/albums/"+id, users[i%len(users)].Token, nil)
		}
		page := load{count: scaled(200_000), request: cycle(requests)}
		page.address = r.baseline("empty", string(call[json.RawMessage](s, "GET /albums/"+albums[500], s.admin, nil)))
		r.compare("Album page (API)", "an empty handler with the same bytes", 0.7,
			func(round int) result { return s.timed("album", round, page) },
			func(int) result { return page.run() })
	}

	baselines["empty"] = func(args []string) http.Handler {
		body := []byte(args[0])
		return http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Content-Type", "application/json")
			_, _ = w.Write(body)
		})
	}
}
