package venues

import (
	"net/http"

	"storyhall/commands"
	"storyhall/commands/orders"
	"storyhall/events"
	"storyhall/internal/order"
	"storyhall/internal/problem"
	"storyhall/internal/store"
	"storyhall/internal/venue"
)

// ErrSaleEnded refuses a claim after its sale.
var ErrSaleEnded = problem.New(http.StatusConflict, "sale_ended", "That sale has ended.")

// taken counts, by voucher/user, the claims on a voucher that has a limit for each person.
var taken = store.NewDocs[int](commands.Schema, "vouchers-taken")

func init() {
	commands.Fold(func(s *commands.State, _ *events.Event, d events.VoucherStep) {
		c := d.Claimed()
		v := Vouchers.Edit(s, c.Voucher)
		if n := v.Count(d); n != 0 && v.LimitPerUser > 0 {
			*taken.Edit(s, c.Voucher+"/"+c.User) += n
		}
	})
	orders.Sell(venue.VoucherKind, price, orders.Kind{
		OneStep: true, NoCoupons: true, Admit: admit, Deliver: deliver,
		Reserve: func(tx *commands.Tx, o order.Order) { tx.Emit(o.ID, events.VoucherHeld{VoucherClaim: claimOf(o)}) },
		Release: func(tx *commands.Tx, o order.Order) { tx.Emit(o.ID, events.VoucherReleased{VoucherClaim: claimOf(o)}) },
		Undo: func(tx *commands.Tx, o order.Order, _ events.RefundRequested) {
			tx.Emit(o.ID, events.VoucherRevoked{VoucherClaim: claimOf(o), Redeemed: used(tx, o)})
		},
		Used: used,
		Policy: func(tx *commands.Tx, o order.Order, _ []int) error {
			if used(tx, o) {
				return ErrAlreadyRedeemed
			}
			return nil
		},
	})
}

// Wish is a wish for one of a voucher.
type Wish struct {
	VoucherID string `json:"voucher_id" maxLength:"64"`
}

// price holds the seller's share under the voucher's id, until the venue has honoured the claim.
func price(tx *commands.Tx, _ orders.Buyer, wish Wish) (events.Offer, error) {
	v := Vouchers.Get(tx, wish.VoucherID)
	if !v.Approved {
		return events.Offer{}, venue.ErrNoSuchVoucher
	}
	line := events.Line{Item: wish.VoucherID, Title: v.Title, Price: v.Price}
	return events.Offer{Seller: Venues.Get(tx, v.Venue).Owner, Hold: wish.VoucherID, Lines: []events.Line{line}}, nil
}

func claimOf(o order.Order) events.VoucherClaim {
	return events.VoucherClaim{Voucher: o.Lines[0].Item, User: o.Buyer}
}

// admit tells somebody who has their share so, even when it is sold out: they may be repeating a claim that won.
func admit(tx *commands.Tx, o *events.OrderPlaced) *problem.Problem {
	id := o.Lines[0].Item
	v := Vouchers.Get(tx, id)
	switch sale := v.Sale(tx.Now, Venues.Get(tx, v.Venue).Listed()); {
	case sale == venue.Upcoming:
		return orders.ErrNotYet
	case sale != venue.OnSale && sale != venue.SoldOut:
		return ErrSaleEnded
	case v.LimitPerUser > 0 && taken.Get(tx, id+"/"+o.Buyer) >= v.LimitPerUser:
		return orders.ErrLimitReached
	case sale == venue.SoldOut:
		return orders.ErrSoldOut
	}
	return nil
}

// deliver honours a hold even after the sale has ended. An order without one was admitted in this very commit.
func deliver(tx *commands.Tx, o order.Order) *problem.Problem {
	if o.Reserved {
		if v := Vouchers.Get(tx, o.Lines[0].Item); v.Over(tx.Now) || Venues.Get(tx, v.Venue).Status == venue.Removed {
			return ErrVoucherExpired
		}
	}
	tx.Emit(o.ID, events.VoucherDelivered{VoucherClaim: claimOf(o), Held: o.Reserved})
	return nil
}

// ClaimVoucher buys one of a voucher.
type ClaimVoucher struct {
	ID string `path:"id" json:"-"`
	orders.Paying
}

// Claim returns the decision that buys one of a voucher.
func Claim(shop orders.Shop, id string, m orders.Method) commands.Decision[order.Summary] {
	wish := orders.Wish{Kind: venue.VoucherKind, Fields: Wish{id}}
	return func(tx *commands.Tx) (order.Summary, error) { return shop.Buy(tx, wish, m) }
}
