// Package orders decides about quotes and orders, and takes each step of the checkout saga.
package orders

import (
	"net/http"
	"reflect"

	"github.com/goccy/go-json"

	"storyhall/commands"
	"storyhall/events"
	"storyhall/internal/order"
	"storyhall/internal/problem"
)

// The refusals that kinds share.
var (
	ErrAlreadyOwned = problem.New(http.StatusConflict, "already_owned", "You already have that.")
	ErrNotForSale   = problem.New(http.StatusConflict, "not_for_sale", "That is not for sale.")
	ErrNotYet       = problem.New(http.StatusConflict, "sale_not_started", "The sale has not started yet.")
	ErrSoldOut      = problem.New(http.StatusConflict, "sold_out", "That is sold out.")
	ErrLimitReached = problem.New(http.StatusConflict, "limit_reached", "You have as many of those as one may have.")
)

// Kind is one kind of thing to buy. The checkout knows nothing else about it. Deliver and Undo are required.
// Events that a kind emits about an order's id, as an events.OrderStep, show in that order's timeline.
type Kind struct {
	// Admit refuses an order that is known to be in vain, and emits nothing. It runs before the order is placed, and
	// again if a payment comes after it was cancelled. It may set each line's Item, Title and Detail, as to pick seats.
	Admit func(tx *commands.Tx, o *events.OrderPlaced) *problem.Problem
	// Reserve holds stock for an order that was just admitted and must wait for a provider, which it then does for
	// the hold time-out. Any other order goes from Admit straight to Deliver.
	Reserve func(tx *commands.Tx, o order.Order)
	// Release undoes Reserve, for an order that is about to be cancelled.
	Release func(tx *commands.Tx, o order.Order)
	// Deliver emits an events.Delivery, or emits nothing and says why it can't. o.Reserved says whether stock is held.
	Deliver func(tx *commands.Tx, o order.Order) *problem.Problem
	// Undo takes back the refund's lines. It can't refuse, as a dispute leaves no choice.
	Undo func(tx *commands.Tx, o order.Order, refund events.RefundRequested)

	// Policy refuses a refund that the buyer asks for, in place of the site's policy, which is SitePolicy.
	Policy func(tx *commands.Tx, o order.Order, lines []int) error
	// Spent refuses a refund that anybody on this site asks for, administrators too.
	Spent func(tx *commands.Tx, o order.Order, lines []int) error
	// Used keeps an order out of RefundAll, as its buyer has had what it bought, and its share has been released.
	Used func(tx *commands.Tx, o order.Order) bool

	// Income is the account for what the seller does not get: ledger.Sales by default. A kind that delivers money
	// names ledger.Clearing, takes it from there itself, and on Undo puts the refund's amount back.
	Income string
	// WalletOnly, ProviderOnly and NoCoupons narrow how it is bought. OneStep keeps it out of quotes: see Shop.Buy.
	WalletOnly, ProviderOnly, NoCoupons, OneStep bool

	fields reflect.Type
	decode func([]byte) (any, error)
	price  func(*commands.Tx, Buyer, any) (events.Offer, error)
}

// Buyer is for whom a wish is priced.
type Buyer struct {
	ID      string
	Granted bool // staff give it away, so it need not be on sale
}

var kinds = map[string]*Kind{}

// Sell puts a kind of thing on sale. W is the fields that a wish for it has, with huma's tags. price says what a wish
// would cost, with the kind's own discounts applied by Deduct, and emits nothing. Call it from init.
func Sell[W any](name string, price func(tx *commands.Tx, b Buyer, wish W) (events.Offer, error), k Kind) {
	if kinds[name] != nil {
		panic("orders: two kinds are named " + name)
	}
	k.fields = reflect.TypeFor[W]()
	k.decode = func(data []byte) (any, error) {
		var wish W
		err := json.Unmarshal(data, &wish)
		return wish, err
	}
	k.price = func(tx *commands.Tx, b Buyer, fields any) (events.Offer, error) {
		wish, _ := fields.(W) // a wish with no fields has their zero values
		return price(tx, b, wish)
	}
	kinds[name] = &k
}
