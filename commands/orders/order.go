package orders

import (
	"net/http"

	"storyhall/commands"
	"storyhall/commands/identity"
	"storyhall/commands/site"
	"storyhall/commands/wallet"
	"storyhall/events"
	"storyhall/internal/order"
	"storyhall/internal/problem"
	"storyhall/internal/store"
	"storyhall/internal/vault"
)

// The refusals of an order.
var (
	ErrOrderClosed = problem.New(http.StatusConflict, "order_closed", "That order no longer waits for payment.")
	ErrOrdersOpen  = problem.New(http.StatusConflict, "orders_open", "You have an unpaid order, or a refund on its way. Cancel the one, or wait for the other.")
)

var (
	// Orders holds the orders.
	Orders = store.NewDocs[order.Order](commands.Schema, "order")
	// ByThing holds the orders of each album, show or other thing that has a seller.
	ByThing = store.NewSets(commands.Schema, "orders-by-thing")

	unsettled = store.NewSets(commands.Schema, "unsettled-orders") // by buyer; only a provider can leave one so
)

// Mine admits an order's buyer and administrators. To anyone else there is no such order.
var Mine = commands.Rule{Name: "buyer of the order", Least: commands.Listener.Least, Check: func(tx *commands.Tx, id string) error {
	if o, found := Orders.Find(tx, id); !found || !tx.Actor.Owns(o.Buyer) {
		return order.ErrNoSuchOrder
	}
	return nil
}}

func init() {
	commands.Fold(func(s *commands.State, e *events.Event, d events.OrderStep) {
		o := Orders.Edit(s, e.Subject)
		o.Apply(e)
		countUses(s, o, order.CouponUses(d))
		if o.PayBy != nil && o.Settled() {
			unsettled.Remove(s, o.Buyer, o.ID)
		} else if o.PayBy != nil {
			unsettled.Add(s, o.Buyer, o.ID)
		}
	})
	commands.Fold(func(s *commands.State, e *events.Event, d events.OrderPlaced) {
		if d.Seller != "" {
			ByThing.Add(s, order.Thing(d.Offer), e.Subject)
		}
	})
	identity.HoldErasure(func(tx *commands.Tx, user string) error {
		if len(unsettled.Range(tx, user, store.Range{Limit: 1})) > 0 {
			return ErrOrdersOpen
		}
		return nil
	})
}

// Order checks a quote's signature, and returns the decision that buys what it offers.
func (s Shop) Order(k vault.Keyring, quote string, m Method) (commands.Decision[order.Summary], error) {
	var p promise
	if !k.Signer(quotePurpose).Verify(quote, &p) {
		return nil, ErrInvalidQuote
	}
	return func(tx *commands.Tx) (order.Summary, error) {
		switch {
		case p.Buyer != tx.Actor.ID:
			return order.Summary{}, ErrInvalidQuote
		case Orders.Has(tx, p.Order):
			return order.Summary{}, ErrQuoteUsed
		case tx.Now.UnixMilli() >= p.Expires:
			return order.Summary{}, ErrQuoteExpired
		}
		return s.place(tx, p.Order, p.Offer, m)
	}, nil
}

// Buy prices a wish and places the actor's order for it, in one step with no quote.
func (s Shop) Buy(tx *commands.Tx, wish Wish, m Method) (order.Summary, error) {
	offer, err := price(tx, wish)
	if err != nil {
		return order.Summary{}, err
	}
	return s.place(tx, tx.NewID(), offer, m)
}

// place refuses what can be known to fail. Otherwise it starts the saga, and returns the order as far as that gets at once.
func (s Shop) place(tx *commands.Tx, id string, offer events.Offer, m Method) (order.Summary, error) {
	kind, rules, settings := kinds[offer.Kind], Rules(tx), site.Settings(tx)
	if !s.takes(kind, m.With, settings.Currency) {
		return order.Summary{}, ErrCannotPayThatWay
	}
	placed := events.OrderPlaced{Buyer: tx.Actor.ID, Offer: offer, PayWith: m.With}
	if refusal := admit(tx, &placed); refusal != nil {
		return order.Summary{}, refusal
	}
	if offer.Seller != "" {
		placed.SharePercent = rules.SharePercent
	}
	if rules.RefundDays > 0 {
		placed.RefundBy = settings.Day(tx.Now.AddDate(0, 0, rules.RefundDays))
	}

	if total, _ := order.Sum(offer.Lines); total == 0 || m.With == order.ByWallet {
		if _, err := wallet.Afford(tx, placed.Buyer, total); err != nil {
			return order.Summary{}, err
		}
		tx.Emit(id, placed)
		return outcome(tx, id)
	}
	if placed.PayBy = new(tx.Now.Add(s.OrderTimeout)); kind.Reserve != nil {
		placed.PayBy = new(tx.Now.Add(s.HoldTimeout))
	}
	tx.Emit(id, placed)
	if err := tx.Settle(); err != nil {
		return order.Summary{}, err
	}
	s.start(tx, Orders.Get(tx, id), m)
	return outcome(tx, id)
}

func admit(tx *commands.Tx, o *events.OrderPlaced) *problem.Problem {
	if check := kinds[o.Kind].Admit; check != nil {
		if refusal := check(tx, o); refusal != nil {
			return refusal
		}
	}
	return admitCoupons(tx, o)
}

// outcome lets the saga run, and returns where it leaves the order.
func outcome(tx *commands.Tx, id string) (order.Summary, error) {
	err := tx.Settle()
	return Orders.Get(tx, id).Summary(), err
}

// OneOrder is a command about an order.
type OneOrder struct {
	ID string `path:"id" json:"-"`
}

// GiveUp closes an unpaid order. It stays awaiting payment until its provider has closed it too.
func GiveUp(tx *commands.Tx, c OneOrder) (order.Summary, error) {
	if Orders.Get(tx, c.ID).Delivered {
		return order.Summary{}, ErrOrderClosed
	}
	Close(tx, c.ID, string(order.Cancelled))
	return outcome(tx, c.ID)
}
