package orders

import (
	"net/http"
	"time"

	"storyhall/commands"
	"storyhall/commands/site"
	"storyhall/events"
	"storyhall/internal/money"
	"storyhall/internal/order"
	"storyhall/internal/problem"
)

const (
	quoteLife    = 5 * time.Minute
	quotePurpose = "quote"
)

// The refusals of a quote.
var (
	ErrInvalidQuote = problem.New(http.StatusUnprocessableEntity, "invalid_quote", "That quote is not one that we gave you.")
	ErrQuoteExpired = problem.New(http.StatusUnprocessableEntity, "quote_expired", "That quote has expired. Ask for a new one.")
	ErrQuoteUsed    = problem.New(http.StatusConflict, "quote_used", "That quote has been used.")
)

// Quote is a price that holds for five minutes.
type Quote struct {
	Quote     string            `json:"quote" doc:"Signed, and good for one order by the same person"`
	Title     string            `json:"title"`
	Total     money.Amount      `json:"total"`
	Discount  money.Amount      `json:"discount"`
	Lines     []events.Line     `json:"lines"`
	Discounts []events.Discount `json:"discounts,omitempty"`
	PayWith   []string          `json:"pay_with" doc:"The ways in which it can be paid"`
	Coupons   bool              `json:"takes_coupons"`
	ExpiresAt time.Time         `json:"expires_at"`
}

// promise is what a quote's signature covers. It names the order that it will become, so it can be used only once,
// and giving it stores nothing.
type promise struct {
	Order string `json:"order"`
	Buyer string `json:"buyer"`
	events.Offer
	Expires int64 `json:"expires"` // Unix milliseconds
}

// Quote decides what a wish costs the actor.
func (s Shop) Quote(tx *commands.Tx, wish Wish) (Quote, error) {
	kind := kinds[wish.Kind]
	if kind == nil || kind.OneStep {
		return Quote{}, errNoSuchKind(wish.Kind)
	}
	offer, err := price(tx, wish)
	if err != nil {
		return Quote{}, err
	}
	q := Quote{Title: order.Title(offer), Lines: offer.Lines, Discounts: offer.Discounts, Coupons: !kind.NoCoupons, ExpiresAt: tx.Now.Add(quoteLife)}
	q.Total, q.Discount = order.Sum(offer.Lines)
	q.PayWith = s.Ways(wish.Kind, site.Settings(tx).Currency)
	q.Quote, err = tx.Signer(quotePurpose).Sign(promise{tx.NewID(), tx.Actor.ID, offer, q.ExpiresAt.UnixMilli()})
	return q, err
}

func price(tx *commands.Tx, wish Wish) (events.Offer, error) {
	offer, err := wish.offer(tx, Buyer{ID: tx.Actor.ID})
	if err == nil {
		err = applyCoupons(tx, &offer, wish.Coupon)
	}
	return offer, err
}

// Deduct takes a discount off an offer, spread over its lines so that all agree to the cent.
func Deduct(offer *events.Offer, d events.Discount) {
	if d.Amount == 0 {
		return
	}
	costs := make([]money.Amount, len(offer.Lines))
	for i, line := range offer.Lines {
		costs[i] = order.Cost(line)
	}
	for i, part := range money.Spread(d.Amount, costs) {
		offer.Lines[i].Discount += part
	}
	offer.Discounts = append(offer.Discounts, d)
}
