package readapi

import (
	"cmp"
	"time"

	"storyhall/events"
	"storyhall/internal/access"
	"storyhall/internal/money"
	"storyhall/internal/store"
	"storyhall/internal/venue"
	"storyhall/projections/orders"
	"storyhall/projections/venues"
)

func init() { DownloadList("vouchers", MyVouchers) }

// Voucher is a voucher as its page shows it.
type Voucher struct {
	ID        string `json:"id"`
	VenueID   string `json:"venue_id"`
	VenueName string `json:"venue_name"`
	TimeZone  string `json:"time_zone" doc:"The venue's"`
	events.VoucherTerms
	Status    venue.Sale `json:"status" enum:"in_review,rejected,upcoming,on_sale,sold_out,ended,expired"`
	Reason    string     `json:"reason,omitempty" doc:"Why it was rejected"`
	Remaining *int       `json:"remaining" doc:"Null if it has no stock. An unpaid claim may yet return to it"`
	Now       time.Time  `json:"now" doc:"The server's clock, by which the sale starts and ends"`
}

func voucherOf(q *Query, id string, v venue.Voucher, place venue.Venue) Voucher {
	out := Voucher{
		ID: id, VenueID: v.Venue, VenueName: place.Name, TimeZone: place.TimeZone, VoucherTerms: v.VoucherTerms,
		Status: v.Sale(q.Now, place.Listed()), Reason: v.Reason, Now: q.Now.UTC(),
	}
	if v.Stock > 0 {
		out.Remaining = new(v.Stock - v.Taken)
	}
	return out
}

// VoucherByID returns a voucher that the caller may see.
func VoucherByID(q *Query, in ByID) (Voucher, error) {
	v := venues.Vouchers.Get(q, in.ID)
	place, err := VenueByID(q, ByID{v.Venue})
	if err != nil || !v.Approved && !q.Actor.Owns(place.OwnerID) {
		return Voucher{}, venue.ErrNoSuchVoucher
	}
	return voucherOf(q, in.ID, v, place.view), nil
}

// VenueVouchers lists a venue's vouchers whose sale has not ended, by its end.
func VenueVouchers(q *Query, in PageOf) (List[Voucher], error) {
	if _, err := VenueByID(q, in.ByID); err != nil {
		return List[Voucher]{}, err
	}
	return offered(q, in.ID, in.Paging), nil
}

// FlashSales is VenueVouchers for those of every venue that have a stock.
func FlashSales(q *Query, p Paging) (List[Voucher], error) { return offered(q, "", p), nil }

func offered(q *Query, venueID string, p Paging) List[Voucher] {
	p.Cursor = cmp.Or(p.Cursor, store.RankTime(q.Now, ""))
	return list(q, venues.Offered, venueID, Ascending, p, func(id string) (Voucher, bool) {
		v, err := VoucherByID(q, ByID{id})
		return v, err == nil && v.Status != venue.Ended && v.Status != venue.Expired
	})
}

// StudioVoucher is a voucher as its venue's owner sees it.
type StudioVoucher struct {
	Voucher
	Sold     int `json:"sold" doc:"Not counting those that were refunded unused"`
	Held     int `json:"held" doc:"For orders that wait for payment"`
	Redeemed int `json:"redeemed"`
}

// StudioVouchers lists all of a venue's vouchers for its owner, newest first.
func StudioVouchers(q *Query, in PageOf) (List[StudioVoucher], error) {
	place, err := ownVenue(q, in.ID)
	if err != nil {
		return List[StudioVoucher]{}, err
	}
	return list(q, venues.Issued, in.ID, Descending, in.Paging, func(id string) (StudioVoucher, bool) {
		v := venues.Vouchers.Get(q, id)
		return StudioVoucher{voucherOf(q, id, v, place), v.Taken - v.Held, v.Held, v.Redeemed}, true
	}), nil
}

// ClaimedVoucher is a voucher that somebody has bought.
type ClaimedVoucher struct {
	OrderID    string       `json:"order_id"`
	VoucherID  string       `json:"voucher_id"`
	VenueID    string       `json:"venue_id"`
	VenueName  string       `json:"venue_name"`
	TimeZone   string       `json:"time_zone" doc:"The venue's"`
	Title      string       `json:"title"`
	Rules      string       `json:"rules,omitempty"`
	FaceValue  money.Amount `json:"face_value"`
	Status     string       `json:"status" enum:"unused,redeemed,refunded,expired"`
	Code       string       `json:"code,omitempty" doc:"For its buyer alone"`
	ExpiresAt  time.Time    `json:"expires_at"`
	RedeemedAt time.Time    `json:"redeemed_at,omitzero"`
}

// ClaimedVoucher returns the voucher that an order has delivered, if any. The caller must be allowed to know of it.
func (q *Query) ClaimedVoucher(order string) (c ClaimedVoucher, delivered bool) {
	o := orders.Orders.Get(q, order)
	if o.Kind != venue.VoucherKind || !o.Delivered {
		return c, false
	}
	v := venues.Vouchers.Get(q, o.Lines[0].Item)
	place := venues.Venues.Get(q, v.Venue)
	c = ClaimedVoucher{
		OrderID: order, VoucherID: o.Lines[0].Item, VenueID: v.Venue, VenueName: place.Name, TimeZone: place.TimeZone, Title: v.Title,
		Rules: v.Rules, FaceValue: v.FaceValue, Status: "unused", ExpiresAt: v.ExpiresAt, RedeemedAt: venues.RedeemedAt.Get(q, order),
	}
	switch {
	case !c.RedeemedAt.IsZero():
		c.Status = "redeemed"
	case !o.Keeps(0):
		c.Status = "refunded"
	case v.Over(q.Now):
		c.Status = "expired"
	}
	if o.Buyer == q.Actor.ID {
		c.Code = venue.Code(q.Keyring, order)
	}
	return c, true
}

// MyVouchers lists the caller's vouchers, newest first.
func MyVouchers(q *Query, p Paging) (List[ClaimedVoucher], error) {
	return list(q, venues.Claims, q.Actor.ID, Descending, p, q.ClaimedVoucher), nil
}

// Redemptions lists for a venue's owner the vouchers that it has honoured, the latest first.
func Redemptions(q *Query, in PageOf) (List[ClaimedVoucher], error) {
	if _, err := ownVenue(q, in.ID); err != nil {
		return List[ClaimedVoucher]{}, err
	}
	return list(q, venues.Redemptions, in.ID, Descending, in.Paging, q.ClaimedVoucher), nil
}

func voucherRoutes(api *API) {
	Get(api, "GET /vouchers", "The flash sales that are on or to come, by their end", access.Anyone, FlashSales)
	Get(api, "GET /vouchers/{id}", "A voucher", access.Anyone, VoucherByID)
	Get(api, "GET /venues/{id}/vouchers", "A venue's vouchers that are on sale or will be", access.Anyone, VenueVouchers)
	Get(api, "GET /me/vouchers", "My vouchers, newest first", access.Listener, MyVouchers)
	Get(api, "GET /studio/venues/{id}/vouchers", "All of a venue's vouchers, with their sales", access.Listener, StudioVouchers)
	Get(api, "GET /venues/{id}/redemptions", "The vouchers that a venue has honoured", access.Listener, Redemptions)
}
