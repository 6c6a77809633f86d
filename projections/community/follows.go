package community

import (
	"storyhall/events"
	"storyhall/internal/follow"
	"storyhall/internal/store"
	"storyhall/projections"
)

// The views that feeds are read from.
var (
	Follows = follow.NewTables(Projection.Schema)
	// Activity holds what each user has published, as kind/id, ranked by the position at which it first was.
	// Nothing is written for their followers.
	Activity = store.NewSets(Projection.Schema, "activity")
	// unpublished holds the owners of the albums and shows that have never been published.
	unpublished = store.NewDocs[string](Projection.Schema, "unpublished")
)

func entry(position uint64, kind, id string) string { return store.Rank(position, kind+"/"+id) }

func init() {
	projections.On(Projection, func(v *projections.View, e *events.Event, _ events.FollowChange) { Follows.Fold(v, e) })
	announce[events.AlbumPublished, events.AlbumDeleted]("album", func(d events.AlbumCreated) string { return d.Owner })
	announce[events.ShowPublished, events.ShowDeleted]("show", func(d events.ShowCreated) string { return d.Owner })
}

// announce adds each thing of a kind to its owner's activity when it is first published.
func announce[Published, Deleted, Created any](kind string, owner func(Created) string) {
	projections.On(Projection, func(v *projections.View, e *events.Event, d Created) { unpublished.Put(v, e.Subject, owner(d)) })
	projections.On(Projection, func(v *projections.View, e *events.Event, _ Deleted) { unpublished.Delete(v, e.Subject) })
	projections.On(Projection, func(v *projections.View, e *events.Event, _ Published) {
		if user, first := unpublished.Find(v, e.Subject); first {
			Activity.Add(v, user, entry(e.Position, kind, e.Subject))
			unpublished.Delete(v, e.Subject)
		}
	})
}
