package orders

import (
	"net/http"
	"time"

	"storyhall/commands"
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

// Wish is what somebody would like to buy. Each kind reads its own fields.
type Wish struct {
	Kind    string `json:"kind" maxLength:"20" example:"album"`
	AlbumID string `json:"album_id,omitempty" maxLength:"32"`
}

// Quote is a price that holds for five minutes.
type Quote struct {
	Quote     string        `json:"quote" doc:"Signed, and good for one order by the same person"`
	Total     money.Amount  `json:"total"`
	Discount  money.Amount  `json:"discount"`
	Lines     []events.Line `json:"lines"`
	ExpiresAt time.Time     `json:"expires_at"`
}

// offer is what a quote's signature covers. It names the order that it will become, so it can be used only once,
// and giving it stores nothing.
type offer struct {
	Order   string        `json:"order"`
	Buyer   string        `json:"buyer"`
	Kind    string        `json:"kind"`
	Lines   []events.Line `json:"lines"`
	Expires int64         `json:"expires"` // Unix milliseconds
}

// Price decides what a wish costs.
func Price(tx *commands.Tx, wish Wish) (Quote, error) {
	kind := kinds[wish.Kind]
	if kind == nil {
		return Quote{}, problem.ErrInvalid.Withf("Nothing of the kind %q is sold here.", wish.Kind)
	}
	lines, err := kind.Price(tx, wish)
	if err != nil {
		return Quote{}, err
	}
	q := Quote{Lines: lines, ExpiresAt: tx.Now.Add(quoteLife)}
	q.Total, q.Discount = order.Sum(lines)
	q.Quote, err = tx.Signer(quotePurpose).Sign(offer{tx.NewID(), tx.Actor.ID, wish.Kind, lines, q.ExpiresAt.UnixMilli()})
	return q, err
}
