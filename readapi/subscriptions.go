package readapi

import (
	"slices"

	"storyhall/events"
	"storyhall/internal/album"
	"storyhall/internal/progress"
	"storyhall/internal/store"
	"storyhall/projections/catalog"
	"storyhall/projections/listening"
)

// mostNewTracks is how many of an album's latest tracks may be marked as new.
const mostNewTracks = 99

// Subscription is an album that a listener subscribes to.
type Subscription struct {
	Album     Album    `json:"album"`
	NewTracks []string `json:"new_track_ids" doc:"Released since they subscribed or marked all as seen, and not yet heard; of the latest 99, oldest first"`
}

// Subscriptions lists the caller's subscriptions, the latest first.
func (l Listening) Subscriptions(q *Query, p Paging) (List[Subscription], error) {
	waiting := l.waiting(q)
	return list(q, listening.Subscribed, q.Actor.ID, Descending, p, func(id string) (Subscription, bool) {
		a, shown := q.AlbumItem(id)
		fresh, _ := newTracks(q, waiting, id)
		return Subscription{a, fresh}, shown
	}), nil
}

func newTracks(q *Query, waiting progress.Signal, id string) (tracks []string, subscribed bool) {
	tracks = []string{}
	s, subscribed := listening.Subscriptions.Find(q, q.Actor.ID+"/"+id)
	if !subscribed {
		return tracks, false
	}
	seen := store.Rank(s.Seen, "")
	for _, member := range slices.Backward(listening.Releases.Range(q, id, store.Range{Descending: true, Limit: mostNewTracks})) {
		track := store.ID(member)
		if member > seen && progressIn(q, waiting, track).ListenedAt == nil && catalog.Tracks.Get(q, track).Status == album.Published &&
			!slices.Contains(tracks, track) {
			tracks = append(tracks, track)
		}
	}
	return tracks, true
}

// FavouriteAlbums lists the caller's favourite albums, the latest first.
func FavouriteAlbums(q *Query, p Paging) (List[Album], error) {
	return marked(q, AlbumTarget, events.Favourite, p, q.AlbumItem), nil
}

// FavouriteTracks lists the caller's favourite tracks, the latest first.
func (l Listening) FavouriteTracks(q *Query, p Paging) (List[Playable], error) {
	waiting := l.waiting(q)
	return marked(q, TrackTarget, events.Favourite, p, func(id string) (Playable, bool) { return playable(q, waiting, id) }), nil
}
