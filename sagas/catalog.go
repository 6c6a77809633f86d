package sagas

import (
	"storyhall/commands/catalog"
	"storyhall/events"
)

// Catalogue: a new site gets its categories, and a scheduled track comes out on time.
func init() {
	after[events.SiteFounded](catalog.ShipCategories)
	onTimer(catalog.ReleaseTimer, catalog.ReleaseOnTime)
}
