package orders

import (
	"net/http"

	"storyhall/commands"
	"storyhall/commands/catalog"
	"storyhall/events"
	"storyhall/internal/album"
	"storyhall/internal/order"
	"storyhall/internal/problem"
	"storyhall/internal/store"
	"storyhall/internal/terms"
)

// ErrNotTakenDown refuses to refund everybody for an album that they can still hear.
var ErrNotTakenDown = problem.New(http.StatusConflict, "not_taken_down", "Only the buyers of an album that was taken down are all refunded.")

var holdings = store.NewDocs[terms.Holding](commands.Schema, "holding") // by user/album

func init() {
	commands.Fold(func(s *commands.State, _ *events.Event, d events.HoldingChange) {
		user, album := d.Holder()
		order.Hold(holdings.Edit(s, user+"/"+album), d)
	})
	Sell("album", priceAlbum, Kind{
		Admit: func(tx *commands.Tx, o *events.OrderPlaced) *problem.Problem { return upFront(o, mayHaveAlbum(tx, *o)) },
		Deliver: func(tx *commands.Tx, o order.Order) *problem.Problem {
			refusal := mayHaveAlbum(tx, o.OrderPlaced)
			if refusal == nil {
				tx.Emit(o.ID, events.AlbumGranted{User: o.Buyer, Album: o.Lines[0].Item})
			}
			return refusal
		},
		Undo: func(tx *commands.Tx, o order.Order, _ events.RefundRequested) {
			tx.Emit(o.ID, events.AlbumRevoked{User: o.Buyer, Album: o.Lines[0].Item})
		},
	})
}

// Holding returns what a user has bought of an album.
func Holding(r store.Reader, user, album string) terms.Holding {
	return holdings.Get(r, user+"/"+album)
}

// AlbumWish is a wish for a whole album.
type AlbumWish struct {
	AlbumID string `json:"album_id" maxLength:"32" doc:"For album"`
}

func priceAlbum(tx *commands.Tx, b Buyer, wish AlbumWish) (events.Offer, error) {
	a, err := onSale(tx, b, wish.AlbumID, terms.Whole)
	if err != nil {
		return events.Offer{}, err
	}
	offer := events.Offer{Seller: a.Owner, Lines: []events.Line{{Item: wish.AlbumID, Title: a.Title, Price: a.Terms.Price}}}
	off := events.Discount{Kind: "seller", Amount: a.Terms.Discount(false)}
	if more := a.Terms.Discount(true); more > off.Amount && IsMember(tx, b.ID, tx.Now) {
		off = events.Discount{Kind: "vip", Amount: more}
	}
	Deduct(&offer, off)
	return offer, nil
}

// onSale returns an album of which the buyer may have the whole, or some tracks.
func onSale(tx *commands.Tx, b Buyer, id, as string) (album.Album, error) {
	a, found := catalog.Albums.Find(tx, id)
	switch {
	case Holding(tx, b.ID, id).Whole || found && a.Owner == b.ID:
		return a, ErrAlreadyOwned
	case !found || !available(a, b.Granted):
		return a, album.ErrNoSuchAlbum
	case !b.Granted && !a.Terms.Sells(as):
		return a, ErrNotForSale
	}
	return a, nil
}

// available reports whether an album can be had. Staff may grant any that has passed review and was not taken down.
func available(a album.Album, granted bool) bool {
	return a.Listed() || granted && (a.Status == album.Published || a.Status == album.Unpublished)
}

func mayHaveAlbum(tx *commands.Tx, o events.OrderPlaced) *problem.Problem {
	switch id := order.Thing(o.Offer); {
	case Holding(tx, o.Buyer, id).Whole:
		return ErrAlreadyOwned
	case !available(catalog.Albums.Get(tx, id), o.PayWith == order.ByGrant):
		return ErrNotForSale
	}
	return nil
}

// upFront returns a refusal that is to stop an order from being placed. A wallet order for what has left the shop
// since its quote goes ahead: the saga returns the money in the same commit, and the order's history says why.
func upFront(o *events.OrderPlaced, refusal *problem.Problem) *problem.Problem {
	if refusal == ErrNotForSale && o.PayWith == order.ByWallet {
		return nil
	}
	return refusal
}

func albumIsGone(tx *commands.Tx, o order.Order) bool {
	return catalog.Albums.Get(tx, order.Thing(o.Offer)).Status == album.Removed
}

// RefundBuyers refunds everybody who bought any of an album that was taken down.
func RefundBuyers(tx *commands.Tx, c catalog.OneAlbum) error {
	if a, found := catalog.Albums.Find(tx, c.ID); !found {
		return album.ErrNoSuchAlbum
	} else if a.Status != album.Removed {
		return ErrNotTakenDown
	}
	RefundAll(tx, c.ID, order.TakenDown)
	return nil
}
