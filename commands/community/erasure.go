package community

import (
	"time"

	"storyhall/commands"
	"storyhall/events"
	"storyhall/internal/store"
)

// SweepDue goes on with Sweep. Its subject is an erased person.
const SweepDue commands.Timer = "community.sweep"

const (
	sweptAtOnce = 200
	sweepPause  = 100 * time.Millisecond
)

// Sweep lets go of an erased person's photos and followers, a page of each at a time.
func Sweep(tx *commands.Tx, user string) error {
	page := store.Range{Limit: sweptAtOnce}
	photos, followers := photosOf.Range(tx, user, page), follows.Followers.Range(tx, user, page)
	release(tx, user, photos)
	for i, member := range followers {
		followers[i] = store.ID(member)
	}
	if len(followers) > 0 {
		tx.Emit(user, events.FollowersDropped{Followers: followers})
	}
	if max(len(photos), len(followers)) == sweptAtOnce {
		SweepDue.Set(tx, user, tx.Now.Add(sweepPause))
	}
	return nil
}
