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
	Type    string `json:"type"`
	AfterMS int64  `json:"after,omitempty"` // the order was placed
}

// The views.
var (
	Orders = store.NewDocs[Order](Projection.Schema, "order")
	// ByBuyer holds each buyer's orders and, under no buyer, everybody's.
	ByBuyer  = store.NewSets(Projection.Schema, "by-buyer")
	holdings = store.NewDocs[terms.Holding](Projection.Schema, "holding") // by user/album
	// Library holds the albums of which each user has bought anything.
	Library = store.NewSets(Projection.Schema, "library")
	// VIPUntil holds when each user's membership ends or ended.
	VIPUntil = store.NewDocs[time.Time](Projection.Schema, "vip-until")
)

// Holding returns what a user has bought of an album.
func Holding(r store.Reader, user, album string) terms.Holding {
	return holdings.Get(r, user+"/"+album)
}

func init() {
	projections.On(Projection, func(v *projections.View, e *events.Event, d events.OrderPlaced) {
		Orders.Put(v, e.Subject, Order{History: make([]Step, 0, 4)})
		ByBuyer.Add(v, d.Buyer, e.Subject)
		ByBuyer.Add(v, "", e.Subject)
	})
	projections.On(Projection, func(v *projections.View, e *events.Event, d events.OrderStep) {
		o := Orders.Edit(v, e.Subject)
		o.Apply(e)
		o.History = append(o.History, Step{e.Type, e.Time.Sub(o.PlacedAt).Milliseconds()})
		for _, discount := range o.Discounts {
			if change := order.CouponUses(d); discount.Coupon != "" && change != 0 {
				Coupons.Edit(v, discount.Coupon).Used += change
			}
		}
	})
	projections.On(Projection, func(v *projections.View, _ *events.Event, d events.HoldingChange) {
		user, album := d.Holder()
		held := holdings.Edit(v, user+"/"+album)
		if order.Hold(held, d); held.Any() {
			Library.Add(v, user, album)
		} else {
			Library.Remove(v, user, album)
		}
	})
	projections.On(Projection, func(v *projections.View, _ *events.Event, d events.VIPExtended) { VIPUntil.Put(v, d.User, d.Until) })
	projections.On(Projection, func(v *projections.View, _ *events.Event, d events.VIPShortened) { VIPUntil.Put(v, d.User, d.Until) })
}
