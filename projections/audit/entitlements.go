package audit

import (
	"time"

	"storyhall/events"
	"storyhall/internal/order"
)

func init() {
	register("entitlements", func() check { return &entitlements{map[string]*order.Order{}, map[string]string{}, map[string]bool{}} })
}

// entitlements checks that listeners hold just the albums, tracks and VIP time that their orders keep.
type entitlements struct {
	orders map[string]*order.Order
	held   map[string]string // the order that gave each user/item
	vip    map[string]bool   // the orders whose VIP time was given, and not cut short
}

func (c *entitlements) see(r *Report, e *events.Event) {
	give := func(user string, items ...string) {
		for _, item := range items {
			if earlier := c.held[user+"/"+item]; earlier != "" {
				r.findf("orders %s and %s both sold %s to one buyer", earlier, e.Subject, item)
			}
			c.held[user+"/"+item] = e.Subject
		}
	}
	take := func(user string, items ...string) {
		for _, item := range items {
			if c.held[user+"/"+item] != e.Subject {
				r.findf("order %s took back %s, which it did not give", e.Subject, item)
			}
			delete(c.held, user+"/"+item)
		}
	}
	switch d := e.Data.(type) {
	case events.OrderPlaced:
		if d.Kind == "album" || d.Kind == "tracks" || d.Kind == "vip" {
			c.orders[e.Subject] = new(order.Order)
		}
	case events.AlbumGranted:
		give(d.User, d.Album)
	case events.TracksGranted:
		give(d.User, d.Tracks...)
	case events.AlbumRevoked:
		take(d.User, d.Album)
	case events.TracksRevoked:
		take(d.User, d.Tracks...)
	case events.VIPExtended:
		c.vip[e.Subject] = true
	case events.VIPShortened:
		delete(c.vip, e.Subject)
	}
	if o := c.orders[e.Subject]; o != nil {
		o.Apply(e)
	}
}

func (c *entitlements) end(r *Report, _ time.Time) {
	for id, o := range c.orders {
		if o.Kind == "vip" {
			if o.Keeps(0) && !c.vip[id] || !o.Delivered && c.vip[id] { // time that had run out before its refund is not cut
				r.findf("order %s and its buyer's VIP time disagree", id)
			}
			continue
		}
		for i, line := range o.Lines {
			if key := o.Buyer + "/" + line.Item; (c.held[key] == id) != o.Keeps(i) {
				r.findf("order %s and its buyer's library disagree about %s", id, line.Item)
			} else if o.Keeps(i) {
				delete(c.held, key)
			}
		}
	}
	for key, id := range c.held {
		r.findf("%s is held by no line of order %s", key, id)
	}
}
