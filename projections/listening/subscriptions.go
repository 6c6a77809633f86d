package listening

import (
	"slices"

	"storyhall/events"
	"storyhall/internal/store"
	"storyhall/projections"
)

// Subscription is one listener's subscription to one album, as positions in the log.
type Subscription struct {
	Began uint64
	Seen  uint64 // tracks released after this are new
}

// The views.
var (
	// Subscriptions holds a Subscription by user/album.
	Subscriptions = store.NewDocs[Subscription](Projection.Schema, "subscription")
	// Subscribed holds each user's albums, in the order in which they subscribed.
	Subscribed = store.NewSets(Projection.Schema, "subscribed")
	// Releases holds each album's tracks, by the position at which they were released.
	Releases = store.NewSets(Projection.Schema, "releases")
)

func init() {
	projections.On(Projection, func(v *projections.View, e *events.Event, d events.AlbumSubscribed) {
		Subscriptions.Put(v, e.Subject+"/"+d.Album, Subscription{e.Position, e.Position})
		Subscribed.Add(v, e.Subject, store.Rank(e.Position, d.Album))
		count(v, e, d.Album).Subscriptions++
	})
	projections.On(Projection, func(v *projections.View, e *events.Event, d events.AlbumUnsubscribed) { unsubscribe(v, e, d.Album) })
	projections.On(Projection, func(v *projections.View, e *events.Event, d events.NewTracksSeen) {
		Subscriptions.Edit(v, e.Subject+"/"+d.Album).Seen = e.Position
	})
	projections.On(Projection, func(v *projections.View, e *events.Event, d events.TrackReleased) {
		Releases.Add(v, d.Album, store.Rank(e.Position, e.Subject))
	})
	projections.On(Projection, func(v *projections.View, e *events.Event, _ events.PersonErased) {
		for _, member := range slices.Collect(Subscribed.All(v, e.Subject)) {
			unsubscribe(v, e, store.ID(member))
		}
	})
}

func unsubscribe(v *projections.View, e *events.Event, album string) {
	Subscribed.Remove(v, e.Subject, store.Rank(Subscriptions.Get(v, e.Subject+"/"+album).Began, album))
	Subscriptions.Delete(v, e.Subject+"/"+album)
	count(v, e, album).Subscriptions--
}
