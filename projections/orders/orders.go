// Package orders is the views of orders, and of what they have given their buyers.
package orders

import (
	"time"

	"storyhall/events"
	"storyhall/internal/order"
	"storyhall/internal/store"
	"storyhall/internal/terms"
	"storyhall/projections"
)

// Projection keeps the views.
var Projection = projections.New("orders", 1)

// Order is an order with its story.
type Order struct {
	order.Order
	History []Step `json:"history"`
}

// Step is one event in an order's story.
type Step struct {
	Type string    `json:"type"`
	Time time.Time `json:"time"`
}

// The views.
var (
	Orders   = store.NewDocs[Order](Projection.Schema, "order")
	ByBuyer  = store.NewSets(Projection.Schema, "by-buyer")
	holdings = store.NewDocs[terms.Holding](Projection.Schema, "holding") // by user/album
	// Library holds the albums of which each user has bought anything.
	Library = store.NewSets(Projection.Schema, "library")
)

// Holding returns what a user has bought of an album.
func Holding(r *projections.Reader, user, album string) terms.Holding {
	return holdings.Get(r, user+"/"+album)
}

func init() {
	projections.On(Projection, func(v *projections.View, e *events.Event, d events.OrderPlaced) {
		Orders.Put(v, e.Subject, Order{History: make([]Step, 0, 4)})
		ByBuyer.Add(v, d.Buyer, e.Subject)
	})
	projections.On(Projection, func(v *projections.View, e *events.Event, _ events.OrderStep) {
		o := Orders.Edit(v, e.Subject)
		o.Apply(e)
		o.History = append(o.History, Step{e.Type, e.Time})
	})
	projections.On(Projection, func(v *projections.View, _ *events.Event, d events.AlbumGranted) {
		holdings.Put(v, d.User+"/"+d.Album, terms.Holding{Whole: true})
		Library.Add(v, d.User, d.Album)
	})
}
