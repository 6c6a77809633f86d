package unused

import (
	"storyhall/projections/catalog"
	"storyhall/projections/review"
	"storyhall/projections/shows"
	"storyhall/projections/site"
	"storyhall/projections/venues"
)

// Avatars and the photos of posts need no holder: their own sagas delete them as soon as they are let go.
func init() {
	holder("album", catalog.Albums)
	holder("track", catalog.Tracks)
	holder("review", review.Docket.Cases)
	holder("venue", venues.Venues)
	holder("show", shows.Tables.Shows)
	holder("logo", site.Logos)
}
