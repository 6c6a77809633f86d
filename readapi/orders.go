package readapi

import (
	"time"

	"storyhall/events"
	"storyhall/internal/access"
	"storyhall/internal/order"
	"storyhall/projections/orders"
)

// OrderRoutes serves the area's queries.
func OrderRoutes(api *API) {
	Get(api, "GET /orders/{id}", "An order, with its history", access.Listener, OrderByID)
	Get(api, "GET /me/orders", "My orders, newest first", access.Listener, MyOrders)
	Get(api, "GET /me/library", "The albums that I have bought", access.Listener, MyLibrary)
}

func init() { DownloadList("orders", MyOrders) }

// OrderDetail is an order with its story.
type OrderDetail struct {
	order.Summary
	Payment *CurrentPayment `json:"payment,omitempty" doc:"The last attempt to pay, while the order is open"`
	History []OrderStep     `json:"history"`
}

// CurrentPayment says to its buyer how to go on paying.
type CurrentPayment struct {
	Provider string             `json:"provider"`
	State    order.PaymentState `json:"state" enum:"starting,open,processing,closed" doc:"Ask again while it is starting"`
	events.PaymentPrompt
}

// OrderStep is one event in an order's story.
type OrderStep struct {
	Type string    `json:"type"`
	Time time.Time `json:"time"`
}

// OrderByID returns an order to its buyer or an administrator.
func OrderByID(q *Query, in ByID) (OrderDetail, error) {
	o, found := orders.Orders.Find(q, in.ID)
	if !found || !q.Actor.Owns(o.Buyer) {
		return OrderDetail{}, order.ErrNoSuchOrder
	}
	detail := OrderDetail{Summary: o.Summary()}
	for _, step := range o.History {
		detail.History = append(detail.History, OrderStep{step.Type, o.PlacedAt.Add(time.Duration(step.AfterMS) * time.Millisecond)})
	}
	if o.Open() && len(o.Payments) > 0 {
		p := o.Payments[len(o.Payments)-1]
		if detail.Payment = (&CurrentPayment{Provider: p.Provider, State: p.State}); p.State == order.Payable && q.Actor.ID == o.Buyer {
			detail.Payment.PaymentPrompt = p.Session.Open(q).PaymentPrompt
		}
	}
	return detail, nil
}

// MyOrders lists the caller's orders.
func MyOrders(q *Query, p Paging) (List[order.Summary], error) {
	return ordersOf(q, q.Actor.ID, p), nil
}

func ordersOf(q *Query, buyer string, p Paging) List[order.Summary] {
	return list(q, orders.ByBuyer, buyer, Descending, p, func(id string) (order.Summary, bool) {
		if o, found := orders.Orders.Find(q, id); found {
			return o.Summary(), true
		}
		return order.Summary{}, false
	})
}

// MyLibrary lists the albums of which the caller has bought anything.
func MyLibrary(q *Query, p Paging) (List[Album], error) {
	return list(q, orders.Library, q.Actor.ID, Descending, p, q.AlbumItem), nil
}
