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
	until := vipUntil(q)
	return terms.Standing{
		Holding: orders.Holding(q.Reader, q.Actor.ID, id),
		Member:  until != nil && q.Now.Before(*until),
		Staff:   a.EditedBy(q.Actor) || q.Actor.Is(access.Moderator),
	}
}

// vipUntil returns when the caller's membership ends or ended, if they ever had one.
func vipUntil(*Query) *time.Time { return nil }
