package orders

import (
	"time"

	"storyhall/commands"
	"storyhall/commands/catalog"
	"storyhall/internal/store"
)

func init() {
	catalog.LastOrder = func(tx *commands.Tx, album string) (placed time.Time) {
		for _, id := range ByThing.Range(tx, album, store.Range{Descending: true, Limit: 1}) {
			placed = Orders.Get(tx, id).PlacedAt
		}
		return placed
	}
}
