package readapi

import (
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

// OrderByID returns an order to its buyer or an administrator.
func OrderByID(q *Query, in ByID) (orders.Order, error) {
	o, found := orders.Orders.Find(q, in.ID)
	if !found || !q.Actor.Owns(o.Buyer) {
		return orders.Order{}, order.ErrNoSuchOrder
	}
	return o, nil
}

// MyOrders lists the caller's orders.
func MyOrders(q *Query, p Paging) (List[orders.Order], error) {
	return list(q, orders.ByBuyer, q.Actor.ID, Descending, p, func(id string) (orders.Order, bool) { return orders.Orders.Find(q, id) }), nil
}

// MyLibrary lists the albums of which the caller has bought anything.
func MyLibrary(q *Query, p Paging) (List[Album], error) {
	return list(q, orders.Library, q.Actor.ID, Descending, p, q.AlbumItem), nil
}
