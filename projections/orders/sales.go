package orders

import (
	"storyhall/events"
	"storyhall/internal/money"
	"storyhall/internal/order"
	"storyhall/internal/settings"
	"storyhall/internal/store"
	"storyhall/projections"
)

// Sales are what was bought on one day. Top-ups and grants are not sales.
type Sales struct {
	Orders   int64        `json:"orders"`
	Sold     money.Amount `json:"sold"`
	Refunded money.Amount `json:"refunded" doc:"For what was taken back that day"`
}

var (
	// DailySales holds the sales of each of the site's calendar days. It costs one write for a whole commit of orders.
	DailySales   = store.NewDocs[Sales](Projection.Schema, "sales")
	siteSettings = store.NewDocs[settings.Settings](Projection.Schema, "settings")
)

func countSale(v *projections.View, e *events.Event, count func(day *Sales, total money.Amount)) {
	if o := Orders.Edit(v, e.Subject); o.Kind != "topup" && o.PayWith != order.ByGrant {
		count(DailySales.Edit(v, siteSettings.Get(v, events.Site).OrDefaults().Day(e.Time)), o.Total)
	}
}

func init() {
	projections.On(Projection, func(v *projections.View, _ *events.Event, d events.SiteConfigured) {
		siteSettings.Put(v, events.Site, settings.Settings(d))
	})
	projections.On(Projection, func(v *projections.View, e *events.Event, _ events.OrderCompleted) {
		countSale(v, e, func(day *Sales, total money.Amount) { day.Orders, day.Sold = day.Orders+1, day.Sold+total })
	})
	projections.On(Projection, func(v *projections.View, e *events.Event, d events.RefundRequested) {
		if len(d.Lines) > 0 {
			countSale(v, e, func(day *Sales, _ money.Amount) { day.Refunded += d.Amount })
		}
	})
}
