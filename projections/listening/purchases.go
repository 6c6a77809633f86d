package listening

import (
	"storyhall/events"
	"storyhall/projections"
)

func init() {
	projections.On(Projection, func(v *projections.View, e *events.Event, d events.AlbumGranted) {
		count(v, e, d.Album).Purchases++
	})
	projections.On(Projection, func(v *projections.View, e *events.Event, d events.AlbumRevoked) {
		count(v, e, d.Album).Purchases--
	})
	projections.On(Projection, func(v *projections.View, e *events.Event, d events.TracksGranted) {
		count(v, e, d.Album).Purchases++
	})
	projections.On(Projection, func(v *projections.View, e *events.Event, d events.TracksRevoked) {
		if d.Last {
			count(v, e, d.Album).Purchases--
		}
	})
}
