package orders

import (
	"storyhall/commands"
	"storyhall/commands/catalog"
	"storyhall/events"
	"storyhall/internal/album"
	"storyhall/internal/order"
	"storyhall/internal/problem"
	"storyhall/internal/store"
	"storyhall/internal/terms"
)

var holdings = store.NewDocs[terms.Holding](commands.Schema, "holding") // by user/album

func init() {
	Sell("album", wholeAlbum{})
	commands.Fold(func(s *commands.State, _ *events.Event, d events.AlbumGranted) {
		holdings.Edit(s, d.User+"/"+d.Album).Whole = true
	})
}

type wholeAlbum struct{}

func (wholeAlbum) Price(tx *commands.Tx, wish Wish) ([]events.Line, error) {
	a := catalog.Albums.Get(tx, wish.AlbumID)
	switch {
	case owns(tx, tx.Actor.ID, wish.AlbumID) || a.Owner == tx.Actor.ID:
		return nil, ErrAlreadyOwned
	case !a.Listed():
		return nil, album.ErrNoSuchAlbum
	case !a.Terms.Sells(terms.Whole):
		return nil, ErrNotForSale
	}
	return []events.Line{{Item: wish.AlbumID, Title: a.Title, Price: a.Terms.Price, Discount: a.Terms.Discount(false), Seller: a.Owner}}, nil
}

func (wholeAlbum) Reserve(tx *commands.Tx, _ string, o events.OrderPlaced) error {
	if owns(tx, o.Buyer, o.Lines[0].Item) {
		return ErrAlreadyOwned
	}
	return nil
}

func (wholeAlbum) Deliver(tx *commands.Tx, o order.Order) *problem.Problem {
	id := o.Lines[0].Item
	switch {
	case owns(tx, o.Buyer, id):
		return ErrAlreadyOwned
	case !catalog.Albums.Get(tx, id).Listed():
		return ErrNotForSale
	}
	tx.Emit(o.ID, events.AlbumGranted{User: o.Buyer, Album: id})
	return nil
}

func owns(tx *commands.Tx, user, album string) bool { return holdings.Get(tx, user+"/"+album).Whole }
