package main

import (
	"fmt"
	"net/http"
	"slices"
	"time"
)

// A history must not take longer as the log grows. With -scale 10 the log has 10,000,000 events.
func init() {
	races["history"] = func(r *rig) {
		s := newShop(r.product(), scaled(250_000)/(1+*rounds))
		var order string
		for round := range 1 + *rounds {
			if s.checkout(round); round == 0 {
				order = call[struct{ Items []struct{ ID string } }](s.site, "GET /me/orders", s.users[0], nil).Items[0].ID
			}
		}
		for _, h := range [][2]string{
			{"an old order", "history/" + order}, {"a wallet", "history/" + s.users[0].ID + "?as=account"},
			{"an album", "history/" + s.albums[0]}, {"an old order, by events --entity", "events?entity=" + order},
		} {
			times := make([]time.Duration, 21)
			for i := range times {
				began := time.Now()
				if status, body := s.fetch("/admin/"+h[1], s.admin); status != http.StatusOK {
					panic(body)
				}
				times[i] = time.Since(began)
			}
			slices.Sort(times)
			r.note(fmt.Sprintf("The history of %s, among %d events", h[0], s.position()), times[len(times)/2].Round(100*time.Microsecond).String(), "100ms")
		}
	}
}
