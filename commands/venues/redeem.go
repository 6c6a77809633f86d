package venues

import (
	"net/http"
	"strings"
	"time"

	"storyhall/commands"
	"storyhall/commands/orders"
	"storyhall/commands/wallet"
	"storyhall/events"
	"storyhall/internal/money"
	"storyhall/internal/order"
	"storyhall/internal/problem"
	"storyhall/internal/store"
	"storyhall/internal/venue"
)

// The refusals of a code.
var (
	ErrAlreadyRedeemed = problem.New(http.StatusConflict, "already_redeemed", "That voucher has been used.")
	ErrVoucherExpired  = problem.New(http.StatusConflict, "voucher_expired", "That voucher has expired.")
	ErrVoucherRefunded = problem.New(http.StatusConflict, "voucher_refunded", "That voucher has been refunded.")
)

// redeemedAt holds when each order's voucher was redeemed.
var redeemedAt = store.NewDocs[time.Time](commands.Schema, "voucher-redeemed")

func init() {
	commands.Fold(func(s *commands.State, e *events.Event, _ events.VoucherRedeemed) {
		redeemedAt.Put(s, e.Subject, e.Time)
	})
}

func used(tx *commands.Tx, o order.Order) bool { return redeemedAt.Has(tx, o.ID) }

// RedeemCode honours a guest's voucher.
type RedeemCode struct {
	OneVenue
	Code string `json:"code" minLength:"1" maxLength:"100" doc:"In any case and grouping"`
}

// Redemption is a voucher that has just been honoured.
type Redemption struct {
	OrderID   string       `json:"order_id"`
	VoucherID string       `json:"voucher_id"`
	Title     string       `json:"title"`
	FaceValue money.Amount `json:"face_value"`
}

// Redeem decides RedeemCode, and lets the seller have their share.
func Redeem(tx *commands.Tx, c RedeemCode) (Redemption, error) {
	o := orderWith(tx, c.ID, venue.ReadCode(c.Code))
	if !o.Delivered {
		return Redemption{}, orders.ErrNoSuchCode
	}
	claim, place := claimOf(o), Venues.Get(tx, c.ID)
	v := Vouchers.Get(tx, claim.Voucher)
	switch at, used := redeemedAt.Find(tx, o.ID); {
	case used:
		return Redemption{}, ErrAlreadyRedeemed.Withf("That voucher was used on %s.", at.In(place.Zone()).Format("2006-01-02 at 15:04"))
	case v.Over(tx.Now) || place.Status == venue.Removed:
		return Redemption{}, ErrVoucherExpired
	case !o.Keeps(0):
		return Redemption{}, ErrVoucherRefunded
	}
	tx.Emit(o.ID, events.VoucherRedeemed{VoucherClaim: claim})
	_, share := o.Worth(o.Kept())
	wallet.Release(tx, o.Seller, o.Hold, share)
	return Redemption{o.ID, claim.Voucher, v.Title, v.FaceValue}, nil
}

// orderWith returns the order that a code is for, among those of a venue's vouchers.
func orderWith(tx *commands.Tx, venueID string, code venue.TypedCode) order.Order {
	prefix, whole := code.OrderPrefix()
	if !whole {
		return order.Order{}
	}
	for _, voucher := range latest(tx, venueID, mostUnexpired+50) { // some more, to say that a code has expired
		for part := (store.Range{After: prefix, Limit: 1}); ; part.Limit *= 4 { // a millisecond mostly has one order
			ids := orders.ByThing.Range(tx, voucher, part)
			for _, part.After = range ids {
				if strings.HasPrefix(part.After, prefix) && code.Opens(tx.Keyring, part.After) {
					return orders.Orders.Get(tx, part.After)
				}
			}
			if len(ids) < part.Limit || !strings.HasPrefix(part.After, prefix) {
				break
			}
		}
	}
	return order.Order{}
}
