package readapi

import (
	"net/http"
	"net/http/pprof"
)

// Profile chooses one of the Go runtime's profiles.
type Profile struct {
	Name    string `path:"name" enum:"cpu,heap,allocs,goroutine"`
	Seconds int    `query:"seconds" minimum:"1" maximum:"300"`
}

func profile(w http.ResponseWriter, q *Query, in Profile) error {
	if in.Name == "cpu" {
		pprof.Profile(w, q.HTTP)
	} else {
		pprof.Handler(in.Name).ServeHTTP(w, q.HTTP)
	}
	return nil
}
