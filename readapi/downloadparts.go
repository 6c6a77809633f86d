package readapi

import (
	"storyhall/events"
	"storyhall/projections/feeds"
	"storyhall/projections/listening"
)

// No list of the API shows these, so the download gathers them itself.
func init() {
	Download("player_settings", func(q *Query) (any, error) {
		byAlbum := map[string]events.PlayerSettings{}
		for id := range listening.Traces.All(q, q.Actor.ID) {
			if settings := listening.Visits.Get(q, q.Actor.ID+"/"+id).Settings; settings != (events.PlayerSettings{}) {
				byAlbum[id] = settings
			}
		}
		return byAlbum, nil
	})
	Download("podcast_addresses", func(q *Query) (any, error) {
		albums, err := everyPage(q, StudioAlbums)
		byAlbum := map[string]string{}
		for _, a := range albums {
			if address := feeds.Podcasts.Get(q, a.ID).Email.Open(q); address != "" {
				byAlbum[a.ID] = address
			}
		}
		return byAlbum, err
	})
}
