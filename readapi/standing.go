package readapi

import (
	"time"

	"storyhall/internal/access"
	"storyhall/internal/album"
	"storyhall/internal/terms"
	"storyhall/projections/orders"
)

// Standing returns how the caller stands to an album. Pages, feeds and media all go by it.
func Standing(q *Query, id string, a album.Album) terms.Standing {
	if q.Actor.ID == "" {
		return terms.Standing{}
	}
	return terms.Standing{
		Holding: orders.Holding(q.Reader, q.Actor.ID, id),
		Member:  IsMember(q),
		Staff:   a.EditedBy(q.Actor) || q.Actor.Is(access.Moderator),
	}
}

// vipUntil returns when the caller's membership ends or ended, if they ever had one.
func vipUntil(q *Query) *time.Time {
	if until, found := orders.VIPUntil.Find(q, q.Actor.ID); found {
		return &until
	}
	return nil
}

// IsMember reports whether the caller has VIP now. It ends by the clock alone.
func IsMember(q *Query) bool {
	return q.Actor.ID != "" && q.Now.Before(orders.VIPUntil.Get(q, q.Actor.ID))
}
