package readapi

import (
	"slices"
	"time"

	"storyhall/events"
	"storyhall/internal/access"
	"storyhall/internal/money"
	"storyhall/internal/order"
	"storyhall/internal/store"
	"storyhall/projections/catalog"
	"storyhall/projections/identity"
	"storyhall/projections/listening"
	"storyhall/projections/orders"
)

// ShopRoutes serves the queries about what the shop offers, and those with which staff run it.
func ShopRoutes(api *API) {
	Get(api, "GET /shop", "The site's rules about money", access.Anyone,
		func(q *Query, _ None) (events.ShopConfigured, error) { return orders.Rules(q), nil })
	Get(api, "GET /vip-plans", "The VIP plans, shortest first", access.Anyone, Plans)
	Get(api, "GET /me/coupons", "The coupons that are for me alone", access.Listener, MyCoupons)
	Get(api, "GET /admin/coupons", "Coupons and timed discounts that are for everybody", access.Administrator, Coupons)
	Get(api, "GET /admin/gift-codes", "Batches of gift codes", access.Administrator, CodeBatches)
	Get(api, "GET /admin/orders", "Orders, newest first", access.Administrator, AllOrders)
	Get(api, "GET /admin/refunds", "Refunds, newest first", access.Administrator, Refunds)
	Get(api, "GET /admin/unmatched-payments", "Payments that fit no order", access.Administrator, UnmatchedPayments)
	Get(api, "GET /admin/takedowns", "Albums that were sold and taken down, and their buyers' refunds", access.Moderator, Takedowns)
}

// listDocs is list for a set whose members name documents that are items as they are.
func listDocs[T any](q *Query, sets store.Sets, owner string, order Order, p Paging, docs store.Docs[T]) (List[T], error) {
	return list(q, sets, owner, order, p, func(id string) (T, bool) { return docs.Find(q, id) }), nil
}

// Plans lists the VIP plans.
func Plans(q *Query, p Paging) (List[orders.Plan], error) {
	return listDocs(q, orders.PlanIDs, "", Ascending, p, orders.Plans)
}

// Coupons lists the coupons that have no holder.
func Coupons(q *Query, p Paging) (List[order.Coupon], error) {
	return listDocs(q, orders.CouponIDs, "", Descending, p, orders.Coupons)
}

// MyCoupons lists the coupons that the caller holds.
func MyCoupons(q *Query, p Paging) (List[order.Coupon], error) {
	return listDocs(q, orders.CouponIDs, q.Actor.ID, Descending, p, orders.Coupons)
}

// TimedDiscount returns the best timed discount that anybody gets now on a thing that costs a total.
func TimedDiscount(q *Query, kind, thing string, total money.Amount) (best order.Coupon, off money.Amount) {
	for _, id := range orders.Timed.Get(q, events.Site) {
		if c := orders.Coupons.Get(q, id); c.Runs(q.Now) && !c.UsedUp() && c.Holder == "" && c.Off(kind, thing, total) > off {
			best, off = c, c.Off(kind, thing, total)
		}
	}
	return best, off
}

// CodeBatches lists the batches of gift codes.
func CodeBatches(q *Query, p Paging) (List[orders.CodeBatch], error) {
	return listDocs(q, orders.CodeBatchIDs, "", Descending, p, orders.CodeBatches)
}

// OrderSearch chooses orders.
type OrderSearch struct {
	Paging
	Find string `query:"q" maxLength:"200" doc:"The id of an order or of its payment; or a buyer's id, username, e-mail address or phone number"`
}

// AllOrders lists everybody's orders, or finds some.
func AllOrders(q *Query, in OrderSearch) (List[order.Summary], error) {
	if o, found := orders.Orders.Find(q, order.Of(in.Find)); found {
		return List[order.Summary]{Items: []order.Summary{o.Summary()}}, nil
	}
	if in.Find != "" {
		if user := identity.Tables.Named(q, in.Find); user != "" {
			in.Find = user
		}
	}
	return ordersOf(q, in.Find, in.Paging), nil
}

// Refund is a refund, as staff see it.
type Refund struct {
	order.RefundSummary
	Order      string `json:"order_id"`
	Title      string `json:"title"`
	DeadLetter string `json:"dead_letter,omitempty" doc:"To retry it with"`
}

// RefundFilter chooses refunds.
type RefundFilter struct {
	Paging
	Owed bool `query:"owed" doc:"Only those that are not paid yet"`
}

// Refunds lists refunds.
func Refunds(q *Query, in RefundFilter) (List[Refund], error) {
	ids := orders.RefundIDs
	if in.Owed {
		ids = orders.OwedRefundIDs
	}
	return list(q, ids, "", Descending, in.Paging, func(id string) (Refund, bool) {
		o := orders.Orders.Get(q, order.Of(id))
		i := slices.IndexFunc(o.Refunds, func(r order.Refund) bool { return r.ID == id })
		if i < 0 {
			return Refund{}, false
		}
		r := Refund{RefundSummary: o.Refunds[i].Summary(), Order: o.ID, Title: order.Title(o.Offer)}
		if !o.Refunds[i].Done {
			r.DeadLetter = o.Refunds[i].Letter
		}
		return r, true
	}), nil
}

// UnmatchedPayment is a verified payment that fits no order.
type UnmatchedPayment struct {
	ID        string       `json:"id"`
	Provider  string       `json:"provider"`
	Reference string       `json:"reference" doc:"The provider's"`
	Amount    money.Amount `json:"amount"`
	Currency  string       `json:"currency"`
	Reason    string       `json:"reason" enum:"unknown_order,wrong_amount,dispute_won"`
	Order     string       `json:"order_id,omitempty"`
	Time      time.Time    `json:"time"`
	Outcome   string       `json:"outcome,omitempty"`
}

// UnmatchedPayments lists them.
func UnmatchedPayments(q *Query, p Paging) (List[UnmatchedPayment], error) {
	return list(q, orders.UnmatchedIDs, "", Descending, p, func(id string) (UnmatchedPayment, bool) {
		u, found := orders.Unmatcheds.Find(q, id)
		return UnmatchedPayment{id, u.Provider, u.Reference.Open(q), u.Amount, u.Currency, u.Reason, u.Order, u.At, u.Outcome}, found
	}), nil
}

// Takedown is an album that was taken down, and how far its buyers' refunds have come.
type Takedown struct {
	Album string `json:"album_id"`
	Title string `json:"title"`
	orders.MassRefund
}

// Takedowns lists those that have or had buyers.
func Takedowns(q *Query, p Paging) (List[Takedown], error) {
	return list(q, orders.Takedowns, "", Descending, p, func(id string) (Takedown, bool) {
		refunds := orders.MassRefunds.Get(q, id)
		return Takedown{id, catalog.Albums.Get(q, id).Title, refunds}, refunds.State != "offered" || listening.AlbumStats.Get(q, id).Purchases > 0
	}), nil
}
