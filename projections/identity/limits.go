package identity

import (
	"storyhall/events"
	"storyhall/internal/limit"
	"storyhall/internal/store"
	"storyhall/projections"
)

var limits = store.NewDocs[[]events.RateLimit](Projection.Schema, "rate-limits")

// Limits returns the site's rate limits.
func Limits(r *projections.Reader) []events.RateLimit {
	if set, found := limits.Find(r, events.Site); found {
		return set
	}
	return limit.Defaults
}

func init() {
	projections.On(Projection, func(v *projections.View, _ *events.Event, d events.RateLimitsSet) {
		limits.Put(v, events.Site, append([]events.RateLimit{}, d.Limits...))
	})
	projections.On(Projection, func(v *projections.View, _ *events.Event, _ events.RateLimitsReset) { limits.Delete(v, events.Site) })
}
